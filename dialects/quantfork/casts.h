// Building the ops of `quantfork`, which newer TensorFlow calls `quantization`.
//
// Match them as QO_QCAST and so on: qo_is takes both spellings. Build them only through
// this header, which picks the spelling that --cast-dialect names, else the one that the input
// uses.
#ifndef QO_DIALECTS_QUANTFORK_CASTS_H
#define QO_DIALECTS_QUANTFORK_CASTS_H

#include "quant-opt/builder.h"

#define QO_QCAST "quantfork.qcast"
#define QO_DCAST "quantfork.dcast"
#define QO_SCAST "quantfork.scast"
#define QO_STATS "quantfork.stats"

// `x` with elements of `quantized`, which is a quantized type or a tensor of one.
MlirValue qo_build_qcast(qo_builder *b, MlirValue x, MlirType quantized);
// The real numbers that the quantized `x` stands for.
MlirValue qo_build_dcast(qo_builder *b, MlirValue x);
// The same bits as a `type`: from quantized elements to their storage type, or back.
MlirValue qo_build_scast(qo_builder *b, MlirValue x, MlirType type);
// `x`, known to lie between `min` and `max`.
MlirValue qo_build_stats(qo_builder *b, MlirValue x, double min, double max);
// Any of the dialect's ops with one operand, by its name without the dialect: "qcast".
MlirValue qo_build_cast_op(qo_builder *b, const char *mnemonic, MlirType type, MlirValue x,
                           qo_attrs attrs);

// --cast-dialect
extern const qo_option_def qo_cast_flags[];

// The value whose range `value` only notes, or else `value`.
static inline MlirValue qo_skip_stats(MlirValue value) {
  while (qo_is(qo_def(value), QO_STATS)) value = qo_operand(qo_def(value), 0);
  return value;
}

#endif
