// The parameters of tf.FakeQuantWithMinMaxArgs, ...Vars and ...VarsPerChannel.
#ifndef QO_DIALECTS_TF_FAKE_QUANT_H
#define QO_DIALECTS_TF_FAKE_QUANT_H

#include "lib/quant/params.h"
#include "quant-opt/ir.h"

// For QO_PATTERN and QO_IS_ANY.
#define QO_TF_FAKE_QUANT_OPS                                                                       \
  "tf.FakeQuantWithMinMaxArgs", "tf.FakeQuantWithMinMaxVars", "tf.FakeQuantWithMinMaxVarsPerChannel"

typedef struct {
  int64_t bits;
  bool narrow_range;
  bool is_per_channel; // Along the last axis.
  int64_t count;
  const double *min, *max; // As written, not nudged.
} qo_tf_fake_quant;

// False unless `op` is one of the three and its ranges are readable constants, perhaps behind
// tf.Identity ops. The arrays belong to `arena`.
bool qo_tf_fake_quant_of(qo_arena *arena, MlirOperation op, qo_tf_fake_quant *out_parameters);

// The levels of a tf.QuantizeAndDequantize* op with that many bits.
qo_levels qo_tf_symmetric_levels(MlirOperation op, int64_t bits);

#endif
