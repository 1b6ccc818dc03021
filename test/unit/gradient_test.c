// Each gradient rule against central differences in f64, on seeded random shapes and attributes.
#include "unit.h"

#include "dialects/stablehlo/attrs.h"
#include "passes/gradient/rules.h"
#include "quant-opt/driver.h"
#include "quant-opt/exec.h"
#include "quant-opt/func.h"
#include "quant-opt/reader.h"

#include <math.h>
#include <string.h>

enum { MAX_VALUES = 8 };

// A function that is being drawn, and the arguments to run it on.
typedef struct {
  qo_builder *b;
  qo_workspace *ws;
  uint64_t random;
  const char *op;
  bool hides_sizes; // Arguments that may have a dynamic shape get one.
  MlirOperation func;
  QO_LIST(qo_tensor *) arguments;
  QO_LIST(MlirValue) results;
} draw;

//===--- Drawing ------------------------------------------------------------------------------===//

static int64_t between(draw *d, int64_t low, int64_t high) {
  d->random = d->random * 6364136223846793005U + 1442695040888963407U;
  return low + (int64_t)((d->random >> 33) % (uint64_t)(high - low + 1));
}

static bool coin(draw *d) { return between(d, 0, 1) == 1; }

static qo_dims list(draw *d, int64_t count, int64_t low, int64_t high) {
  qo_dims values = QO_NO_DIMS;
  while (values.count < count) qo_dims_push(&values, between(d, low, high));
  return values;
}

static qo_dims any_shape(draw *d) { return list(d, between(d, 1, 3), 1, 4); }

static qo_dims permutation(draw *d, int64_t rank) {
  qo_dims order = QO_NO_DIMS;
  for (int64_t i = 0; i < rank; ++i) order = qo_dims_insert(order, between(d, 0, i), i);
  return order;
}

static qo_dims some_axes(draw *d, int64_t rank) {
  return qo_dims_slice(permutation(d, rank), 0, between(d, 0, rank));
}

static qo_tensor *noise(draw *d, qo_dims shape, double low, double high) {
  const int64_t steps = 1 << 30;
  qo_tensor *x = qo_tensor_new(d->ws, QO_F64, shape);
  for (int64_t i = 0; i < x->count; ++i)
    ((double *)qo_tensor_data(x))[i] =
        low + (high - low) * (double)between(d, 0, steps) / (double)steps;
  return x;
}

static MlirType floats(const draw *d, qo_dims shape) {
  return qo_tensor_type(shape, mlirF64TypeGet(d->b->context));
}

static qo_dims hidden(const draw *d, qo_dims shape) {
  return d->hides_sizes ? qo_dims_filled(shape.count, QO_DYNAMIC) : shape;
}

static MlirValue argument(draw *d, qo_dims declared, qo_tensor *value) {
  QO_PUSH(d->b->arena, &d->arguments, value);
  return qo_func_add_argument(d->b, d->func, floats(d, declared), d->b->loc);
}

static MlirValue fixed_input(draw *d, qo_dims shape) {
  return argument(d, shape, noise(d, shape, -2, 2));
}
static MlirValue input(draw *d, qo_dims shape) {
  return argument(d, hidden(d, shape), noise(d, shape, -2, 2));
}

static MlirValue complex_input(draw *d, qo_dims shape) {
  MlirValue real = fixed_input(d, shape);
  return qo_emit_binary(d->b, "complex", real, fixed_input(d, shape));
}

static void give(draw *d, MlirValue y) {
  if (qo_is_complex(qo_type(y))) {
    give(d, qo_emit_unary(d->b, "real", y));
    y = qo_emit_unary(d->b, "imag", y);
  }
  QO_PUSH(d->b->arena, &d->results, y);
}

static MlirValue apply(draw *d, MlirType type, qo_values operands, qo_attrs attrs) {
  MlirValue y = qo_build(d->b, d->op, type, operands, attrs);
  give(d, y);
  return y;
}

static MlirAttribute dims(const draw *d, qo_dims values) {
  return qo_dims_attr(d->b->context, values);
}
static MlirAttribute number(const draw *d, int64_t value) {
  return qo_i64_attr(d->b->context, value);
}
static bool is_about(const draw *d, const char *part) { return strstr(d->op, part) != NULL; }

static MlirValue integers(draw *d, qo_dims shape, int64_t low, int64_t high) {
  qo_tensor *values = qo_unary(d->ws, QO_FLOOR, noise(d, shape, (double)low, (double)high + 0.999));
  return qo_emit_tensor(d->b, qo_convert(d->ws, values, QO_I32));
}

//===--- Elementwise --------------------------------------------------------------------------===//

