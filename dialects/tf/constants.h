// Building and reading tf.Const, and building tf.Cast.
#ifndef QO_DIALECTS_TF_CONSTANTS_H
#define QO_DIALECTS_TF_CONSTANTS_H

#include "quant-opt/builder.h"

// `value` is dense<...> or a tensor_proto.
MlirValue qo_tf_const(qo_builder *b, MlirAttribute value);
// `type` is a static tensor of integers or floats.
MlirValue qo_tf_const_splat(qo_builder *b, MlirType type, double value);
// Of rank 0.
MlirValue qo_tf_const_scalar(qo_builder *b, MlirType element, double value);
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

// What a chain of tf.Identity ops starts from; `value` itself if it comes from another op.
MlirValue qo_tf_skip_identities(MlirValue value);

#endif
