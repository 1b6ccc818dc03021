// StableHLO's ops as builtins.
#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/scalar_regions.h"
#include "passes/convert/to_tfl/rules.h"
#include "passes/tfl/optimize.h"

#include <math.h>
#include <string.h>

static MlirValue first(MlirOperation op) { return qo_operand(op, 0); }
static MlirType type_of(MlirOperation op) { return qo_result_type(op, 0); }
static MlirType i32(qo_builder *b) { return qo_int_type(b->context, 32); }

static MlirValue like(qo_builder *b, MlirOperation op, const char *name, qo_values operands) {
  return qo_build(b, name, type_of(op), operands, QO_NO_ATTRS);
}

//===--- Elementwise --------------------------------------------------------------------------===//

static const struct {
  const char *op, *of_floats, *of_integers, *of_booleans;
} elementwise_ops[] = {
    {"stablehlo.add", "tfl.add", "tfl.add", "tfl.logical_or"},
    {"stablehlo.subtract", "tfl.sub", "tfl.sub"},
    {"stablehlo.multiply", "tfl.mul", "tfl.mul", "tfl.logical_and"},
    {"stablehlo.divide", "tfl.div", "tfl.div"},
    {"stablehlo.maximum", "tfl.maximum", "tfl.maximum", "tfl.logical_or"},
    {"stablehlo.minimum", "tfl.minimum", "tfl.minimum", "tfl.logical_and"},
    {"stablehlo.power", "tfl.pow", "tfl.pow"},
    {"stablehlo.atan2", "tfl.atan2"},
    {"stablehlo.and", .of_booleans = "tfl.logical_and"},
    {"stablehlo.or", .of_booleans = "tfl.logical_or"},
    {"stablehlo.xor", NULL, "tfl.bitwise_xor", "tfl.not_equal"},
    {"stablehlo.not", .of_booleans = "tfl.logical_not"},
    {"stablehlo.abs", "tfl.abs", "tfl.abs"},
    {"stablehlo.negate", "tfl.neg", "tfl.neg"},
    {"stablehlo.sign", "tfl.sign", "tfl.sign"},
    {"stablehlo.ceil", "tfl.ceil"},
    {"stablehlo.floor", "tfl.floor"},
    {"stablehlo.round_nearest_even", "tfl.round"},
    {"stablehlo.sqrt", "tfl.sqrt"},
    {"stablehlo.rsqrt", "tfl.rsqrt"},
    {"stablehlo.exponential", "tfl.exp"},
    {"stablehlo.log", "tfl.log"},
    {"stablehlo.logistic", "tfl.logistic"},
    {"stablehlo.tanh", "tfl.tanh"},
    {"stablehlo.sine", "tfl.sin"},
    {"stablehlo.cosine", "tfl.cos"},
    {"stablehlo.real", "tfl.real"},
    {"stablehlo.imag", "tfl.imag"},
    {"stablehlo.select", "tfl.select_v2", "tfl.select_v2", "tfl.select_v2"},
    {"stablehlo.convert", "tfl.cast", "tfl.cast", "tfl.cast"},
    {"stablehlo.bitcast_convert", "tfl.bitcast", "tfl.bitcast"},
};

static MlirValue convert_elementwise(qo_builder *b, MlirOperation op) {
  MlirType type = type_of(op);
  if (qo_is(op, "stablehlo.abs") && qo_is_complex(qo_type(first(op))))
    return like(b, op, "tfl.complex_abs", QO_VALUES(first(op)));
  if (qo_is(op, "stablehlo.convert") &&
      QO_SAME(qo_element_type(type), qo_element_type(qo_type(first(op)))))
    return first(op);
  for (int64_t i = 0; i < QO_COUNT(elementwise_ops); ++i) {
    if (!qo_is(op, elementwise_ops[i].op)) continue;
    const char *name = qo_is_bool(type)      ? elementwise_ops[i].of_booleans
                       : qo_is_integer(type) ? elementwise_ops[i].of_integers
                       : qo_is_float(type)   ? elementwise_ops[i].of_floats
                                             : NULL;
    return name ? like(b, op, name, qo_operands(b->arena, op))
                : qo_no_builtin(b, "no builtin takes its elements");
  }
  return (MlirValue){0};
}