// Inside the domain of the op.
static MlirValue operand_for(draw *d, qo_dims shape) {
  const char *name = strchr(d->op, '.') + 1;
  if (qo_str_starts_with(name, "broadcast_")) name += strlen("broadcast_");
  if (qo_str_index(name, QO_NAMES("acos", "asin", "atanh", "erf_inv", "tan")) >= 0)
    return argument(d, hidden(d, shape), noise(d, shape, -0.9, 0.9));
  if (qo_str_index(name,
                   QO_NAMES("acosh", "cbrt", "digamma", "divide", "lgamma", "log", "log_plus_one",
                            "polygamma", "power", "remainder", "rsqrt", "sqrt", "zeta")) >= 0)
    return argument(d, hidden(d, shape), noise(d, shape, 1.2, 4));
  return input(d, shape);
}

static void unary(draw *d) {
  apply(d, QO_INFER, QO_VALUES(operand_for(d, any_shape(d))), QO_NO_ATTRS);
}

static void unary_or_complex(draw *d) {
  if (coin(d))
    unary(d);
  else
    apply(d, QO_INFER, QO_VALUES(complex_input(d, any_shape(d))), QO_NO_ATTRS);
}

// For an op that broadcasts, the second operand is smaller.
static void binary(draw *d) {
  qo_dims shape = any_shape(d), other = shape;
  MlirAttribute axes = {0};
  if (is_about(d, "broadcast_")) {
    int64_t first = between(d, 0, shape.count - 1), end = coin(d) ? shape.count : first + 1;
    other = qo_dims_slice(shape, first, end);
    if (coin(d)) other.at[0] = 1;
    if (end < shape.count) axes = dims(d, QO_DIMS(first));
  }
  MlirValue x =
      is_about(d, "zeta") || is_about(d, "polygamma")
          ? qo_emit_constant(d->b, qo_splat_attr(floats(d, shape), (double)between(d, 2, 3)))
          : operand_for(d, shape);
  apply(d, QO_INFER, QO_VALUES(x, operand_for(d, other)), QO_ATTRS({"broadcast_dimensions", axes}));
}

static void binary_or_complex(draw *d) {
  if (coin(d)) {
    binary(d);
    return;
  }
  qo_dims shape = any_shape(d);
  MlirValue x = complex_input(d, shape);
  apply(d, QO_INFER, QO_VALUES(x, complex_input(d, shape)), QO_NO_ATTRS);
}

static void clamp(draw *d) {
  qo_dims shape = any_shape(d);
  MlirValue low = input(d, coin(d) ? shape : QO_NO_DIMS), x = input(d, shape);
  apply(d, qo_type(x), QO_VALUES(low, x, input(d, coin(d) ? shape : QO_NO_DIMS)), QO_NO_ATTRS);
}

static void selection(draw *d) {
  qo_dims shape = any_shape(d);
  MlirValue choice = QO_FORMULA(d->b, "x > 0", {"x", input(d, coin(d) ? shape : QO_NO_DIMS)}),
            x = input(d, shape);
  apply(d, qo_type(x),
        QO_VALUES(choice, x, input(d, is_about(d, "broadcast_") ? QO_NO_DIMS : shape)),
        QO_NO_ATTRS);
}

static void conversion(draw *d) {
  MlirValue z = complex_input(d, any_shape(d));
  give(d, qo_emit_convert(d->b, qo_emit_convert(d->b, z, floats(d, QO_NO_DIMS)), qo_type(z)));
}

static void precision(draw *d) {
  apply(d, QO_INFER, QO_VALUES(input(d, any_shape(d))),
        QO_ATTRS({"exponent_bits", qo_i32_attr(d->b->context, 11)},
                 {"mantissa_bits", qo_i32_attr(d->b->context, 52)}));
}

static void constant_like(draw *d) {
  MlirContext context = d->b->context;
  apply(d, QO_INFER, QO_VALUES(input(d, any_shape(d))),
        QO_ATTRS({"value", mlirFloatAttrDoubleGet(context, mlirF64TypeGet(context), 2)}));
}

//===--- Movement -----------------------------------------------------------------------------===//

static void broadcast(draw *d) {
  qo_dims shape = list(d, between(d, 1, 4), 1, 3), axes = some_axes(d, shape.count),
          own = qo_dims_pick(shape, axes);
  for (int64_t i = 0; i < own.count; ++i)
    if (between(d, 0, 2) == 0) own.at[i] = 1;
  if (qo_str_eq(d->op, "stablehlo.broadcast"))
    apply(d, QO_INFER, QO_VALUES(fixed_input(d, own)),
          QO_ATTRS({"broadcast_sizes", dims(d, any_shape(d))}));
  else if (is_about(d, "dynamic"))
    apply(d, floats(d, hidden(d, shape)), QO_VALUES(input(d, own), qo_emit_ints(d->b, shape)),
          QO_ATTRS({"broadcast_dimensions", dims(d, axes)}));
  else
    apply(d, floats(d, shape), QO_VALUES(fixed_input(d, own)),
          QO_ATTRS({"broadcast_dimensions", dims(d, axes)}));
}

static void reshape(draw *d) {
  qo_dims shape = any_shape(d), other = qo_dims_pick(shape, permutation(d, shape.count));
  if (is_about(d, "dynamic"))
    apply(d, floats(d, hidden(d, other)), QO_VALUES(input(d, shape), qo_emit_ints(d->b, other)),
          QO_NO_ATTRS);
  else
    apply(d, floats(d, other), QO_VALUES(input(d, shape)), QO_NO_ATTRS);
}

