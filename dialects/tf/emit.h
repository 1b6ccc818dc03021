// Writing tf ops. For those whose shapes are inferred, see qo_build_unary and qo_build_binary.
#ifndef QO_DIALECTS_TF_EMIT_H
#define QO_DIALECTS_TF_EMIT_H

#include "quant-opt/builder.h"

// `value` is dense<...> or a tensor_proto.
MlirValue qo_tf_const(qo_builder *b, MlirAttribute value);
// `type` is a static tensor of integers or floats.
MlirValue qo_tf_const_splat(qo_builder *b, MlirType type, double value);
// Of rank 0.
MlirValue qo_tf_const_scalar(qo_builder *b, MlirType element, double value);
MlirValue qo_tf_f32(qo_builder *b, double value);
// Of rank 1, with integers of that many bits.
MlirValue qo_tf_const_vector(qo_builder *b, int64_t bits, qo_dims values);
// `tensor` is not NULL.
MlirValue qo_tf_const_tensor(qo_builder *b, qo_tensor *tensor);
// `texts` has one string for each element of `shape`.
MlirValue qo_tf_const_strings(qo_builder *b, qo_dims shape, const char *const *texts);

// With `Truncate = false`, as TensorFlow's passes write it.
MlirValue qo_tf_cast(qo_builder *b, MlirValue x, MlirType type);
// The same, unless `x` has that type already.
MlirValue qo_tf_cast_if_needed(qo_builder *b, MlirValue x, MlirType type);
// A tf.ToBool of `x`, unless that is a scalar of i1 already.
MlirValue qo_tf_to_bool(qo_builder *b, MlirValue x);

// For functions that take any shape. A result has no rank, and the elements of the first operand.
MlirValue qo_tf_emit(qo_builder *b, const char *name, qo_values operands);
MlirValue qo_tf_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y);
MlirValue qo_tf_convert(qo_builder *b, MlirValue x, MlirType element);

// What a chain of tf.Identity ops starts from; `value` itself if it comes from another op.
MlirValue qo_tf_skip_identities(MlirValue value);

#endif