// The ops that are a few others. Each is written in StableHLO, which is converted in turn.
static const struct {
  const char *op, *formula;
} formulas[] = {
    {"stablehlo.exponential_minus_one",
     "abs(x) < 0.02 ? x * poly(x, 1, 0.5, 0.16666667) : exponential(x) - 1"},
    {"stablehlo.log_plus_one",
     "abs(x) < 0.02 ? x * poly(x, 1, -0.5, 0.33333333, -0.25) : log(1 + x)"},
    {"stablehlo.tan", "sine(x) / cosine(x)"},
    {"stablehlo.cbrt", "sign(x) * power(abs(x), 0.33333333333)"},
    {"stablehlo.is_finite", "abs(x) < inf"},
    {"stablehlo.round_nearest_afz",
     "a = abs(x); f = floor(a); sign(x) * (a - f >= 0.5 ? f + 1 : f)"},
};

static MlirValue convert_by_formula(qo_builder *b, MlirOperation op) {
  for (int64_t i = 0; i < QO_COUNT(formulas); ++i)
    if (qo_is(op, formulas[i].op) && qo_is_float(qo_type(first(op))))
      return QO_FORMULA(b, formulas[i].formula, {"x", first(op)});
  return convert_elementwise(b, op);
}

// An artifact has CHLO's functions as custom calls.
static MlirValue convert_custom_call(qo_builder *b, MlirOperation op) {
  const char *target = qo_attr_string(op, "call_target_name"), *prefix = "mhlo.";
  if (!qo_str_starts_with(target, prefix) || !qo_emit_has_function(target + strlen(prefix)) ||
      qo_operand_count(op) != 1 || !qo_is_f32(type_of(op)) ||
      !QO_SAME(qo_type(first(op)), type_of(op)))
    return (MlirValue){0};
  return qo_emit_apply(b, target + strlen(prefix), QO_VALUES(first(op)));
}

static MlirValue convert_remainder(qo_builder *b, MlirOperation op) {
  MlirValue x = first(op), size = QO_TFL(b, "tfl.abs", x);
  MlirValue rest = QO_TFL(b, "tfl.floor_mod", size, QO_TFL(b, "tfl.abs", qo_operand(op, 1)));
  return QO_TFL(b, "tfl.mul", rest, QO_TFL(b, "tfl.sign", x));
}

static MlirValue convert_compare(qo_builder *b, MlirOperation op) {
  static const char *const names[] = {[QO_EQ] = "tfl.equal",         [QO_NE] = "tfl.not_equal",
                                      [QO_GE] = "tfl.greater_equal", [QO_GT] = "tfl.greater",
                                      [QO_LE] = "tfl.less_equal",    [QO_LT] = "tfl.less"};
  if (qo_str_eq(qo_hlo_enum_name(qo_attr(op, "compare_type")), "TOTALORDER"))
    return qo_no_builtin(b, "no builtin orders NaNs");
  return like(b, op, names[qo_hlo_enum_number(qo_attr(op, "comparison_direction"))],
              qo_operands(b->arena, op));
}

static MlirValue convert_clamp(qo_builder *b, MlirOperation op) {
  MlirValue raised = like(b, op, "tfl.maximum", QO_VALUES(qo_operand(op, 1), first(op)));
  return like(b, op, "tfl.minimum", QO_VALUES(raised, qo_operand(op, 2)));
}

//===--- Moving elements ----------------------------------------------------------------------===//

// A vector of i32 from the result of a shape op, or from a vector of integers.
static MlirValue sizes_of(qo_builder *b, MlirValue sizes) {
  MlirValue x = first(qo_match(sizes, "shape.shape_of"));
  if (QO_IS_NULL(x)) return qo_tfl_cast(b, sizes, i32(b));
  return qo_tfl_shape(b, x);
}

static MlirValue convert_reshape(qo_builder *b, MlirOperation op) {
  qo_dims shape = qo_shape(type_of(op));
  if (qo_tfl_dynamic_size_count(shape) <= 1) return qo_tfl_reshape(b, first(op), shape);
  return like(b, op, "tfl.reshape", QO_VALUES(first(op), sizes_of(b, qo_operand(op, 1))));
}