static void transpose(draw *d) {
  qo_dims shape = any_shape(d);
  apply(d, QO_INFER, QO_VALUES(input(d, shape)),
        QO_ATTRS({"permutation", dims(d, permutation(d, shape.count))}));
}

static void reverse(draw *d) {
  qo_dims shape = any_shape(d);
  apply(d, QO_INFER, QO_VALUES(input(d, shape)),
        QO_ATTRS({"dimensions", dims(d, some_axes(d, shape.count))}));
}

static void concatenate(draw *d) {
  qo_dims shape = any_shape(d);
  int64_t axis = between(d, 0, shape.count - 1);
  MlirValue parts[3];
  for (int64_t i = 0; i < QO_COUNT(parts); ++i) {
    shape.at[axis] = between(d, 0, 3);
    parts[i] = input(d, shape);
  }
  give(d, qo_emit_concat(d->b, (qo_values){parts, QO_COUNT(parts)}, axis));
}

static void pad(draw *d) {
  qo_dims shape = list(d, between(d, 1, 3), 3, 4), low = list(d, shape.count, -1, 2),
          high = list(d, shape.count, -2, 2);
  qo_dims interior = list(d, shape.count, 0, 2);
  MlirValue x = input(d, shape), value = input(d, QO_NO_DIMS);
  if (is_about(d, "dynamic"))
    apply(d, floats(d, qo_dims_filled(shape.count, QO_DYNAMIC)),
          QO_VALUES(x, value, qo_emit_ints(d->b, low), qo_emit_ints(d->b, high),
                    qo_emit_ints(d->b, interior)),
          QO_NO_ATTRS);
  else
    apply(d, QO_INFER, QO_VALUES(x, value),
          QO_ATTRS({"edge_padding_low", dims(d, low)}, {"edge_padding_high", dims(d, high)},
                   {"interior_padding", dims(d, interior)}));
}

static void slice(draw *d) {
  qo_dims shape = list(d, between(d, 1, 3), 5, 6), starts = list(d, shape.count, 0, 2),
          limits = list(d, shape.count, 2, 5);
  qo_dims strides = list(d, shape.count, 1, 3);
  MlirValue x = input(d, shape);
  if (is_about(d, "dynamic"))
    apply(d, floats(d, qo_dims_filled(shape.count, QO_DYNAMIC)),
          QO_VALUES(x, qo_emit_ints(d->b, starts), qo_emit_ints(d->b, limits),
                    qo_emit_ints(d->b, strides)),
          QO_NO_ATTRS);
  else
    apply(d, QO_INFER, QO_VALUES(x),
          QO_ATTRS({"start_indices", dims(d, starts)}, {"limit_indices", dims(d, limits)},
                   {"strides", dims(d, strides)}));
}

static void window_at_run_time(draw *d) {
  qo_dims shape = list(d, between(d, 1, 3), 3, 4), sizes = list(d, shape.count, 1, 3);
  bool updates = is_about(d, "update");
  MlirValue operands[MAX_VALUES] = {input(d, shape)};
  int64_t count = 1;
  if (updates) operands[count++] = input(d, sizes);
  for (int64_t i = 0; i < shape.count; ++i) operands[count++] = integers(d, QO_NO_DIMS, -1, 4);
  apply(d, QO_INFER, (qo_values){operands, count},
        updates ? QO_NO_ATTRS : QO_ATTRS({"slice_sizes", dims(d, sizes)}));
}

static void sharding(draw *d) {
  apply(d, QO_INFER, QO_VALUES(input(d, any_shape(d))),
        QO_ATTRS({"call_target_name", qo_string_attr(d->b->context, "Sharding")}));
}

//===--- Products -----------------------------------------------------------------------------===//

// Shuffles the axes of a tensor, and sets *out_layout to where each has gone.
static qo_dims shuffled(draw *d, qo_dims shape, qo_dims *out_layout) {
  *out_layout = permutation(d, shape.count);
  return qo_dims_pick(shape, qo_dims_invert_permutation(*out_layout));
}

static void dot_general(draw *d) {
  int64_t batching = between(d, 0, 2), paired = batching + between(d, 0, 2);
  qo_dims shared = list(d, paired, 1, 3), left, right;
  MlirValue x =
      input(d, shuffled(d, qo_dims_concat(shared, list(d, between(d, 0, 2), 1, 3)), &left));
  MlirValue y =
      input(d, shuffled(d, qo_dims_concat(shared, list(d, between(d, 0, 2), 1, 3)), &right));
  qo_contraction pairs = {qo_dims_slice(left, 0, batching), qo_dims_slice(right, 0, batching),
                          qo_dims_slice(left, batching, paired),
                          qo_dims_slice(right, batching, paired)};
  give(d, qo_emit_dot(d->b, x, y, &pairs, QO_INFER));
}

