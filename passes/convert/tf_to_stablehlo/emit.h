// Writing formulas in StableHLO. Operands have a rank, and ops are named without "stablehlo.".
// Where an op would change nothing, its operand comes back.
#ifndef QO_PASSES_CONVERT_TF_TO_STABLEHLO_EMIT_H
#define QO_PASSES_CONVERT_TF_TO_STABLEHLO_EMIT_H

#include "dialects/stablehlo/attrs.h"
#include "passes/stablehlo/build.h"

static inline qo_dims qo_value_shape(MlirValue x) { return qo_shape(qo_type(x)); }
static inline int64_t qo_value_rank(MlirValue x) { return qo_rank(qo_type(x)); }

MlirValue qo_emit(qo_builder *b, const char *name, MlirType type, qo_values operands,
                  qo_attrs attrs);

//===--- Constants ----------------------------------------------------------------------------===//

MlirValue qo_emit_tensor(qo_builder *b, qo_tensor *tensor);
// A vector of i32.
MlirValue qo_emit_ints(qo_builder *b, qo_dims values);
// With the type of `x`.
MlirValue qo_emit_filled(qo_builder *b, MlirValue x, double value);
// `type` is static.
MlirValue qo_emit_iota(qo_builder *b, MlirType type, int64_t axis);

//===--- Elementwise; operands broadcast as in NumPy ------------------------------------------===//

// Gives the values one shape. Only with `may_stretch` can a dynamic size be a 1 that is repeated.
void qo_emit_align(qo_builder *b, MlirValue *values, int64_t count, bool may_stretch);
MlirValue qo_emit_unary(qo_builder *b, const char *name, MlirValue x);
MlirValue qo_emit_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y);
// name(x, number) and name(number, x)
MlirValue qo_emit_right(qo_builder *b, const char *name, MlirValue x, double number);
MlirValue qo_emit_left(qo_builder *b, const char *name, double number, MlirValue x);
// `how` is "EQ", "LT" and so on.
MlirValue qo_emit_compare(qo_builder *b, const char *how, MlirValue x, MlirValue y);
MlirValue qo_emit_test(qo_builder *b, const char *how, MlirValue x, double number);
MlirValue qo_emit_select(qo_builder *b, MlirValue condition, MlirValue x, MlirValue y);
// To the elements of `like`.
MlirValue qo_emit_convert(qo_builder *b, MlirValue x, MlirType like);

//===--- Shapes -------------------------------------------------------------------------------===//

// The shape of `x`, as a vector of i32.
MlirValue qo_emit_shape(qo_builder *b, MlirValue x);
// Axis i of `x` becomes axis axes[i] of a static shape, or of the shape of `like`.
MlirValue qo_emit_broadcast(qo_builder *b, MlirValue x, qo_dims axes, qo_dims shape);
MlirValue qo_emit_spread(qo_builder *b, MlirValue x, qo_dims axes, MlirValue like);
// The last axes of `shape`, which the vector `sizes` holds at run time.
MlirValue qo_emit_broadcast_to(qo_builder *b, MlirValue x, qo_dims shape, MlirValue sizes);
// The dynamic sizes of `shape` are those of `x`, in order.
MlirValue qo_emit_reshape(qo_builder *b, MlirValue x, qo_dims shape);
MlirValue qo_emit_transpose(qo_builder *b, MlirValue x, qo_dims order);
MlirValue qo_emit_reverse(qo_builder *b, MlirValue x, qo_dims axes);
MlirValue qo_emit_concat(qo_builder *b, qo_values parts, int64_t axis);
// A null `value` stands for zero.
MlirValue qo_emit_pad(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high);
// Adds the SAME padding that `window`, which slides along `axes`, has as QO_DYNAMIC, and sets that
// to zero there.
MlirValue qo_emit_same_padding(qo_builder *b, MlirValue x, MlirValue value, qo_dims axes,
                               qo_window *window);
// A size of QO_DYNAMIC takes a whole axis.
MlirValue qo_emit_slice(qo_builder *b, MlirValue x, qo_dims starts, qo_dims sizes, qo_dims strides);
MlirValue qo_emit_slice_axis(qo_builder *b, MlirValue x, int64_t axis, int64_t start, int64_t size);
// As GatherV2, from an `x` of static shape.
MlirValue qo_emit_take(qo_builder *b, MlirValue x, MlirValue indices, int64_t axis,
                       int64_t batch_rank);

//===--- Reductions; `name` is add, multiply, maximum, minimum, and, or -----------------------===//

MlirValue qo_emit_reduce(qo_builder *b, const char *name, MlirValue x, qo_dims axes);
// The same, broadcast back to the shape of `x`.
MlirValue qo_emit_reduce_in_place(qo_builder *b, const char *name, MlirValue x, qo_dims axes);
MlirValue qo_emit_mean(qo_builder *b, MlirValue x, qo_dims axes);

#endif
