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
// Wraps.
MlirValue qo_tf_i32(qo_builder *b, int64_t value);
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
// Replaces `op`, with the values cast in that way. Returns true.
bool qo_tf_replace_casting(qo_builder *b, MlirOperation op, qo_values values);
// With the shape of `x`.
MlirValue qo_tf_cast_elements(qo_builder *b, MlirValue x, MlirType element);
// A tf.ToBool of `x`, unless that is a scalar of i1 already.
MlirValue qo_tf_to_bool(qo_builder *b, MlirValue x);
// A `name` of `x` and a constant vector of that many bits, such as a tf.Reshape to `values`. It has
// the elements of `x`, and `shape`.
MlirValue qo_tf_with_vector(qo_builder *b, const char *name, MlirValue x, int64_t bits,
                            qo_dims values, qo_dims shape);
// In these two `x` has a rank.
MlirValue qo_tf_transpose(qo_builder *b, MlirValue x, qo_dims order);
MlirValue qo_tf_shape_of(qo_builder *b, MlirValue x, int64_t bits);
// dense<[[low, high], ...]> in i32, from a list of the pairs.
MlirValue qo_tf_const_pairs(qo_builder *b, qo_dims pairs);

// For functions that take any shape. A result has no rank, and the elements of the first operand.
MlirValue qo_tf_emit(qo_builder *b, const char *name, qo_values operands);
MlirValue qo_tf_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y);
MlirValue qo_tf_convert(qo_builder *b, MlirValue x, MlirType element);

// What a chain of tf.Identity ops starts from; `value` itself if it comes from another op.
MlirValue qo_tf_skip_identities(MlirValue value);

#endif