static void dot(draw *d) {
  qo_dims depth = list(d, 1, 1, 3);
  MlirValue x = input(d, qo_dims_concat(list(d, between(d, 0, 1), 1, 3), depth));
  apply(d, QO_INFER, QO_VALUES(x, input(d, qo_dims_concat(depth, list(d, between(d, 0, 1), 1, 3)))),
        QO_NO_ATTRS);
}

static void einsum(draw *d) {
  qo_dims n = list(d, 4, 1, 3);
  MlirValue x = input(d, QO_DIMS(n.at[0], n.at[1], n.at[2])),
            y = input(d, QO_DIMS(n.at[3], n.at[0], n.at[2]));
  apply(d, floats(d, hidden(d, QO_DIMS(n.at[3], n.at[1], n.at[0]))), QO_VALUES(x, y),
        QO_ATTRS({"einsum_config", qo_string_attr(d->b->context, "abc,dac->dba")}));
}

static qo_window any_window(draw *d, int64_t rank) {
  int64_t dilation = between(d, 1, 2);
  qo_window window;
  window.sizes = list(d, rank, 1, 3);
  window.strides = list(d, rank, 1, 3);
  window.low = list(d, rank, -1, 2);
  window.high = list(d, rank, -1, 2);
  window.input_dilations = list(d, rank, 1, dilation);
  window.window_dilations = list(d, rank, 1, dilation);
  return window;
}

static void convolution(draw *d) {
  int64_t rank = between(d, 0, 2), groups = between(d, 1, 2), depth = between(d, 1, 2),
          images = between(d, 1, 2);
  bool groups_batch = !d->hides_sizes && between(d, 0, 3) == 0;
  qo_convolution plan = {.window = any_window(d, rank),
                         .feature_groups = groups_batch ? 1 : groups,
                         .batch_groups = groups_batch ? groups : 1};
  plan.output_layout = permutation(d, rank + 2);
  qo_dims shape = qo_dims_concat(qo_dims_insert(list(d, rank, 7, 9), 0, images * plan.batch_groups),
                                 QO_DIMS(depth * plan.feature_groups));
  shape = shuffled(d, shape, &plan.input_layout);
  qo_dims declared = hidden(d, shape);
  declared.at[plan.input_layout.at[rank + 1]] = depth * plan.feature_groups;
  MlirValue x = argument(d, declared, noise(d, shape, -2, 2));
  MlirValue w = fixed_input(
      d, shuffled(d, qo_dims_concat(plan.window.sizes, QO_DIMS(depth, groups * between(d, 1, 2))),
                  &plan.filter_layout));
  MlirValue y = qo_emit_convolution(d->b, x, w, &plan, QO_INFER);
  qo_set_attr(d->b, qo_def(y), "window_reversal",
              qo_hlo_bools_attr(d->b->context, list(d, rank, 0, 1)));
  if (is_about(d, "dynamic")) {
    MlirValue padding = qo_emit_constant(d->b, qo_attr(qo_def(y), "padding"));
    y = qo_build(d->b, d->op, qo_type(y), QO_VALUES(x, w, padding),
                 qo_op_attrs(d->b->arena, qo_def(y)));
    qo_set_attr(d->b, qo_def(y), "padding", (MlirAttribute){0});
  }
  give(d, y);
}

static void fourier(draw *d) {
  static const char *const kinds[] = {"FFT", "IFFT", "RFFT", "IRFFT"};
  const char *kind = kinds[between(d, 0, 3)];
  qo_dims lengths = list(d, between(d, 1, 2), 2, 5), shape = qo_dims_insert(lengths, 0, 2);
  if (qo_str_eq(kind, "IRFFT")) shape.at[lengths.count] = shape.at[lengths.count] / 2 + 1;
  MlirValue x = qo_str_eq(kind, "RFFT") ? fixed_input(d, shape) : complex_input(d, shape);
  apply(d, QO_INFER, QO_VALUES(x),
        QO_ATTRS({"fft_type", qo_hlo_enum_attr(d->b->context, QO_HLO_FFT_TYPE, kind)},
                 {"fft_length", dims(d, lengths)}));
}

//===--- Ops with regions ---------------------------------------------------------------------===//

static const char *one_of(draw *d, const char *const *names, int64_t count) {
  return names[between(d, 0, count - 1)];
}

// Its type can be inferred only once it has a body.
static void give_combined(draw *d, const char *combiner, qo_values operands, qo_attrs attrs) {
  MlirOperation op = qo_create(d->b, d->op, QO_TYPES(qo_type(operands.at[0])), operands, attrs);
  qo_emit_combiner(d->b, combiner, op, 0);
  MlirType type = qo_result_type(op, 0);
  qo_error error;
  assert_true(qo_row(op)->infer(op, &type, &error));
  qo_set_type(d->b, qo_result(op, 0), type);
  give(d, qo_result(op, 0));
}

