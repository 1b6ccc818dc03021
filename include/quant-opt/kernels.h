// Arithmetic on tensors. tensor.h says who owns the results and how failures travel.
//
// Every kernel checks its shapes, axes and element types, so they may come straight from a model.
// Axes count from 0 and are never negative. Unless a comment says otherwise, a kernel means what
// the StableHLO op of its name means, and takes every element type.
#ifndef QO_KERNELS_H
#define QO_KERNELS_H

#include "quant-opt/quantization.h"
#include "quant-opt/tensor.h"

QO_BEGIN_C

//===--- Elementwise --------------------------------------------------------------------------===//
// Operands have one element type, and broadcast as in NumPy. Integers wrap at their width. Complex
// numbers take the arithmetic and the elementary functions of floats, and are ordered by their real
// parts first. Their QO_ABS is a float.

typedef enum {
  // Integers and floats.
  QO_ABS,
  QO_NEGATE,
  QO_SIGN,
  QO_SQUARE,
  // These leave integers as they are.
  QO_CEIL,
  QO_FLOOR,
  QO_TRUNCATE,
  QO_ROUND_EVEN, // Ties go to the even neighbour.
  QO_ROUND_AWAY, // Ties go away from zero.
  // Integers; QO_NOT also i1.
  QO_NOT,
  QO_POPCOUNT,
  QO_COUNT_LEADING_ZEROS,
  // Floats, giving i1.
  QO_IS_FINITE,
  QO_IS_INF,
  QO_IS_NAN,
  // Floats.
  QO_SQRT,
  QO_RSQRT,
  QO_CBRT,
  QO_EXP,
  QO_EXPM1,
  QO_LOG,
  QO_LOG1P,
  QO_LOGISTIC,
  QO_SIN,
  QO_COS,
  QO_TAN,
  QO_ASIN,
  QO_ACOS,
  QO_ATAN,
  QO_SINH,
  QO_COSH,
  QO_TANH,
  QO_ASINH,
  QO_ACOSH,
  QO_ATANH,
  QO_ERF,
  QO_ERFC,
  QO_ERF_INV,
  QO_LGAMMA,
  QO_DIGAMMA,
  QO_BESSEL_I1E,
  // Any type. The first two make floats of complex numbers.
  QO_REAL_PART,
  QO_IMAGINARY_PART,
  QO_CONJUGATE,
} qo_unary_op;

typedef enum {
  // On i1, QO_ADD and QO_MAXIMUM are `or`, and QO_MULTIPLY and QO_MINIMUM are `and`.
  QO_ADD,
  QO_SUBTRACT,
  QO_MULTIPLY,
  QO_MAXIMUM, // NaN wins, and -0 is below +0.
  QO_MINIMUM,
  // For integers, x / 0 has all bits set and x % 0 is x. The lowest value over -1 is itself.
  QO_DIVIDE,    // Rounds integers toward zero.
  QO_REMAINDER, // Has the sign of the dividend.
  QO_FLOOR_DIVIDE,
  QO_FLOOR_MOD, // Has the sign of the divisor.
  QO_POWER,
  // Integers and i1.
  QO_AND,
  QO_OR,
  QO_XOR,
  // Integers. A negative shift, or one by the width or more, shifts every bit out.
  QO_SHIFT_LEFT,
  QO_SHIFT_RIGHT_LOGICAL,
  QO_SHIFT_RIGHT_ARITHMETIC,
  // Floats.
  QO_ATAN2,
  QO_NEXT_AFTER,
  QO_ZETA,      // Hurwitz's zeta(a, b).
  QO_POLYGAMMA, // The a-th derivative of digamma, at b.
  // Any type: the second operand. With it, a scatter overwrites.
  QO_REPLACE,
} qo_binary_op;

typedef enum { QO_EQ, QO_NE, QO_GE, QO_GT, QO_LE, QO_LT } qo_comparison;

