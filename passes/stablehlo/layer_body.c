#include "passes/stablehlo/layer_body.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"
#include "passes/quantize/quantized_types.h"
#include "passes/stablehlo/quantizer.h"
#include "quant-opt/emit.h"

#include <math.h>

static bool have_one_storage(MlirType a, MlirType b) {
  return QO_SAME(qo_element_type(qo_storage_type(a)), qo_element_type(qo_storage_type(b)));
}

//===--- What StableHLO allows ----------------------------------------------------------------===//

int64_t qo_hlo_row_axis(MlirOperation op) {
  if (!qo_is(op, "stablehlo.gather")) return QO_NO_AXIS;
  qo_indexing numbers = qo_hlo_indexing_of(op);
  qo_dims sizes = qo_attr_dims(op, "slice_sizes");
  bool picks_rows = numbers.index_map.count == 1 && numbers.operand_batching_axes.count == 0 &&
                    sizes.at[numbers.index_map.at[0]] == 1 && qo_dims_product(sizes) > 1;
  return picks_rows ? numbers.index_map.at[0] : QO_NO_AXIS;
}

static bool has_scaled_rows(qo_arena *arena, const qo_layer *body, MlirType table) {
  qo_quantization type = qo_quantization_of(arena, table);
  return qo_is_per_axis(table) && type.axis == qo_hlo_row_axis(body->main) &&
         !qo_has_zero_point(type);
}

static bool check_weights(qo_arena *arena, const qo_layer *body, MlirType weights, bool is_hybrid,
                          qo_error *error) {
  qo_quantization type = qo_quantization_of(arena, weights);
  if (qo_is_per_block(weights) && body->role != QO_ROLE_WEIGHTED)
    return qo_fail(error, "its weights have a scale for each block");
  if (qo_is_per_axis(weights) && qo_result_axis_for(body, type.axis) < 0)
    return qo_fail(error, "the scales of its weights do not lie along its output channels");
  if (qo_is(body->main, "stablehlo.dot_general") && qo_has_zero_point(type) &&
      (is_hybrid || type.axis >= 0))
    return qo_fail(error, "its weights have a zero point, which dot_general does not allow");
  return true;
}

static bool check_product(qo_arena *arena, const qo_layer *body, qo_types operands,
                          bool gives_floats, qo_error *error) {
  MlirType weights = operands.at[1];
  if (!check_weights(arena, body, weights, false, error)) return false;
  qo_quantization x = qo_quantization_of(arena, operands.at[0]),
                  w = qo_quantization_of(arena, weights);
  if (!have_one_storage(operands.at[0], weights) && x.bits > w.bits &&
      (qo_has_zero_point(w) || !w.is_signed || !x.is_signed || (x.bits > 8 && !gives_floats)))
    return qo_fail(error, "its input has more bits than its weights");
  if (QO_IS_NULL(body->add) || !qo_is_quantized(operands.at[body->bias])) return true;
  qo_quantization bias = qo_quantization_of(arena, operands.at[body->bias]);
  if (!bias.is_signed || bias.bits != 32)
    return qo_fail(error, "its bias is not quantized to 32 signed bits");
  if (bias.block.count > 0 || (bias.axis >= 0 && bias.axis != qo_bias_axis_for(body, w.axis)))
    return qo_fail(error, "the scales of its bias do not lie along those of its weights");
  return true;
}

static bool sums_integers(const qo_layer *body, qo_signature signature) {
  return body->role == QO_ROLE_WEIGHTED &&
         qo_is_quantized(qo_type(signature.operands.at[body->input]));
}

static bool is_wide(qo_types operands) {
  return qo_bit_width(operands.at[0]) > 8 || qo_bit_width(operands.at[1]) > 8;
}

static bool has_dynamic_input(qo_builder *b, const qo_layer *body) {
  return body->role == QO_ROLE_WEIGHTED && qo_option_exists(b->options, QO_DYNAMIC_RANGES) &&
         qo_option_bool(b->options, QO_DYNAMIC_RANGES);
}

static bool sums_dynamically(qo_builder *b, const qo_layer *body, MlirType weights) {
  return has_dynamic_input(b, body) && !qo_is_per_block(weights) && qo_bit_width(weights) <= 8;
}