static void reduce(draw *d) {
  qo_dims shape = any_shape(d);
  qo_tensor *values = noise(d, shape, -2, 2);
  ((double *)qo_tensor_data(values))[0] = 0; // Which a product must not divide by.
  MlirValue x = argument(d, hidden(d, shape), values), init = input(d, QO_NO_DIMS);
  const char *combiner = one_of(d, QO_NAMES("add", "multiply", "maximum", "minimum"), 4);
  give_combined(d, combiner, QO_VALUES(x, init),
                QO_ATTRS({"dimensions", dims(d, some_axes(d, shape.count))}));
}

static void reduce_window(draw *d) {
  const char *combiner = one_of(d, QO_NAMES("add", "maximum", "minimum"), 3);
  int64_t rank = between(d, 1, 3);
  qo_window w = any_window(d, rank);
  if (between(d, 0, 3) == 0) w.sizes = list(d, rank, 5, 6);
  if (d->hides_sizes || w.sizes.at[0] > 3) w.window_dilations = qo_dims_filled(rank, 1);
  MlirValue x = input(d, list(d, rank, 7, 8));
  MlirValue init = qo_emit_scalar(d->b, qo_type(x),
                                  qo_str_eq(combiner, "add")       ? 0
                                  : qo_str_eq(combiner, "maximum") ? -9
                                                                   : 9);
  give_combined(d, combiner, QO_VALUES(x, init),
                QO_ATTRS({"window_dimensions", dims(d, w.sizes)},
                         {"window_strides", dims(d, w.strides)},
                         {"base_dilations", dims(d, w.input_dilations)},
                         {"window_dilations", dims(d, w.window_dilations)},
                         {"padding", qo_hlo_padding_attr(d->b->context, w.low, w.high)}));
}

static void batch_norm(draw *d) {
  qo_dims shape = list(d, between(d, 2, 3), 2, 4);
  int64_t axis = between(d, 0, shape.count - 1);
  qo_dims channels = QO_DIMS(shape.at[axis]);
  MlirValue x = input(d, shape), scale = fixed_input(d, channels),
            offset = fixed_input(d, channels);
  qo_attrs attrs =
      QO_ATTRS({"epsilon", qo_f32_attr(d->b->context, 0.25)}, {"feature_index", number(d, axis)});
  if (is_about(d, "inference")) {
    MlirValue mean = fixed_input(d, channels);
    apply(d, QO_INFER,
          QO_VALUES(x, scale, offset, mean, argument(d, channels, noise(d, channels, 0.5, 2))),
          attrs);
    return;
  }
  MlirOperation op = qo_create(d->b, d->op, QO_TYPES(qo_type(x), qo_type(scale), qo_type(scale)),
                               QO_VALUES(x, scale, offset), attrs);
  for (int64_t i = 0; i < 3; ++i) give(d, qo_result(op, i));
}

// The operand is [batch, collapsed, spanned]. Some indices repeat, and some are out of range.
static void gather_or_scatter(draw *d) {
  int64_t batch = between(d, 1, 2), count = between(d, 1, 4), width = between(d, 1, 3);
  bool has_vectors = coin(d);
  qo_indexing indexing = {.window_axes = QO_DIMS(2),
                          .collapsed_axes = QO_DIMS(1),
                          .operand_batching_axes = QO_DIMS(0),
                          .indices_batching_axes = QO_DIMS(0),
                          .index_vector_axis = 2};
  indexing.index_map = has_vectors ? QO_DIMS(2, 1) : QO_DIMS(between(d, 1, 2));
  MlirValue indices =
      integers(d, has_vectors ? QO_DIMS(batch, count, 2) : QO_DIMS(batch, count), -2, 4);
  MlirValue x = input(d, QO_DIMS(batch, 3, 4));
  if (is_about(d, "scatter"))
    give(d, qo_emit_scatter(d->b, one_of(d, QO_NAMES("add", "maximum", "minimum"), 4), x, indices,
                            fixed_input(d, QO_DIMS(batch, count, width)), &indexing));
  else if (is_about(d, "dynamic"))
    apply(d, floats(d, QO_DIMS(batch, count, width)),
          QO_VALUES(x, indices, qo_emit_ints(d->b, QO_DIMS(1, 1, width))),
          QO_ATTRS({"dimension_numbers", qo_hlo_gather_attr(d->b->context, &indexing)}));
  else
    give(d, qo_emit_gather(d->b, x, indices, &indexing, QO_DIMS(1, 1, width)));
}

static void sort(draw *d) {
  qo_dims shape = any_shape(d);
  MlirValue keys = input(d, shape), values = input(d, shape);
  MlirOperation op =
      qo_create(d->b, d->op, QO_TYPES(qo_type(keys), qo_type(keys)), QO_VALUES(keys, values),
                QO_ATTRS({"dimension", number(d, between(d, -shape.count, shape.count - 1))}));
  MlirType scalar = floats(d, QO_NO_DIMS);
  MlirBlock body = qo_add_block(d->b, op, 0, QO_TYPES(scalar, scalar, scalar, scalar));
  qo_emit_return(d->b, op,
                 QO_VALUES(qo_emit_compare(d->b, coin(d) ? "LT" : "GT", qo_argument(body, 0),
                                           qo_argument(body, 1))));
  for (int64_t i = 0; i < 2; ++i) give(d, qo_result(op, i));
}