static MlirValue convert_size(qo_builder *b, MlirOperation op) {
  MlirValue sizes = qo_tfl_shape(b, first(op));
  MlirValue axis = qo_tfl_scalar(b, sizes, (double)qo_attr_int(op, "dimension"));
  return like(b, op, "tfl.gather", QO_VALUES(sizes, axis));
}

static MlirValue convert_transpose(qo_builder *b, MlirOperation op) {
  return qo_tfl_transpose(b, first(op), qo_attr_dims(op, "permutation"));
}

// The order in which `axes` ascend.
static qo_dims ascending_order(qo_dims axes, int64_t rank) {
  qo_dims order = QO_NO_DIMS;
  for (int64_t axis = 0; axis < rank; ++axis)
    if (qo_dims_contains(axes, axis)) qo_dims_push(&order, qo_dims_find(axes, axis));
  return order;
}

static MlirValue convert_broadcast(qo_builder *b, MlirOperation op) {
  MlirValue x = first(op);
  qo_dims axes = qo_attr_dims(op, "broadcast_dimensions"), shape = qo_shape(type_of(op));
  qo_dims aligned = qo_dims_filled(shape.count, 1);
  for (int64_t i = 0; i < axes.count; ++i) aligned.at[axes.at[i]] = qo_dim(qo_type(x), i);
  if (qo_tfl_dynamic_size_count(aligned) > 1) return qo_no_builtin(b, "several sizes are dynamic");
  x = qo_tfl_transpose(b, x, ascending_order(axes, shape.count));
  if (axes.count > 0) x = qo_tfl_reshape(b, x, aligned);
  if (QO_SAME(qo_type(x), type_of(op))) return x;
  MlirValue sizes =
      qo_dims_are_static(shape) ? qo_tfl_ints(b, shape) : sizes_of(b, qo_operand(op, 1));
  x = like(b, op, "tfl.broadcast_to", QO_VALUES(x, sizes));
  if (!qo_dims_are_static(shape) && !QO_IS_NULL(x))
    qo_set_attr(b, qo_def(x), QO_TFL_SAME_SHAPES_ATTR, mlirUnitAttrGet(b->context));
  return x;
}

static MlirValue convert_iota(qo_builder *b, MlirOperation op) {
  qo_dims shape = qo_shape(type_of(op)), line = qo_dims_filled(shape.count, 1);
  int64_t axis = qo_attr_int(op, "iota_dimension");
  line.at[axis] = shape.at[axis];
  MlirValue x = {0};
  if (line.at[axis] != QO_DYNAMIC) {
    qo_tensor *positions = qo_iota(qo_builder_workspace(b), qo_tfl_dtype(type_of(op)), line, axis);
    if (!positions) return qo_no_builtin(b, "it is too large");
    x = qo_tfl_tensor(b, positions);
  }
  MlirValue sizes = qo_dims_are_static(shape) ? qo_tfl_ints(b, shape) : sizes_of(b, first(op));
  if (QO_IS_NULL(x)) {
    MlirValue count = QO_TFL(b, "tfl.gather", sizes, qo_tfl_scalar(b, sizes, (double)axis));
    x = qo_build(b, "tfl.range", qo_tensor_type(QO_DIMS(QO_DYNAMIC), i32(b)),
                 QO_VALUES(qo_tfl_scalar(b, count, 0), count, qo_tfl_scalar(b, count, 1)),
                 QO_NO_ATTRS);
    x = qo_tfl_cast(b, qo_tfl_reshape(b, x, line), type_of(op));
  }
  return like(b, op, "tfl.broadcast_to", QO_VALUES(x, sizes));
}

static MlirValue convert_concatenate(qo_builder *b, MlirOperation op) {
  return qo_tfl_concatenate(b, qo_operands(b->arena, op), qo_attr_int(op, "dimension"),
                            type_of(op));
}