qo_tensor *qo_unary(qo_workspace *ws, qo_unary_op op, qo_tensor *x);
qo_tensor *qo_binary(qo_workspace *ws, qo_binary_op op, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_add(qo_workspace *ws, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_subtract(qo_workspace *ws, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_multiply(qo_workspace *ws, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_divide(qo_workspace *ws, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_maximum(qo_workspace *ws, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_minimum(qo_workspace *ws, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_clamp(qo_workspace *ws, qo_tensor *low, qo_tensor *x, qo_tensor *high);
// Both parts are f32, or f64.
qo_tensor *qo_complex(qo_workspace *ws, qo_tensor *real, qo_tensor *imaginary);

qo_tensor *qo_compare(qo_workspace *ws, qo_comparison how, qo_tensor *a, qo_tensor *b);
// Orders floats as -NaN < -inf < -0 < +0 < inf < NaN.
qo_tensor *qo_compare_total(qo_workspace *ws, qo_comparison how, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_select(qo_workspace *ws, qo_tensor *condition, qo_tensor *a, qo_tensor *b);

// To a float: rounds to nearest even. Float to integer: truncates and saturates, and NaN gives 0.
// Integer to integer: wraps. To i1: whether the value is not zero. Complex to real: drops the
// imaginary part. A float without infinities overflows to NaN, and without that too it saturates.
qo_tensor *qo_convert(qo_workspace *ws, qo_tensor *x, qo_dtype dtype);
// Between widths, the last axis is split or joined, lowest bits first.
qo_tensor *qo_bitcast(qo_workspace *ws, qo_tensor *x, qo_dtype dtype);
qo_tensor *qo_reduce_precision(qo_workspace *ws, qo_tensor *x, int64_t exponent_bits,
                               int64_t mantissa_bits);

//===--- Quantization -------------------------------------------------------------------------===//

// A quantization with its parameters as tensors, which kernels can reuse from run to run.
typedef struct {
  qo_quantization of;
  qo_dtype storage;                // The narrowest that has its bits.
  qo_tensor *scales, *zero_points; // Vectors, of the real type and of integers. NULL on failure.
} qo_codec;

// Borrows the arrays of `q`.
qo_codec qo_codec_for(qo_workspace *ws, qo_quantization q, qo_dtype real);
// Shapes a vector with an element for each scale of `q` to broadcast against `x`.
qo_tensor *qo_spread_parameters(qo_workspace *ws, qo_tensor *vector, const qo_quantization *q,
                                qo_tensor *x);
// round_even(clamp(min, x / scale + zero_point, max))
qo_tensor *qo_quantize(qo_workspace *ws, qo_tensor *x, const qo_codec *to);
qo_tensor *qo_dequantize(qo_workspace *ws, qo_tensor *x, const qo_codec *from);
// stored - zero_point, as i32 (i64 for storage of 32 bits): what integer products take.
qo_tensor *qo_subtract_zero_points(qo_workspace *ws, qo_tensor *x, const qo_codec *from);
// TensorFlow's FakeQuant, which first nudges the range so that it holds zero exactly. `min` and
// `max` broadcast against `x`. With `divides` it divides by the scale, as FakeQuantWithMinMaxVars
// does, where the other forms multiply by its inverse; that decides ties.
qo_tensor *qo_fake_quant(qo_workspace *ws, qo_tensor *x, qo_tensor *min, qo_tensor *max,
                         int64_t bits, bool narrow_range, bool divides);

//===--- Shapes and data movement -------------------------------------------------------------===//

qo_tensor *qo_fill(qo_workspace *ws, qo_dtype dtype, qo_dims shape, double value);
qo_tensor *qo_iota(qo_workspace *ws, qo_dtype dtype, qo_dims shape, int64_t axis);
// No copy. One size may be QO_DYNAMIC, and is then inferred.
qo_tensor *qo_reshape(qo_workspace *ws, qo_tensor *x, qo_dims shape);
// As in NumPy.
qo_tensor *qo_broadcast_to(qo_workspace *ws, qo_tensor *x, qo_dims shape);
// Axis i of `x` becomes axis axes[i] of the result.
qo_tensor *qo_broadcast_in_dim(qo_workspace *ws, qo_tensor *x, qo_dims shape, qo_dims axes);
// Reshapes a vector, or a single element, to broadcast along `axis` of a tensor of rank `rank`.
qo_tensor *qo_along_axis(qo_workspace *ws, qo_tensor *vector, int64_t axis, int64_t rank);
qo_tensor *qo_transpose(qo_workspace *ws, qo_tensor *x, qo_dims permutation);
qo_tensor *qo_reverse(qo_workspace *ws, qo_tensor *x, qo_dims axes);
qo_tensor *qo_tile(qo_workspace *ws, qo_tensor *x, qo_dims multiples);
qo_tensor *qo_concat(qo_workspace *ws, int64_t count, qo_tensor *const *parts, int64_t axis);

// Takes starts[i], starts[i] + strides[i], ... up to but without limits[i]. A stride may be
// negative, and its limit then -1. QO_NO_DIMS stands for strides of 1.
qo_tensor *qo_slice(qo_workspace *ws, qo_tensor *x, qo_dims starts, qo_dims limits,
                    qo_dims strides);
// x[..., start:limit, ...]
qo_tensor *qo_slice_axis(qo_workspace *ws, qo_tensor *x, int64_t axis, int64_t start,
                         int64_t limit);
// These two move `starts` as far as it takes for the slice to fit.
qo_tensor *qo_dynamic_slice(qo_workspace *ws, qo_tensor *x, qo_dims starts, qo_dims sizes);
qo_tensor *qo_update_slice(qo_workspace *ws, qo_tensor *x, qo_tensor *update, qo_dims starts);

// `value` has one element. Negative edges cut. QO_NO_DIMS stands for no interior padding.
qo_tensor *qo_pad(qo_workspace *ws, qo_tensor *x, qo_tensor *value, qo_dims low, qo_dims high,
                  qo_dims interior);
// `repeat_edge` is TensorFlow's SYMMETRIC mode; otherwise REFLECT.
qo_tensor *qo_mirror_pad(qo_workspace *ws, qo_tensor *x, qo_dims low, qo_dims high,
                         bool repeat_edge);

//===--- Gather and scatter -------------------------------------------------------------------===//

// The dimension numbers of both, with StableHLO's names for gather and for scatter.
typedef struct {
  qo_dims window_axes;           // offset_dims, update_window_dims
  qo_dims collapsed_axes;        // collapsed_slice_dims, inserted_window_dims
  qo_dims operand_batching_axes; // operand_batching_dims, input_batching_dims
  qo_dims indices_batching_axes; // start_indices_batching_dims, scatter_indices_batching_dims
  qo_dims index_map;             // start_index_map, scatter_dims_to_operand_dims
  int64_t index_vector_axis;     // index_vector_dim
} qo_indexing;

// Moves a slice that sticks out until it fits.
qo_tensor *qo_gather(qo_workspace *ws, qo_tensor *x, qo_tensor *indices,
                     const qo_indexing *indexing, qo_dims slice_sizes);
// TensorFlow's GatherV2, and NumPy's take() when `batch_rank` is 0. Refuses an index out of range.
qo_tensor *qo_take(qo_workspace *ws, qo_tensor *x, qo_tensor *indices, int64_t axis,
                   int64_t batch_rank);
// x[target] = op(x[target], update), in the order of the updates. Skips targets out of range.
qo_tensor *qo_scatter(qo_workspace *ws, qo_binary_op op, qo_tensor *x, qo_tensor *indices,
                      qo_tensor *updates, const qo_indexing *indexing);

//===--- Reductions ---------------------------------------------------------------------------===//
// `op` is one of QO_ADD, QO_MULTIPLY, QO_MAXIMUM, QO_MINIMUM, QO_AND, QO_OR and QO_XOR. A reduction
// starts from the identity of `op`, and drops its axes.

// The scalar that `op` leaves other values unchanged with.
qo_tensor *qo_identity_of(qo_workspace *ws, qo_binary_op op, qo_dtype dtype);
qo_tensor *qo_reduce(qo_workspace *ws, qo_binary_op op, qo_tensor *x, qo_dims axes);
// The same, but leaves the axes in place with size 1.
qo_tensor *qo_reduce_keeping_axes(qo_workspace *ws, qo_binary_op op, qo_tensor *x, qo_dims axes);
// The first position of the extreme, as i64. NaN counts as the extreme.
qo_tensor *qo_arg_max(qo_workspace *ws, qo_tensor *x, int64_t axis);
qo_tensor *qo_arg_min(qo_workspace *ws, qo_tensor *x, int64_t axis);
// Running results, such as cumulative sums. `exclusive` leaves out each element itself.
qo_tensor *qo_scan(qo_workspace *ws, qo_binary_op op, qo_tensor *x, int64_t axis, bool exclusive,
                   bool reverse);
qo_tensor *qo_softmax(qo_workspace *ws, qo_tensor *x, int64_t axis);
qo_tensor *qo_log_softmax(qo_workspace *ws, qo_tensor *x, int64_t axis);

// The positions that sort `x` along `axis`, as i64. Stable, in the order of qo_compare_total().
qo_tensor *qo_arg_sort(qo_workspace *ws, qo_tensor *x, int64_t axis, bool descending);
// result[..., i, ...] = x[..., positions[..., i, ...], ...]
qo_tensor *qo_take_along_axis(qo_workspace *ws, qo_tensor *x, qo_tensor *positions, int64_t axis);
// The `k` largest along the last axis, largest first. *out_positions is i32, or NULL on failure.
qo_tensor *qo_top_k(qo_workspace *ws, qo_tensor *x, int64_t k, qo_tensor **out_positions);

//===--- Windows, convolutions and products ---------------------------------------------------===//

// Each list has one entry for each axis that the window slides along, or is empty for the default.
typedef struct {
  qo_dims sizes; // A convolution takes them from its filter instead.
  qo_dims strides;
  qo_dims low, high; // Padding. Negative values cut.
  qo_dims input_dilations, window_dilations;
} qo_window;

// The window slides along every axis. `init` has one element, and also fills the padding.
qo_tensor *qo_reduce_window(qo_workspace *ws, qo_binary_op op, qo_tensor *x, qo_tensor *init,
                            const qo_window *window);
// Padding takes no part in either, as in TensorFlow.
qo_tensor *qo_max_pool(qo_workspace *ws, qo_tensor *x, const qo_window *window);
qo_tensor *qo_average_pool(qo_workspace *ws, qo_tensor *x, const qo_window *window);

// A layout lists a tensor's axes in the order batch, spatial..., feature; a filter's in the order
// spatial..., input feature, output feature. So NHWC and HWIO are [0, 1, 2, 3], which an empty list
// stands for, NCHW is [0, 2, 3, 1], and OIHW is [2, 3, 1, 0].
typedef struct {
  qo_dims input_layout, filter_layout, output_layout;
  qo_window window;                     // Over the spatial axes.
  qo_dims reversal;                     // For each spatial axis, 1 to reverse the window.
  int64_t feature_groups, batch_groups; // 0 stands for 1.
} qo_convolution;

typedef struct {
  qo_dims lhs_batching, rhs_batching, lhs_contracting, rhs_contracting;
} qo_contraction;

// In these three the operands may differ in element type. They are converted to `dtype`, the type
// of the result; sums of f16 and bf16 are kept in f32. Integer results are exact, and wrap.
// Pass weights as they are, or reshaped: their packed form is then kept for as long as they live.
qo_tensor *qo_convolve(qo_workspace *ws, qo_tensor *input, qo_tensor *filter,
                       const qo_convolution *convolution, qo_dtype dtype);
qo_tensor *qo_dot_general(qo_workspace *ws, qo_tensor *lhs, qo_tensor *rhs,
                          const qo_contraction *contraction, qo_dtype dtype);
// Over the last two axes, of which either pair may be swapped first. The other axes broadcast.
qo_tensor *qo_matmul(qo_workspace *ws, qo_tensor *a, qo_tensor *b, bool transpose_a,
                     bool transpose_b, qo_dtype dtype);
// NumPy's einsum() of one operand or two, for an equation with "->".
qo_tensor *qo_einsum(qo_workspace *ws, const char *equation, int64_t count,
                     qo_tensor *const *operands);

//===--- Fourier transforms -------------------------------------------------------------------===//

// Along the last `rank` axes, of any length. The inverse divides by the number of points.
qo_tensor *qo_fft(qo_workspace *ws, qo_tensor *x, int64_t rank);
qo_tensor *qo_inverse_fft(qo_workspace *ws, qo_tensor *x, int64_t rank);
// Between floats whose last axes have `lengths`, and the first n / 2 + 1 of the n frequencies along
// the last one. What `x` has beyond those sizes is cut off.
qo_tensor *qo_real_fft(qo_workspace *ws, qo_tensor *x, qo_dims lengths);
qo_tensor *qo_inverse_real_fft(qo_workspace *ws, qo_tensor *x, qo_dims lengths);

//===--- Kernels that call back ---------------------------------------------------------------===//
// For ops whose region is more than one qo_binary_op. They take `count` inputs of one shape, return
// false on failure, and are far slower than the kernels above.

// A function of scalars. It returns false on failure.
typedef struct {
  bool (*call)(void *user, int64_t argument_count, qo_tensor *const *arguments,
               int64_t result_count, qo_tensor **out_results);
  void *user;
} qo_body;

// body(inputs...) -> one element of type `dtype`
qo_tensor *qo_map_with(qo_workspace *ws, qo_body body, int64_t count, qo_tensor *const *inputs,
                       qo_dtype dtype);
// body(accumulators..., elements...) -> accumulators..., which have the types of `inits`
bool qo_reduce_with(qo_workspace *ws, qo_body body, int64_t count, qo_tensor *const *inputs,
                    qo_tensor *const *inits, qo_dims axes, qo_tensor **out_results);
bool qo_reduce_window_with(qo_workspace *ws, qo_body body, int64_t count, qo_tensor *const *inputs,
                           qo_tensor *const *inits, const qo_window *window,
                           qo_tensor **out_results);
// body(old elements..., updates...) -> new elements...
bool qo_scatter_with(qo_workspace *ws, qo_body body, int64_t count, qo_tensor *const *inputs,
                     qo_tensor *indices, qo_tensor *const *updates, const qo_indexing *indexing,
                     qo_tensor **out_results);
// less(a0, b0, a1, b1, ...) -> i1. Stable.
bool qo_sort_with(qo_workspace *ws, qo_body less, int64_t count, qo_tensor *const *inputs,
                  int64_t axis, qo_tensor **out_results);
// select(chosen, candidate) -> i1, true to stay with `chosen`; scatter(old, source) -> new
qo_tensor *qo_select_and_scatter(qo_workspace *ws, qo_body select, qo_body scatter, qo_tensor *x,
                                 qo_tensor *source, qo_tensor *init, const qo_window *window);

QO_END_C
#endif