static void top_k(draw *d) {
  MlirValue x = input(d, list(d, between(d, 1, 3), 3, 4));
  give(d, qo_result(qo_create(d->b, d->op, QO_TYPES(QO_INFER, QO_INFER), QO_VALUES(x),
                              QO_ATTRS({"k", number(d, between(d, 1, 3))})),
                    0));
}

static void branches(draw *d) {
  static const char *const formulas[] = {"x * y", "sine(x)", "y"};
  qo_dims shape = any_shape(d);
  MlirValue x = input(d, shape), y = input(d, shape), choice = input(d, QO_NO_DIMS);
  bool is_if = is_about(d, ".if");
  choice = is_if ? QO_FORMULA(d->b, "x > 0", {"x", choice})
                 : qo_emit_convert(d->b, choice, qo_int_type(d->b->context, 32));
  MlirOperation op = qo_create_with_regions(d->b, d->op, QO_TYPES(qo_type(x)), QO_VALUES(choice),
                                            QO_NO_ATTRS, is_if ? 2 : 3);
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    qo_add_block(d->b, op, i, QO_NO_TYPES);
    qo_emit_return(d->b, op, QO_VALUES(QO_FORMULA(d->b, formulas[i], {"x", x}, {"y", y})));
  }
  give(d, qo_result(op, 0));
}

static void loop(draw *d) {
  qo_dims shape = any_shape(d);
  MlirValue x = input(d, shape), w = input(d, shape), start = integers(d, QO_NO_DIMS, 0, 3);
  qo_types types = QO_TYPES(qo_type(start), qo_type(x));
  MlirOperation op = qo_create(d->b, d->op, types, QO_VALUES(start, x), QO_NO_ATTRS);
  MlirBlock block = qo_add_block(d->b, op, 0, types);
  qo_emit_return(d->b, op, QO_VALUES(QO_FORMULA(d->b, "i < 3", {"i", qo_argument(block, 0)})));
  block = qo_add_block(d->b, op, 1, types);
  MlirValue next = QO_FORMULA(d->b, "i + 1", {"i", qo_argument(block, 0)});
  qo_emit_return(
      d->b, op,
      QO_VALUES(next, QO_FORMULA(d->b, "tanh(x * w)", {"x", qo_argument(block, 1)}, {"w", w})));
  give(d, qo_result(op, 1));
}

//===--- Checking -----------------------------------------------------------------------------===//

typedef struct {
  void (*generate)(draw *d);
  int64_t draws;
  const char *const *ops; // Without "stablehlo.".
} family;

static const family families[] = {
    {unary, 2,
     QO_NAMES("cbrt", "ceil", "floor", "logistic", "optimization_barrier", "round_nearest_afz",
              "round_nearest_even", "sign", "tensor.cast", "chlo.acos", "chlo.acosh", "chlo.asin",
              "chlo.asinh", "chlo.atan", "chlo.atanh", "chlo.cosh", "chlo.digamma", "chlo.erf",
              "chlo.erf_inv", "chlo.erfc", "chlo.lgamma", "chlo.sinh", "chlo.tan", "tf.Asinh",
              "tf.Erf", "tf.Erfc", "tf.Sinh", "tf.Softplus")},
    {unary_or_complex, 6,
     QO_NAMES("abs", "cosine", "exponential", "exponential_minus_one", "imag", "log",
              "log_plus_one", "negate", "real", "rsqrt", "sine", "sqrt", "tan", "tanh", "chlo.conj",
              "chlo.square")},
    {binary_or_complex, 6, QO_NAMES("add", "divide", "multiply", "power", "subtract")},
    {binary, 4,
     QO_NAMES("atan2", "complex", "maximum", "minimum", "remainder", "chlo.next_after",
              "chlo.polygamma", "chlo.zeta", "chlo.broadcast_add", "chlo.broadcast_atan2",
              "chlo.broadcast_complex", "chlo.broadcast_divide", "chlo.broadcast_maximum",
              "chlo.broadcast_minimum", "chlo.broadcast_multiply", "chlo.broadcast_polygamma",
              "chlo.broadcast_power", "chlo.broadcast_remainder", "chlo.broadcast_subtract",
              "chlo.broadcast_zeta")},
    {clamp, 8, QO_NAMES("clamp")},
    {selection, 6, QO_NAMES("select", "chlo.broadcast_select")},
    {conversion, 2, QO_NAMES("convert")},
    {precision, 2, QO_NAMES("reduce_precision")},
    {constant_like, 2, QO_NAMES("chlo.constant_like")},
    {broadcast, 12, QO_NAMES("broadcast", "broadcast_in_dim", "dynamic_broadcast_in_dim")},
    {reshape, 4, QO_NAMES("reshape", "dynamic_reshape")},
    {transpose, 6, QO_NAMES("transpose")},
    {reverse, 6, QO_NAMES("reverse")},
    {concatenate, 8, QO_NAMES("concatenate")},
    {pad, 12, QO_NAMES("pad", "dynamic_pad")},
    {slice, 12, QO_NAMES("slice", "real_dynamic_slice")},
    {window_at_run_time, 8, QO_NAMES("dynamic_slice", "dynamic_update_slice")},
    {sharding, 2, QO_NAMES("custom_call")},
    {dot_general, 30, QO_NAMES("dot_general")},
    {dot, 8, QO_NAMES("dot")},
    {einsum, 4, QO_NAMES("einsum")},
    {convolution, 150, QO_NAMES("convolution", "dynamic_conv")},
    {fourier, 24, QO_NAMES("fft")},
    {reduce, 32, QO_NAMES("reduce")},
    {reduce_window, 80, QO_NAMES("reduce_window")},
    {batch_norm, 6, QO_NAMES("batch_norm_inference", "batch_norm_training")},
    {gather_or_scatter, 30, QO_NAMES("gather", "dynamic_gather", "scatter")},
    {sort, 8, QO_NAMES("sort")},
    {top_k, 6, QO_NAMES("chlo.top_k")},
    {branches, 10, QO_NAMES("if", "case")},
    {loop, 8, QO_NAMES("while")},
};