static MlirValue convert_reverse(qo_builder *b, MlirOperation op) {
  MlirValue x = first(op);
  QO_FOR_EACH_OF(axis, qo_attr_dims(op, "dimensions"))
    x = like(b, op, "tfl.reverse_v2", QO_VALUES(x, qo_tfl_ints(b, QO_DIMS(axis))));
  return x;
}

static MlirValue convert_slice(qo_builder *b, MlirOperation op) {
  MlirValue starts = qo_tfl_ints(b, qo_attr_dims(op, "start_indices"));
  qo_dims strides = qo_attr_dims(op, "strides");
  if (qo_dims_all_equal(strides, 1))
    return like(b, op, "tfl.slice",
                QO_VALUES(first(op), starts, qo_tfl_ints(b, qo_shape(type_of(op)))));
  MlirValue limits = qo_tfl_ints(b, qo_attr_dims(op, "limit_indices"));
  return like(b, op, "tfl.strided_slice",
              QO_VALUES(first(op), starts, limits, qo_tfl_ints(b, strides)));
}

static MlirValue convert_real_dynamic_slice(qo_builder *b, MlirOperation op) {
  MlirValue operands[] = {first(op), qo_operand(op, 1), qo_operand(op, 2), qo_operand(op, 3)};
  for (int64_t i = 1; i < QO_COUNT(operands); ++i) operands[i] = sizes_of(b, operands[i]);
  return like(b, op, "tfl.strided_slice", (qo_values){operands, QO_COUNT(operands)});
}

// Each element gets `gap` values behind it, on an axis that is then merged with its own.
static MlirValue spread_out(qo_builder *b, MlirValue x, MlirValue value, int64_t axis,
                            int64_t gap) {
  qo_dims shape = qo_value_shape(x);
  int64_t rows = qo_dims_product(qo_dims_slice(shape, 0, axis + 1));
  x = qo_tfl_reshape(
      b, x, QO_DIMS(rows, 1, qo_dims_product(qo_dims_slice(shape, axis + 1, shape.count))));
  x = qo_tfl_pad(b, x, value, QO_DIMS(0, 0, 0), QO_DIMS(0, gap, 0));
  shape.at[axis] *= gap + 1;
  return qo_tfl_reshape(b, x, shape);
}

static MlirValue convert_pad(qo_builder *b, MlirOperation op) {
  MlirValue x = first(op), value = qo_operand(op, 1);
  qo_dims gaps = qo_attr_dims(op, "interior_padding");
  qo_dims low = qo_attr_dims(op, "edge_padding_low"), high = qo_attr_dims(op, "edge_padding_high");
  for (int64_t i = 0; i < gaps.count; ++i)
    if (!qo_has_static_shape(qo_type(x)) && (gaps.at[i] > 0 || low.at[i] < 0 || high.at[i] < 0))
      return qo_no_builtin(b, "a shape is dynamic");
  for (int64_t i = 0; i < gaps.count; ++i) {
    if (gaps.at[i] == 0 || qo_dim(qo_type(x), i) == 0) continue;
    x = spread_out(b, x, value, i, gaps.at[i]);
    high.at[i] -= gaps.at[i];
  }
  return qo_tfl_pad(b, x, value, low, high);
}

//===--- Reductions and products --------------------------------------------------------------===//

bool qo_is_identity_of(qo_builder *b, MlirValue value, qo_binary_op kernel) {
  qo_tensor *start = qo_const_tensor(b, value);
  qo_tensor *identity =
      start ? qo_identity_of(qo_builder_workspace(b), kernel, start->dtype) : NULL;
  return identity && qo_tensor_double(start, 0) == qo_tensor_double(identity, 0);
}

static bool starts_from_identity(qo_builder *b, MlirOperation op, qo_binary_op *out_kernel) {
  return qo_result_count(op) == 1 && qo_hlo_body_kernel(qo_block(op, 0), out_kernel) &&
         *out_kernel != QO_REPLACE && qo_is_identity_of(b, qo_operand(op, 1), *out_kernel) &&
         QO_SAME(qo_element_type(type_of(op)), qo_element_type(qo_type(first(op))));
}

