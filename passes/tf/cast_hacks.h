// What the files of -quant-replace-cast-hacks-with-tf-xla-ops share.
#ifndef QO_PASSES_TF_CAST_HACKS_H
#define QO_PASSES_TF_CAST_HACKS_H

#include "quant-opt/pass.h"

// An operand of a product that is Cast(stored : i8) - zero_point.
typedef struct {
  MlirValue stored; // It has a rank.
  int64_t zero_point;
} qo_tf_factor;

// Both factors of `product`, each in i32 or cast on to f32. Constant weights come without the
// tf.Identity that kept them from being folded.
bool qo_tf_match_factors(qo_builder *b, MlirOperation product, qo_tf_factor out_factors[2]);

// factor * the sums of the i8 `x` along `axes`, which stay with size 1, in i32. The first is null
// unless `x` is a readable constant; the second builds ops in that case.
MlirAttribute qo_tf_constant_sums(qo_builder *b, MlirValue x, qo_dims axes, int64_t factor);
MlirValue qo_tf_scaled_sums(qo_builder *b, MlirValue x, qo_dims axes, int64_t factor);

MlirValue qo_tf_widen(qo_builder *b, MlirValue x);
// shape[axis], as a scalar or as a vector of one.
MlirValue qo_tf_size_at(qo_builder *b, MlirValue shape, int64_t axis, bool is_scalar);
// Replaces `root` with products - offset. `offset` may be null.
void qo_tf_replace_with_difference(qo_builder *b, MlirOperation root, MlirValue products,
                                   MlirValue offset);

extern const qo_pattern *const qo_tf_xla_convolution_patterns[], *const qo_tf_xla_dot_patterns[];

#endif