static const char *full_name(qo_arena *arena, const char *op) {
  return strchr(op, '.') ? op : qo_arena_printf(arena, "stablehlo.%s", op);
}

static double inner_product(qo_tensor *a, qo_tensor *b) {
  assert_true(qo_dims_equal(a->shape, b->shape));
  double sum = 0;
  for (int64_t i = 0; i < a->count; ++i) sum += qo_tensor_double(a, i) * qo_tensor_double(b, i);
  return sum;
}

// The sum of seed * result, with one argument moved by `step` in `direction`.
static double objective(draw *d, qo_executor *forward, int64_t count, int64_t index,
                        qo_tensor *direction, double step) {
  qo_tensor *moved[MAX_VALUES];
  memcpy(moved, d->arguments.at, (size_t)count * sizeof(qo_tensor *));
  moved[index] =
      qo_add(d->ws, moved[index], qo_multiply(d->ws, direction, qo_scalar(d->ws, QO_F64, step)));
  qo_tensors results;
  assert_true(qo_executor_run(forward, (qo_tensors){moved, count}, &results));
  double sum = 0;
  for (int64_t i = 0; i < results.count; ++i)
    sum += inner_product(results.at[i], d->arguments.at[count + i]);
  return sum;
}

static void compare_with_differences(draw *d, MlirOperation gradient) {
  const double step = 1e-6, tolerance = 1e-6;
  qo_executor *forward = qo_executor_create(d->ws, d->func, NULL),
              *backward = qo_executor_create(d->ws, gradient, NULL);
  assert_true(forward && backward);
  int64_t count = d->arguments.count;
  qo_tensors results, gradients;
  assert_true(qo_executor_run(forward, (qo_tensors){d->arguments.at, count}, &results));
  for (int64_t i = 0; i < results.count; ++i)
    QO_PUSH(d->b->arena, &d->arguments, noise(d, results.at[i]->shape, -1, 1));
  assert_true(
      qo_executor_run(backward, (qo_tensors){d->arguments.at, d->arguments.count}, &gradients));
  assert_int_equal(gradients.count, count);
  for (int64_t i = 0; i < count; ++i) {
    qo_tensor *direction = noise(d, d->arguments.at[i]->shape, -1, 1);
    double slope = (objective(d, forward, count, i, direction, step) -
                    objective(d, forward, count, i, direction, -step)) /
                   (2 * step);
    double derived = inner_product(gradients.at[i], direction);
    if (fabs(slope - derived) <= tolerance * (1 + fabs(slope))) continue;
    mlirOperationDump(d->func);
    fail_msg("argument %d has the slope %g, but its gradient gives %g", (int)i, slope, derived);
  }
  qo_executor_destroy(forward);
  qo_executor_destroy(backward);
}

static void check(MlirContext context, const family *f, const char *op, int64_t seed) {
  MlirModule module = mlirModuleCreateEmpty(mlirLocationUnknownGet(context));
  qo_builder *b = qo_builder_create(context);
  draw d = {b, qo_workspace_create(), (uint64_t)seed * 0x9E3779B97F4A7C15U, full_name(b->arena, op),
            .hides_sizes = seed % 2 == 1};
  qo_insert_at_end(b, mlirModuleGetBody(module));
  d.func = qo_func_create(b, "f", QO_NO_TYPES, QO_NO_TYPES);
  f->generate(&d);
  qo_create(b, "func.return", QO_NO_TYPES, (qo_values){d.results.at, d.results.count}, QO_NO_ATTRS);
  qo_func_update_type(b, d.func);
  assert_true(mlirOperationVerify(d.func));
  assert_true(qo_collect(b->arena, d.func, d.op).count > 0);

  MlirOperation gradient =
      qo_build_gradient(b, d.func, qo_arguments(b->arena, qo_block(d.func, 0)));
  if (QO_IS_NULL(gradient)) {
    mlirOperationDump(d.func);
    fail_msg("no gradient");
  }
  compare_with_differences(&d, gradient);
  qo_workspace_destroy(d.ws);
  qo_builder_destroy(b);
  mlirModuleDestroy(module);
}