static MlirValue convert_reduce(qo_builder *b, MlirOperation op) {
  qo_binary_op kernel;
  const char *name = NULL;
  if (!starts_from_identity(b, op, &kernel))
    return qo_no_builtin(b, "it is no plain sum, product, maximum or minimum");
  bool is_bool = qo_is_bool(type_of(op));
  if (kernel == QO_ADD) name = is_bool ? "tfl.reduce_any" : "tfl.sum";
  if (kernel == QO_MULTIPLY) name = is_bool ? "tfl.reduce_all" : "tfl.reduce_prod";
  if (kernel == QO_MAXIMUM) name = is_bool ? "tfl.reduce_any" : "tfl.reduce_max";
  if (kernel == QO_MINIMUM) name = is_bool ? "tfl.reduce_all" : "tfl.reduce_min";
  if (kernel == QO_OR && is_bool) name = "tfl.reduce_any";
  if (kernel == QO_AND && is_bool) name = "tfl.reduce_all";
  if (!name) return qo_no_builtin(b, "no builtin reduces bits");
  return like(b, op, name, QO_VALUES(first(op), qo_tfl_ints(b, qo_attr_dims(op, "dimensions"))));
}

static MlirValue convert_reduce_window(qo_builder *b, MlirOperation op) {
  qo_binary_op kernel;
  if (!starts_from_identity(b, op, &kernel) || (kernel != QO_ADD && kernel != QO_MAXIMUM))
    return qo_no_builtin(b, "it is no plain sum or maximum");
  qo_window window = qo_hlo_window_of(op);
  if (kernel == QO_MAXIMUM)
    return qo_tfl_pool(b, "tfl.max_pool_2d", first(op), window, &(double){-INFINITY});
  MlirValue mean = qo_tfl_pool(b, "tfl.average_pool_2d", first(op), window, &(double){0});
  if (QO_IS_NULL(mean)) return mean;
  return QO_TFL(b, "tfl.mul", mean, qo_tfl_scalar(b, mean, (double)qo_dims_product(window.sizes)));
}

enum { MAX_STEPS_FROM_BYTES = 6 };

// Whether `x` holds integers of 8 bits, perhaps moved or less their zero points.
static bool holds_levels(qo_builder *b, MlirValue x, int steps) {
  if (!qo_is_integer(qo_type(x)) || steps > MAX_STEPS_FROM_BYTES) return false;
  if (qo_bit_width(qo_type(x)) <= 8) return true;
  qo_workspace *ws = qo_builder_workspace(b);
  MlirOperation op = qo_def(x);
  qo_tensor *values = qo_const_tensor(b, x);
  if (values) {
    values = qo_reduce(ws, QO_MAXIMUM, qo_unary(ws, QO_ABS, qo_convert(ws, values, QO_F32)),
                       qo_dims_range(0, values->shape.count));
    return values && qo_tensor_double(values, 0) <= UINT8_MAX;
  }
  if (qo_is(op, "tfl.sub"))
    return holds_levels(b, first(op), steps + 1) && holds_levels(b, qo_operand(op, 1), steps + 1);
  return QO_IS_ANY(op, "tfl.cast", "tfl.reshape", "tfl.transpose", "tfl.pad", "tfl.padv2",
                   "tfl.broadcast_to") &&
         holds_levels(b, first(op), steps + 1);
}

// LiteRT has no products of plain integers. Those of a quantized layer are summed in f32, which is
// exact up to 2^24.
static MlirValue convert_product(qo_builder *b, MlirOperation op) {
  MlirValue x = first(op), y = qo_operand(op, 1);
  MlirType type = type_of(op), f32 = qo_f32_type(b->context);
  if (qo_is_integer_of_width(type, 32) && holds_levels(b, x, 0) && holds_levels(b, y, 0)) {
    MlirValue lhs = qo_tfl_cast(b, x, f32);
    MlirOperation real = qo_rebuild(b, op, QO_TYPES(qo_with_element_type(type, f32)),
                                    QO_VALUES(lhs, qo_tfl_cast(b, y, f32)));
    return qo_tfl_cast(b, qo_result(real, 0), type);
  }
  if (qo_is(op, "stablehlo.convolution"))
    return qo_tfl_convolve(b, x, y, qo_hlo_convolution_of(op), type);
  return qo_tfl_contract(b, x, y, qo_hlo_contraction_of(op), type);
}

