// How a lifted tf.XlaCallModule is to be quantized: the Method in its `_quantization_method`.
#ifndef QO_PASSES_SPELLING_METHOD_H
#define QO_PASSES_SPELLING_METHOD_H

#include "lib/formats/proto/config.pb-c.h"
#include "passes/spelling/calls.h"

// Never NULL, and lives in the builder's arena. No case is set if `call` has no method. Neither is
// one if its text is malformed, which fails the pass with an error at `call`.
const Qo__Method *qo_layer_method(qo_builder *b, MlirOperation call);
// static_range_ptq or weight_only_ptq, with `weights` as the type of `operand` unless it is NULL.
Qo__Method *qo_make_method(qo_arena *arena, bool is_static, int32_t operand,
                           Qo__QuantizedType *weights);
// What `method` says of the type of an operand. NULL if it says nothing.
const Qo__QuantizedType *qo_method_operand_type(const Qo__Method *method, int64_t operand);

#endif
