// Building the StableHLO ops that lowerings share, for static and dynamic shapes alike.
#ifndef QO_PASSES_STABLEHLO_BUILD_H
#define QO_PASSES_STABLEHLO_BUILD_H

#include "quant-opt/builder.h"

//===--- Elements -----------------------------------------------------------------------------===//

// Where these take an `element`, a tensor type stands for its elements.
MlirValue qo_build_hlo_scalar(qo_builder *b, MlirType element, double number);
MlirValue qo_build_hlo_convert(qo_builder *b, MlirValue x, MlirType element);
// A convert to exactly `type`, which may know more or less of the shape, unless `x` has it.
MlirValue qo_build_hlo_as(qo_builder *b, MlirValue x, MlirType type);
// Replaces `op`, with the values converted in that way.
void qo_replace_converting(qo_builder *b, MlirOperation op, qo_values values);

//===--- Shapes -------------------------------------------------------------------------------===//

// The size of an axis at run time, as a tensor<i32>.
MlirValue qo_build_hlo_size(qo_builder *b, MlirValue x, int64_t axis);
// The sizes of `x` along `axes`, as a tensor<Nxi32>.
MlirValue qo_build_hlo_sizes(qo_builder *b, MlirValue x, qo_dims axes);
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
// The same to the shape of `like`, with shape.shape_of: what lifting knows a dynamic bias by.
MlirValue qo_build_hlo_spread(qo_builder *b, MlirValue x, qo_dims axes, MlirValue like);

//===--- Moving elements ----------------------------------------------------------------------===//

MlirValue qo_build_hlo_concat(qo_builder *b, qo_values parts, int64_t axis);
MlirValue qo_build_hlo_pad(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high,
                           qo_dims interior);
MlirValue qo_build_hlo_transpose(qo_builder *b, MlirValue x, qo_dims permutation);
// Sorts `x` along its last axis: the largest first, and equal ones in their order. The op's second
// result is where each came from, in i32.
MlirOperation qo_build_hlo_ranking(qo_builder *b, MlirValue x);

//===--- Regions ------------------------------------------------------------------------------===//

// Ends the present block, and goes on behind `op`.
void qo_build_hlo_return(qo_builder *b, MlirOperation op, qo_values results);
// Gives the op of `result` the body name(x, y), for a `name` such as "add"; for NULL, just y.
// Returns `result`.
MlirValue qo_build_hlo_combiner(qo_builder *b, const char *name, MlirValue result);

//===--- Arithmetic ---------------------------------------------------------------------------===//

MlirValue qo_build_hlo_sum(qo_builder *b, MlirValue x, qo_dims axes);
// clamp(0, x, 6), as lifting looks for it.
MlirValue qo_build_hlo_relu6(qo_builder *b, MlirValue x);
// `direction` is "EQ", "LT" or the like. `order` is "TOTALORDER" or the like, or NULL.
MlirValue qo_build_hlo_compare(qo_builder *b, const char *direction, const char *order, MlirValue x,
                               MlirValue y);
MlirValue qo_build_hlo_select(qo_builder *b, MlirValue condition, MlirValue x, MlirValue y);

#endif