// Rounding has a gradient of zero, of which there is a warning.
static MlirLogicalResult drop_warning(MlirDiagnostic diagnostic, void *user QO_UNUSED) {
  return mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticWarning
             ? mlirLogicalResultSuccess()
             : mlirLogicalResultFailure();
}

static MlirContext create_context(void) {
  MlirContext context = qo_context_create();
  mlirContextAttachDiagnosticHandler(context, drop_warning, NULL, NULL);
  qo_load_dialect(context, "shape");
  qo_load_dialect(context, "tensor");
  return context;
}

static void family_agrees_with_differences(void **state) {
  const family *f = *state;
  MlirContext context = create_context();
  for (const char *const *op = f->ops; *op; ++op)
    for (int64_t seed = 0; seed < f->draws; ++seed) check(context, f, *op, seed);
  mlirContextDestroy(context);
}

// Differences say nothing of the rules that are no derivatives, which have lit tests.
TEST(every_rule_is_drawn) {
  qo_arena arena = {0};
  const qo_gradient_rule *rule;
  for (int64_t index = 0; (rule = qo_gradient_rule_at(index)); ++index) {
    bool is_tested = qo_str_index(rule->op, QO_NAMES("tf.StopGradient", "tf.WhileRegion",
                                                     "mhlo.copy", "sdy.sharding_constraint")) >= 0;
    for (const qo_gradient_rule *other = qo_quantization_gradients; other->op; ++other)
      is_tested |= other == rule;
    for (int64_t i = 0; i < QO_COUNT(families); ++i)
      for (const char *const *op = families[i].ops; *op; ++op)
        is_tested |= qo_str_eq(full_name(&arena, *op), rule->op);
    if (!is_tested) fail_msg("%s is in no family", rule->op);
    assert_ptr_equal(qo_find_gradient_rule(rule->op), rule);
  }
  qo_arena_clear(&arena);
}

// y = (w * x)^2 for x = [1, 2] and w = 3, with seeds of 1.
TEST(constants_and_intermediate_values_have_gradients) {
  MlirContext context = create_context();
  MlirModule module = qo_module_parse(
      context,
      qo_ref("func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {"
             "  %w = \"tf.Const\"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>"
             "  %h = \"tf.Mul\"(%x, %w) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>"
             "  %s = \"tf.Tanh\"(%h) : (tensor<?xf32>) -> tensor<?xf32>"
             "  %y = \"tf.Square\"(%h) : (tensor<?xf32>) -> tensor<?xf32>"
             "  return %y : tensor<?xf32> }"),
      "test");
  qo_builder *b = qo_builder_create(context);
  MlirOperation func = qo_first_op(mlirModuleGetBody(module));
  qo_ops ops = qo_collect(b->arena, func, NULL);
  MlirOperation gradient =
      qo_build_gradient(b, func,
                        QO_VALUES(qo_result(ops.at[0], 0), qo_result(ops.at[1], 0),
                                  qo_result(ops.at[3], 0), qo_result(ops.at[2], 0)));
  assert_int_equal(qo_collect(b->arena, func, NULL).count, ops.count);

  qo_workspace *ws = qo_workspace_create();
  qo_executor *executor = qo_executor_create(ws, gradient, NULL);
  qo_tensors at;
  assert_true(
      qo_executor_run(executor,
                      QO_TENSORS(qo_tensor_from_doubles(ws, QO_F32, QO_DIMS(2), (double[]){1, 2}),
                                 qo_fill(ws, QO_F32, QO_DIMS(2), 1)),
                      &at));
  assert_true(qo_tensor_double(at.at[0], 0) == 30);
  assert_true(qo_tensor_double(at.at[1], 0) == 6 && qo_tensor_double(at.at[1], 1) == 12);
  assert_true(qo_tensor_double(at.at[2], 1) == 1);
  assert_true(at.at[3]->count == 2 && qo_tensor_double(at.at[3], 1) == 0);
  qo_executor_destroy(executor);
  qo_workspace_destroy(ws);
  qo_builder_destroy(b);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
}

int gradient_tests(void) {
  struct CMUnitTest tests[2 + QO_COUNT(families)] = {
      cmocka_unit_test(every_rule_is_drawn),
      cmocka_unit_test(constants_and_intermediate_values_have_gradients)};
  for (int64_t i = 0; i < QO_COUNT(families); ++i)
    tests[2 + i] = (struct CMUnitTest){families[i].ops[0], family_agrees_with_differences,
                                       .initial_state = (void *)&families[i]};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
