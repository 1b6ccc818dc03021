// Writing arithmetic as StableHLO ops, for lowerings and for gradient rules.
//
// Ops go where the builder inserts, and are named without "stablehlo.". Operands have a rank; their
// sizes may be dynamic unless a function says otherwise. Where an op would change nothing, its
// operand comes back. A tensor type that is given as an `element` stands for its elements.
#ifndef QO_EMIT_H
#define QO_EMIT_H

#include "quant-opt/builder.h"
#include "quant-opt/kernels.h"

QO_BEGIN_C

// Any op with one result, exactly as it is given.
MlirValue qo_emit(qo_builder *b, const char *name, MlirType type, qo_values operands,
                  qo_attrs attrs);

//===--- Formulas -----------------------------------------------------------------------------===//

// What a name in a formula stands for: `value`, or `number` if that is null.
typedef struct {
  const char *name;
  MlirValue value;
  double number;
} qo_term;

// Emits elementwise arithmetic, in the order in which it is written:
//
//   QO_FORMULA(b, "e = exponential(x); x > 0 ? x : alpha * (e - 1)",
//              {"x", x}, {"alpha", .number = 0.5})
//
// Operators:  C's ?: || && == != < <= > >= + - * / % and the unary - and !. `name = ...;` defines.
// Numbers:    literals, `inf` and `pi`. One takes the type of the value that it meets, or where it
//             meets none, that of the first term, which must be a value.
// Functions:  StableHLO's elementwise ops; those that qo_emit_has_function knows;
//             poly(x, c0, c1 ...) for c0 + c1 * x + ...; bits(x), a float's bits as an integer;
//             convert(x, like) and bitcast(x, like), which give the element type of `like`.
// Shapes broadcast as in NumPy, but a dynamic size is not taken for a 1: see qo_emit_align.
//
// A malformed formula is an error at the builder's location, and gives null.
#define QO_FORMULA(b, text, ...)                                                                   \
  qo_emit_formula(b, text, (qo_term[]){__VA_ARGS__}, QO_COUNT(((qo_term[]){__VA_ARGS__})))
MlirValue qo_emit_formula(qo_builder *b, const char *text, const qo_term *terms, int64_t count);
// Whether formulas have this function of floats beyond StableHLO's ops: one of CHLO's, such as
// "erf", "asinh" or "lgamma". Floats narrower than f32 are computed in f32. "conj" and the
// trigonometric and hyperbolic ones take complex numbers too.
bool qo_emit_has_function(const char *name);

//===--- One elementwise op -------------------------------------------------------------------===//

// name(operands...), for any function that a formula can call.
MlirValue qo_emit_apply(qo_builder *b, const char *name, qo_values operands);
MlirValue qo_emit_unary(qo_builder *b, const char *name, MlirValue x);
MlirValue qo_emit_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y);
// `direction` is "EQ", "LT" or the like.
MlirValue qo_emit_compare(qo_builder *b, const char *direction, MlirValue x, MlirValue y);
MlirValue qo_emit_convert(qo_builder *b, MlirValue x, MlirType element);
// A convert to exactly `type`, which may know more or less of the shape.
MlirValue qo_emit_as(qo_builder *b, MlirValue x, MlirType type);
// Replaces `op`, with the values converted in that way.
bool qo_replace_converting(qo_builder *b, MlirOperation op, qo_values values);
// chlo.broadcast_NAME(x, y). For an `axis` other than -1, `y` is a vector along that axis of `x`.
MlirValue qo_emit_chlo(qo_builder *b, const char *name, MlirValue x, MlirValue y, int64_t axis);

//===--- Constants ----------------------------------------------------------------------------===//

MlirValue qo_emit_constant(qo_builder *b, MlirAttribute value);
MlirValue qo_emit_tensor(qo_builder *b, qo_tensor *tensor);
MlirValue qo_emit_scalar(qo_builder *b, MlirType element, double number);
// A vector of i32.
MlirValue qo_emit_ints(qo_builder *b, qo_dims values);
// With the type of `like`.
MlirValue qo_emit_filled(qo_builder *b, MlirValue like, double number);
// `type` is static.
MlirValue qo_emit_iota(qo_builder *b, MlirType type, int64_t axis);
// The same in i32, with the shape of `x`.
MlirValue qo_emit_positions(qo_builder *b, MlirValue x, int64_t axis);

//===--- Shapes at run time -------------------------------------------------------------------===//

// A tensor<i32>.
MlirValue qo_emit_size(qo_builder *b, MlirValue x, int64_t axis);
// Vectors of i32: the sizes along `axes`, and all of them.
MlirValue qo_emit_sizes(qo_builder *b, MlirValue x, qo_dims axes);
MlirValue qo_emit_shape(qo_builder *b, MlirValue x);
// `shape` as a vector of i64. Where it is dynamic, the size is the scalar sizes[axis], or if
// `sizes` is NULL that of `x`.
MlirValue qo_emit_shape_i64(qo_builder *b, qo_dims shape, MlirValue x, const MlirValue *sizes);
// The product of the sizes along `axes`, as a scalar.
MlirValue qo_emit_count(qo_builder *b, MlirValue x, qo_dims axes, MlirType element);
// Of a vector of a static length from 1 up. Unlike a reduction, it is something that TensorFlow
// evaluates when it makes the shapes of a module static.
MlirValue qo_emit_product_of_sizes(qo_builder *b, MlirValue sizes);