static MlirValue convert_fft(qo_builder *b, MlirOperation op) {
  qo_dims lengths = qo_attr_dims(op, "fft_length");
  if (!qo_str_eq(qo_hlo_enum_name(qo_attr(op, "fft_type")), "RFFT") || lengths.count != 1)
    return qo_no_builtin(b, "only the forward transform of real numbers has a builtin");
  return qo_tfl_real_fft(b, first(op), lengths.at[0], type_of(op));
}

//===--- The patterns -------------------------------------------------------------------------===//

static const struct {
  const char *op;
  MlirValue (*convert)(qo_builder *b, MlirOperation op);
} rules[] = {
    {"stablehlo.broadcast_in_dim", convert_broadcast},
    {"stablehlo.clamp", convert_clamp},
    {"stablehlo.compare", convert_compare},
    {"stablehlo.concatenate", convert_concatenate},
    {"stablehlo.convolution", convert_product},
    {"stablehlo.custom_call", convert_custom_call},
    {"stablehlo.dot", convert_product},
    {"stablehlo.dot_general", convert_product},
    {"stablehlo.dynamic_broadcast_in_dim", convert_broadcast},
    {"stablehlo.dynamic_gather", qo_gather_to_tfl},
    {"stablehlo.dynamic_iota", convert_iota},
    {"stablehlo.dynamic_reshape", convert_reshape},
    {"stablehlo.dynamic_slice", qo_dynamic_slice_to_tfl},
    {"stablehlo.dynamic_update_slice", qo_dynamic_slice_to_tfl},
    {"stablehlo.fft", convert_fft},
    {"stablehlo.gather", qo_gather_to_tfl},
    {"stablehlo.get_dimension_size", convert_size},
    {"stablehlo.iota", convert_iota},
    {"stablehlo.pad", convert_pad},
    {"stablehlo.real_dynamic_slice", convert_real_dynamic_slice},
    {"stablehlo.reduce", convert_reduce},
    {"stablehlo.reduce_window", convert_reduce_window},
    {"stablehlo.remainder", convert_remainder},
    {"stablehlo.reshape", convert_reshape},
    {"stablehlo.reverse", convert_reverse},
    {"stablehlo.scatter", qo_scatter_to_tfl},
    {"stablehlo.slice", convert_slice},
    {"stablehlo.transpose", convert_transpose},
};

static bool has_plain_tensors(qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    if (!qo_has_rank(qo_type(values.at[i])) || qo_is_quantized(qo_type(values.at[i]))) return false;
  return true;
}

static bool stablehlo_op_to_tfl(qo_builder *b, MlirOperation op) {
  if (!qo_in_dialect(op, "stablehlo") || !qo_is_in_tfl_graph(op) || qo_result_count(op) != 1 ||
      !has_plain_tensors(qo_operands(b->arena, op)) || !has_plain_tensors(qo_results(b->arena, op)))
    return false;
  for (int64_t i = 0; i < QO_COUNT(rules); ++i)
    if (qo_is(op, rules[i].op)) return qo_replace_with_tfl(b, op, rules[i].convert(b, op));
  return qo_replace_with_tfl(b, op, convert_by_formula(b, op));
}

// LiteRT checks the shapes of each op itself.
static bool drop_shape_assertion(qo_builder *b, MlirOperation call) {
  if (!qo_attr_is(call, "call_target_name", "shape_assertion") || qo_has_used_result(call))
    return false;
  return qo_erase(b, call);
}

static bool drop_barrier(qo_builder *b, MlirOperation op) {
  return qo_replace_all(b, op, qo_operands(b->arena, op));
}

const qo_pattern *const qo_stablehlo_to_tfl_patterns[] = {
    QO_PATTERN_FOR_ANY_OP(stablehlo_op_to_tfl),
    QO_PATTERN(drop_shape_assertion, "stablehlo.custom_call"),
    QO_PATTERN(drop_barrier, "stablehlo.optimization_barrier"), NULL};
