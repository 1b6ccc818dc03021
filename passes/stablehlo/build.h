// Building the StableHLO ops that lowerings share, for static and dynamic shapes alike.
#ifndef QO_PASSES_STABLEHLO_BUILD_H
#define QO_PASSES_STABLEHLO_BUILD_H

#include "quant-opt/builder.h"

// Where these take an `element`, a tensor type stands for its elements.
MlirValue qo_build_hlo_scalar(qo_builder *b, MlirType element, double number);
MlirValue qo_build_hlo_convert(qo_builder *b, MlirValue x, MlirType element);
// Replaces `op`, through a convert where a value has other elements or knows other sizes.
void qo_replace_converting(qo_builder *b, MlirOperation op, qo_values values);

// The size of an axis at run time, as a tensor<i32>.
MlirValue qo_build_hlo_size(qo_builder *b, MlirValue x, int64_t axis);
// `shape` as a tensor<Nxi64>. `sizes` has an entry for each axis, which is read where `shape` is
// dynamic. If it is NULL, those sizes are the ones of `x`.
MlirValue qo_build_hlo_shape(qo_builder *b, qo_dims shape, MlirValue x, const MlirValue *sizes);

// A shape that values are broadcast to. Start from {value}, for the shape of that value.
typedef struct {
  MlirValue like;
  MlirValue shape; // Built when it is first needed.
} qo_hlo_extent;
// `axes` says where those of `x` go.
MlirValue qo_build_hlo_broadcast(qo_builder *b, MlirValue x, qo_dims axes, qo_hlo_extent *to);
// The same to the shape of `type`. `shape` holds it, and may be null if that is static.
MlirValue qo_build_hlo_broadcast_to(qo_builder *b, MlirValue x, qo_dims axes, MlirType type,
                                    MlirValue shape);

MlirValue qo_build_hlo_sum(qo_builder *b, MlirValue x, qo_dims axes);
// `direction` is "EQ", "LT" or the like. `order` is "TOTALORDER" or the like, or NULL.
MlirValue qo_build_hlo_compare(qo_builder *b, const char *direction, const char *order, MlirValue x,
                               MlirValue y);
MlirValue qo_build_hlo_select(qo_builder *b, MlirValue condition, MlirValue x, MlirValue y);

#endif