//===--- Broadcasting -------------------------------------------------------------------------===//

// Axis i of `x` becomes axis axes[i] of the shape of `type`. The vector `sizes` holds that shape at
// run time, and may be null if it is static. This one always emits an op.
MlirValue qo_emit_broadcast(qo_builder *b, MlirValue x, qo_dims axes, MlirType type,
                            MlirValue sizes);
// The same onto the last axes of `shape`.
MlirValue qo_emit_broadcast_to(qo_builder *b, MlirValue x, qo_dims shape, MlirValue sizes);
// The same to the shape of `like`. If that is dynamic, this uses shape.shape_of, by which lifting
// knows a bias, and which -chlo-legalize-to-stablehlo removes.
MlirValue qo_emit_spread(qo_builder *b, MlirValue x, qo_dims axes, MlirValue like);
// Gives the values one shape. Only with `may_stretch` can a dynamic size be a 1 that is repeated.
void qo_emit_align(qo_builder *b, MlirValue *values, int64_t count, bool may_stretch);

//===--- Moving elements ----------------------------------------------------------------------===//

// The dynamic sizes of `shape` are those of `x`, in order.
MlirValue qo_emit_reshape(qo_builder *b, MlirValue x, qo_dims shape);
MlirValue qo_emit_transpose(qo_builder *b, MlirValue x, qo_dims order);
MlirValue qo_emit_reverse(qo_builder *b, MlirValue x, qo_dims axes);
MlirValue qo_emit_concat(qo_builder *b, qo_values parts, int64_t axis);
// A null `value` stands for zero. The second also puts `interior` of them between the elements.
MlirValue qo_emit_pad(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high);
MlirValue qo_emit_dilate(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high,
                         qo_dims interior);
// `low` and `high` are vectors.
MlirValue qo_emit_dynamic_pad(qo_builder *b, MlirValue x, MlirValue value, MlirValue low,
                              MlirValue high, MlirType type);
// A size of QO_DYNAMIC takes a whole axis.
MlirValue qo_emit_slice(qo_builder *b, MlirValue x, qo_dims starts, qo_dims sizes, qo_dims strides);
MlirValue qo_emit_slice_axis(qo_builder *b, MlirValue x, int64_t axis, int64_t start, int64_t size);
// The bounds are vectors. A negative limit stands for the end of its axis.
MlirValue qo_emit_dynamic_slice(qo_builder *b, MlirValue x, MlirValue starts, MlirValue limits,
                                MlirValue strides, qo_dims shape);
MlirValue qo_emit_gather(qo_builder *b, MlirValue x, MlirValue indices, const qo_indexing *indexing,
                         qo_dims slice_sizes);
// The slices at `indices` along `axis`. The first `batch_rank` axes of the two are paired, and the
// others of `x` are static.
MlirValue qo_emit_take(qo_builder *b, MlirValue x, MlirValue indices, int64_t axis,
                       int64_t batch_rank);
// `combiner` is as for qo_emit_combiner.
MlirValue qo_emit_scatter(qo_builder *b, const char *combiner, MlirValue x, MlirValue indices,
                          MlirValue updates, const qo_indexing *indexing);

//===--- Reductions and products --------------------------------------------------------------===//

// In this section, `name` is add, multiply, maximum, minimum, and, or.

// The scalar that `name` leaves the elements of `x` unchanged with.
MlirValue qo_emit_identity(qo_builder *b, const char *name, MlirValue x);
MlirValue qo_emit_reduce(qo_builder *b, const char *name, MlirValue x, qo_dims axes);
// The same, broadcast back to the shape of `x`.
MlirValue qo_emit_reduce_in_place(qo_builder *b, const char *name, MlirValue x, qo_dims axes);
// In a type that sums do not overflow: at least f32, or i64.
MlirValue qo_emit_widened(qo_builder *b, MlirValue x);
MlirValue qo_emit_mean(qo_builder *b, MlirValue x, qo_dims axes);
// The window has sizes, strides and paddings for every axis.
MlirValue qo_emit_reduce_window(qo_builder *b, const char *name, MlirValue x,
                                const qo_window *window);
// Sorts `x` along its last axis: the largest first, and equal ones in their order. The op's second
// result is where each came from, in i32.
MlirOperation qo_emit_ranking(qo_builder *b, MlirValue x);
// In these two, factors with different element types are converted to that of the result, `type`.
MlirValue qo_emit_dot(qo_builder *b, MlirValue x, MlirValue y, const qo_contraction *pairs,
                      MlirType type);
MlirValue qo_emit_convolution(qo_builder *b, MlirValue x, MlirValue filter,
                              const qo_convolution *plan, MlirType type);

//===--- Regions ------------------------------------------------------------------------------===//

// Ends a block that qo_add_block began, and goes on behind `op`.
void qo_emit_return(qo_builder *b, MlirOperation op, qo_values results);
// Gives a region of `op` the body name(x, y) on scalars of its first result; for NULL, just y.
void qo_emit_combiner(qo_builder *b, const char *name, MlirOperation op, int64_t region);

QO_END_C
#endif