bool qo_can_quantize_body(qo_builder *b, MlirOperation function, qo_signature signature,
                          qo_error *error) {
  qo_arena *arena = b->arena;
  qo_layer body = qo_layer_in(function);
  if (!body.is_whole || !QO_IS_NULL(body.reshape) || qo_in_dialect(body.main, "tf"))
    return qo_fail(error, "its function is more than one op with a bias and an activation");
  MlirType real = qo_element_type(qo_result_type(body.main, 0));
  for (int64_t i = 0; i < qo_operand_count(body.main); ++i)
    if ((body.role == QO_ROLE_ADD || i == body.input || i == body.weights) &&
        (!qo_is_float(real) || !QO_SAME(qo_element_type(qo_operand_type(body.main, i)), real)))
      return qo_fail(error, "its operands and its result are not of one float type");

  qo_types operands = qo_types_of(arena, signature.operands);
  MlirType result = signature.results.at[0];
  if (!qo_in_dialect(body.main, "stablehlo")) return true;
  if (has_scaled_rows(arena, &body, operands.at[0]) && !qo_is_per_axis(result)) return true;
  if (!qo_is_quantized(result) && !sums_integers(&body, signature))
    return check_weights(arena, &body, operands.at[body.weights], true, error) &&
           (!sums_dynamically(b, &body, operands.at[body.weights]) ||
            qo_check_accumulator(b, &body, signature.operands, result, error));
  if (!qo_is_per_tensor(operands.at[0]) || (qo_is_quantized(result) && !qo_is_per_tensor(result)))
    return qo_fail(error, "its input or its result has more than one scale");
  if (body.role == QO_ROLE_WEIGHTED)
    return check_product(arena, &body, operands, !qo_is_quantized(result), error) &&
           ((is_wide(operands) && !qo_is_quantized(result)) ||
            qo_check_accumulator(b, &body, signature.operands, result, error));
  if (body.role == QO_ROLE_ADD &&
      (!qo_is_per_tensor(operands.at[1]) || !have_one_storage(operands.at[0], result) ||
       !have_one_storage(operands.at[1], result)))
    return qo_fail(error, "its operands and its result are not stored alike");
  return true;
}

//===--- Changing the types -------------------------------------------------------------------===//

static void set_elements(qo_builder *b, MlirValue value, MlirType type) {
  qo_set_type(b, value, qo_with_element_type(qo_type(value), qo_element_type(type)));
}

static MlirValue requantize(qo_builder *b, MlirValue x, MlirType type) {
  return qo_build(b, "stablehlo.uniform_quantize",
                  qo_with_element_type(qo_type(x), qo_element_type(type)), QO_VALUES(x),
                  QO_NO_ATTRS);
}

static void dequantize_uses(qo_builder *b, MlirValue stored) {
  MlirValue real = qo_build_unary(b, "stablehlo.uniform_dequantize", stored);
  qo_replace_uses_except(b, stored, real, qo_def(real));
}

static void requantize_operand(qo_builder *b, MlirOperation op, int64_t index,
                               qo_quantization type) {
  qo_insert_before(b, op);
  MlirValue x = qo_operand(op, index);
  qo_set_operand(b, op, index, requantize(b, x, qo_quantized_type(qo_type(x), type)));
}

// Both operands of a product must be stored alike. Widening the narrower changes none of its
// numbers.
static void widen_operand(qo_builder *b, MlirOperation product) {
  if (have_one_storage(qo_operand_type(product, 0), qo_operand_type(product, 1))) return;
  qo_quantization x = qo_quantization_of(b->arena, qo_operand_type(product, 0));
  qo_quantization w = qo_quantization_of(b->arena, qo_operand_type(product, 1));
  if (x.bits > w.bits) {
    w.bits = x.bits;
    requantize_operand(b, product, 1, w);
    return;
  }
  qo_levels levels = qo_levels_of(w.bits, w.is_signed, false);
  int64_t zero_point = x.zero_points[0] - x.storage_min + levels.min;
  x.bits = w.bits;
  x.spells_sign = w.spells_sign;
  x.is_signed = w.is_signed;
  x.storage_max += levels.min - x.storage_min;
  x.storage_min = levels.min;
  x.zero_points = &zero_point;
  requantize_operand(b, product, 0, x);
}

// The rhs of a dot_general may have no zero point, but in attention it is an activation.
static void center_rhs(qo_builder *b, MlirOperation dot) {
  qo_quantization type = qo_quantization_of(b->arena, qo_operand_type(dot, 1));
  if (!qo_has_zero_point(type)) return;
  qo_quantization centered = qo_signed_storage(type.bits, true);
  int64_t farthest =
      QO_MAX(type.zero_points[0] - type.storage_min, type.storage_max - type.zero_points[0]);
  centered.scales = &(double){type.scales[0] * (double)farthest / (double)centered.storage_max};
  centered.zero_points = &(int64_t){0};
  requantize_operand(b, dot, 1, centered);
}

