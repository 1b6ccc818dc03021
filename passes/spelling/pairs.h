// Pairs of casts, dcast(qcast(x)), which give a float value a quantized type.
#ifndef QO_PASSES_SPELLING_PAIRS_H
#define QO_PASSES_SPELLING_PAIRS_H

#include "dialects/quantfork/casts.h"
#include "quant-opt/pattern.h"

// A unit attribute on a qcast that the quantizer added. Unlike a pair from a FakeQuant op, it is
// not part of what the model computes.
#define QO_VOLATILE_ATTR "volatile"

// dcast(qcast(x)) with elements of `quantized`, where `b` inserts.
MlirValue qo_build_pair(qo_builder *b, MlirValue x, MlirType quantized, bool is_volatile);
// The same right after `value`, unless such a pair is there already. If `value` comes from a pair
// itself, the new one starts from that one's float value, so that nothing is rounded twice.
MlirValue qo_find_or_build_pair(qo_builder *b, MlirValue value, MlirType quantized,
                                bool is_volatile);
// `x` for dcast(qcast(x)) of a float `x`. Any other value comes back as it is.
MlirValue qo_skip_pair(MlirValue value);
// Whether `value` is the qcast of a constant.
bool qo_is_quantized_constant(MlirValue value);

// dcast(qcast(x)) -> x, for a volatile qcast and for any. Constants: see qo_quantize_constant.
extern const qo_pattern *const qo_remove_volatile_pair_patterns[];
extern const qo_pattern *const qo_remove_pair_patterns[];

#endif