// The sums of 16-bit products are exact, and then rounded to a step that lets any of them fit.
static MlirType coarsened(qo_builder *b, const qo_layer *body, MlirType accumulator) {
  MlirType weights = qo_operand_type(body->main, 1);
  qo_quantization x = qo_quantization_of(b->arena, qo_operand_type(body->main, 0));
  qo_quantization w = qo_quantization_of(b->arena, weights),
                  sums = qo_quantization_of(b->arena, accumulator);
  int64_t terms = qo_dims_product(qo_dims_pick(qo_shape(weights), qo_summed_axes(body, weights)));
  double worst = (double)QO_MAX(terms, 1) * (double)(x.storage_max - x.storage_min) *
                 (double)(w.storage_max - w.storage_min) / 2;
  double *scales = QO_NEW(b->arena, double, sums.count);
  for (int64_t i = 0; i < sums.count; ++i)
    scales[i] = sums.scales[i] * exp2(fmax(ceil(log2(worst / INT32_MAX)), 0));
  sums.scales = scales;
  return qo_quantized_type(accumulator, sums);
}

// The products are summed in 32 bits, and the bias is added there.
static void accumulate(qo_builder *b, const qo_layer *body, bool gives_floats) {
  if (qo_is(body->main, "stablehlo.dot_general")) center_rhs(b, body->main);
  widen_operand(b, body->main);
  MlirType weights = qo_operand_type(body->main, 1);
  int64_t axis = qo_result_axis_for(body, qo_hlo_quantized_axis(weights));
  MlirType accumulator =
      qo_accumulator_type(b->arena, qo_operand_type(body->main, 0), weights, axis);
  if (qo_bit_width(weights) > 8 && gives_floats) accumulator = coarsened(b, body, accumulator);
  set_elements(b, qo_result(body->main, 0), accumulator);
  if (gives_floats) return;
  if (!QO_IS_NULL(body->add)) set_elements(b, qo_result(body->add, 0), accumulator);
  if (QO_IS_NULL(body->broadcast)) return;
  qo_quantization bias = qo_quantization_of(b->arena, qo_operand_type(body->broadcast, 0));
  if (bias.axis >= 0) bias.axis = axis;
  set_elements(b, qo_result(body->broadcast, 0),
               qo_quantized_type(qo_operand_type(body->broadcast, 0), bias));
}

static int64_t level_of(qo_quantization type, double real) {
  double level = round(real / type.scales[0]) + (double)type.zero_points[0];
  return (int64_t)fmin(fmax(level, (double)type.storage_min), (double)type.storage_max);
}

static MlirValue build_level(qo_builder *b, MlirType quantized, int64_t level) {
  MlirType scalar = qo_tensor_type(QO_NO_DIMS, qo_element_type(quantized));
  return qo_build(b, "stablehlo.constant", scalar, QO_NO_VALUES,
                  QO_ATTRS({"value", qo_dense_ints_attr(qo_storage_type(scalar), &level)}));
}

// A type that was calibrated after the activation saturates at its bounds, and needs no op. One
// that is shared with other values, as before a concatenate, may reach further.
static MlirValue apply_bounds(qo_builder *b, MlirValue y, qo_range bounds) {
  qo_quantization type = qo_quantization_of(b->arena, qo_type(y));
  int64_t low = level_of(type, bounds.min), high = level_of(type, bounds.max);
  if (low == type.storage_min && high == type.storage_max) return y;
  MlirValue min = build_level(b, qo_type(y), low), max = build_level(b, qo_type(y), high);
  return qo_build(b, "stablehlo.clamp", qo_type(y), QO_VALUES(min, y, max), QO_NO_ATTRS);
}

static void quantize_fully(qo_builder *b, const qo_layer *body, MlirOperation end,
                           MlirType result) {
  MlirOperation last = QO_IS_NULL(body->add) ? body->main : body->add;
  MlirValue y = qo_result(last, 0);
  if (body->role == QO_ROLE_WEIGHTED)
    accumulate(b, body, false);
  else
    set_elements(b, y, body->role == QO_ROLE_ADD ? result : qo_operand_type(body->main, 0));
  qo_insert_after(b, last);
  if (body->role != QO_ROLE_ADD) y = requantize(b, y, result);
  qo_set_operand(b, end, 0, apply_bounds(b, y, body->bounds));
  qo_erase_if_dead(b, body->activation);
}

// The ops after the main op stay in float. Unlike a product, a gather gives what its table holds.
static void dequantize_after(qo_builder *b, const qo_layer *body) {
  MlirValue stored = qo_result(body->main, 0);
  if (body->role == QO_ROLE_LOOKUP)
    set_elements(b, stored, qo_operand_type(body->main, body->weights));
  else
    accumulate(b, body, true);
  qo_insert_after(b, body->main);
  dequantize_uses(b, stored);
}

// A gather takes one scale at most, so the integers and the scales of the rows are picked apart.
static void gather_scaled_rows(qo_builder *b, MlirOperation gather, MlirType result) {
  MlirValue table = qo_operand(gather, 0), ids = qo_operand(gather, 1);
  MlirType real = qo_result_type(gather, 0);
  qo_quantization type = qo_quantization_of(b->arena, qo_type(table));
  qo_indexing numbers = qo_hlo_indexing_of(gather);
  qo_dims ones = qo_dims_filled(qo_value_rank(table), 1), shape = ones;
  shape.at[type.axis] = type.count;
  qo_insert_before(b, gather);
  MlirValue scales =
      qo_emit_constant(b, qo_dense_floats_attr(qo_with_shape(real, shape), type.scales));
  scales = qo_emit_gather(b, scales, ids, &numbers, ones);
  table =
      qo_emit(b, "bitcast_convert", qo_storage_type(qo_type(table)), QO_VALUES(table), QO_NO_ATTRS);
  MlirValue rows = qo_emit_gather(b, table, ids, &numbers, qo_attr_dims(gather, "slice_sizes"));
  rows = qo_emit_convert(b, rows, real);
  rows = qo_emit_as(b, qo_emit_binary(b, "multiply", rows, scales), real);
  qo_replace(b, gather, qo_is_quantized(result) ? requantize(b, rows, result) : rows);
}

// product(x, w) -> product(quantize(x / s), w) * s, where s = max |x| / 127
// Integers with a scale for each block cannot be summed, so those products are of floats.
static void quantize_input_dynamically(qo_builder *b, const qo_layer *body) {
  MlirValue x = qo_operand(body->main, 0), y = qo_result(body->main, 0);
  qo_insert_before(b, body->main);
  MlirValue largest =
      qo_emit_reduce(b, "maximum", qo_emit_unary(b, "abs", x), qo_dims_range(0, qo_value_rank(x)));
  MlirValue scale = QO_FORMULA(b, "largest > 0 ? largest / 127 : 1", {"largest", largest});
  qo_quantization unit = qo_signed_storage(8, true);
  unit.scales = &(double){1};
  unit.zero_points = &(int64_t){0};
  MlirValue steps =
      requantize(b, qo_emit_binary(b, "divide", x, qo_emit_spread(b, scale, QO_NO_DIMS, x)),
                 qo_quantized_type(qo_type(x), unit));
  bool in_integers = sums_dynamically(b, body, qo_operand_type(body->main, 1));
  qo_set_operand(b, body->main, 0,
                 in_integers ? steps : qo_build_unary(b, "stablehlo.uniform_dequantize", steps));
  if (in_integers) {
    dequantize_after(b, body);
    y = qo_result(qo_only_user(y), 0);
  }

  qo_ops users = qo_users(b->arena, y);
  qo_insert_after_value(b, y);
  MlirValue real = qo_emit_binary(b, "multiply", y, qo_emit_spread(b, scale, QO_NO_DIMS, y));
  for (int64_t i = 0; i < users.count; ++i)
    for (int64_t j = 0; j < qo_operand_count(users.at[i]); ++j)
      if (QO_SAME(qo_operand(users.at[i], j), y)) qo_set_operand(b, users.at[i], j, real);
}

// An op of another dialect takes no quantized types, so it gets the numbers that they stand for.
static void convert_around(qo_builder *b, MlirBlock block, MlirType result) {
  qo_insert_at_start(b, block);
  for (int64_t i = 0; i < mlirBlockGetNumArguments(block); ++i)
    if (qo_is_quantized(qo_type(qo_argument(block, i)))) dequantize_uses(b, qo_argument(block, i));
  MlirOperation end = qo_last_op(block);
  qo_insert_before(b, end);
  if (qo_is_quantized(result)) qo_set_operand(b, end, 0, requantize(b, qo_operand(end, 0), result));
}

void qo_quantize_body(qo_builder *b, MlirOperation function, qo_signature signature) {
  qo_position position = qo_position_get(b);
  qo_layer body = qo_layer_in(function);
  MlirBlock block = qo_block(function, 0);
  for (int64_t i = 0; i < signature.operands.count; ++i)
    set_elements(b, qo_argument(block, i), qo_type(signature.operands.at[i]));
  if (!qo_in_dialect(body.main, "stablehlo"))
    convert_around(b, block, signature.results.at[0]);
  else if (has_scaled_rows(b->arena, &body, qo_operand_type(body.main, 0)))
    gather_scaled_rows(b, body.main, signature.results.at[0]);
  else if (qo_is_quantized(signature.results.at[0]))
    quantize_fully(b, &body, qo_last_op(block), signature.results.at[0]);
  else if (body.role == QO_ROLE_LOOKUP || sums_integers(&body, signature))
    dequantize_after(b, &body);
  else if (has_dynamic_input(b, &body))
    quantize_input_dynamically(b, &body);
  qo_func_update_type(b, function);
  qo_position_set(b, position);
}
