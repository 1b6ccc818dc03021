// A plugin whose pass applies one of many wrong rewrites, among some that are right.
#include "planted.h"

#include "quant-opt/driver.h"

bool planted_replace(qo_builder *b, MlirOperation op, MlirValue value) {
  qo_replace(b, op, value);
  return true;
}

bool planted_rename(qo_builder *b, MlirOperation op, const char *name) {
  return planted_replace(b, op,
                         qo_build(b, name, qo_result_type(op, 0), qo_operands(b->arena, op),
                                  qo_op_attrs(b->arena, op)));
}

static bool swap_operands(qo_builder *b, MlirOperation op, int64_t first, int64_t second) {
  MlirValue value = qo_operand(op, first);
  qo_set_operand(b, op, first, qo_operand(op, second));
  qo_set_operand(b, op, second, value);
  return true;
}

// Declines NULL, so it can take what was computed from an operand that may be no constant.
static bool set_weights(qo_builder *b, MlirOperation op, qo_tensor *weights) {
  if (!weights) return false;
  const char *name = qo_in_dialect(op, "tf") ? "tf.Const" : "stablehlo.constant";
  qo_set_operand(b, op, 1, qo_build_constant(b, name, qo_tensor_attr(b->context, weights)));
  return true;
}

static qo_tensor *weights_of(qo_builder *b, MlirOperation op) {
  return qo_const_tensor(b, qo_operand(op, 1));
}

static bool has_window(MlirOperation conv) { return qo_dim(qo_operand_type(conv, 1), 0) == 3; }

// matmul(x, w) * c -> matmul(x, w * c), with c along `axis` of w
static bool scale_weights(qo_builder *b, MlirOperation mul, int64_t axis, bool in_place) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirOperation product = qo_match(qo_operand(mul, 0), "tf.MatMul");
  if (!qo_has_one_use(qo_result(product, 0))) return false;
  qo_tensor *scaled =
      qo_multiply(ws, weights_of(b, product), qo_along_axis(ws, weights_of(b, mul), axis, 2));
  if (!scaled) return false;
  qo_insert_before(b, product);
  if (in_place)
    qo_set_attr(b, qo_def(qo_operand(product, 1)), "value", qo_tensor_attr(b->context, scaled));
  else
    set_weights(b, product, scaled);
  return planted_replace(b, mul, qo_result(product, 0));
}

bool planted_lower_fake_quant(qo_builder *b, MlirOperation op, int64_t zero_point_error) {
  double min = qo_attr_float(op, "min"), scale = (qo_attr_float(op, "max") - min) / 255;
  int64_t zero_point = (int64_t)(0.5 - min / scale) - 128 + zero_point_error;
  MlirType type = qo_result_type(op, 0);
  qo_quantization q = qo_signed_storage(8, false);
  q.scales = &scale;
  q.zero_points = &zero_point;
  MlirType element = qo_quantized_type(type, q);
  MlirValue stored = qo_build(b, "quantfork.qcast", qo_with_element_type(type, element),
                              QO_VALUES(qo_operand(op, 0)), QO_NO_ATTRS);
  return planted_replace(b, op,
                         qo_build(b, "quantfork.dcast", type, QO_VALUES(stored), QO_NO_ATTRS));
}

//===--- Right --------------------------------------------------------------------------------===//

static bool commute(qo_builder *b, MlirOperation op) { return swap_operands(b, op, 0, 1); }

static bool rebuild(qo_builder *b, MlirOperation op) { return planted_rename(b, op, qo_name(op)); }

static bool scale_columns(qo_builder *b, MlirOperation mul) {
  return scale_weights(b, mul, 1, false);
}

static bool fake_quant_to_casts(qo_builder *b, MlirOperation op) {
  return planted_lower_fake_quant(b, op, 0);
}

static const qo_pattern *const right[] = {
    QO_PATTERN(commute, "tf.AddV2", "stablehlo.add", "stablehlo.multiply"),
    QO_PATTERN(rebuild, "tf.Relu", "tf.Relu6", "tf.Tanh"),
    QO_PATTERN(scale_columns, "tf.Mul"),
    QO_PATTERN(fake_quant_to_casts, "tf.FakeQuantWithMinMaxArgs"),
    NULL,
};

//===--- Wrong --------------------------------------------------------------------------------===//

static bool drop_bias(qo_builder *b, MlirOperation op) {
  return planted_replace(b, op, qo_operand(op, 0));
}

static bool drop_residual(qo_builder *b, MlirOperation op) {
  return planted_replace(b, op, qo_operand(op, 1));
}

static bool forget_upper_bound(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.Relu");
}

static bool pool_by_maximum(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.MaxPool");
}

static bool transpose_window(qo_builder *b, MlirOperation conv) {
  return has_window(conv) && set_weights(b, conv,
                                         qo_transpose(qo_builder_workspace(b), weights_of(b, conv),
                                                      QO_DIMS(1, 0, 2, 3)));
}

static bool pad_on_one_side(qo_builder *b, MlirOperation conv) {
  if (!has_window(conv)) return false;
  qo_set_attrs(b, conv,
               QO_ATTRS({"padding", qo_string_attr(b->context, "EXPLICIT")},
                        {"explicit_paddings",
                         qo_int_list_attr(b->context, QO_DIMS(0, 0, 0, 2, 0, 2, 0, 0))}));
  return true;
}

static bool assume_default_epsilon(qo_builder *b, MlirOperation norm) {
  qo_set_attr(b, norm, "epsilon", qo_f32_attr(b->context, 1e-4));
  return true;
}

static bool swap_offset_and_mean(qo_builder *b, MlirOperation norm) {
  return swap_operands(b, norm, 2, 3);
}

static bool flatten_channels_first(qo_builder *b, MlirOperation reshape) {
  MlirValue x = qo_operand(reshape, 0);
  qo_dims order = QO_DIMS(0, 3, 1, 2);
  MlirValue axes = qo_build_constant(b, "tf.Const", qo_int_vector_attr(b->context, 32, order));
  MlirType type = qo_with_shape(qo_type(x), qo_dims_pick(qo_shape(qo_type(x)), order));
  qo_set_operand(b, reshape, 0, qo_build(b, "tf.Transpose", type, QO_VALUES(x, axes), QO_NO_ATTRS));
  return true;
}

static bool round_weights_to_f16(qo_builder *b, MlirOperation product) {
  qo_workspace *ws = qo_builder_workspace(b);
  return set_weights(b, product,
                     qo_convert(ws, qo_convert(ws, weights_of(b, product), QO_F16), QO_F32));
}

static bool commute_subtraction(qo_builder *b, MlirOperation op) { return commute(b, op); }

static bool forget_reciprocal(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "stablehlo.sqrt");
}

static bool flip_window(qo_builder *b, MlirOperation conv) {
  return has_window(conv) &&
         set_weights(b, conv,
                     qo_reverse(qo_builder_workspace(b), weights_of(b, conv), QO_DIMS(0, 1)));
}

static bool clamp_from_below(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "stablehlo.maximum");
}

static bool pool_by_sum(qo_builder *b, MlirOperation op) {
  return qo_is(qo_parent(op), "stablehlo.reduce_window") && planted_rename(b, op, "stablehlo.add");
}

static bool scale_rows(qo_builder *b, MlirOperation mul) { return scale_weights(b, mul, 0, false); }

static bool scale_shared_weights(qo_builder *b, MlirOperation mul) {
  return scale_weights(b, mul, 1, true);
}

static bool shift_zero_point(qo_builder *b, MlirOperation op) {
  return planted_lower_fake_quant(b, op, 1);
}

static bool narrow_the_range(qo_builder *b, MlirOperation op) {
  qo_set_attr(b, op, "narrow_range", qo_bool_attr(b->context, true));
  return true;
}

static bool round_down(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.Floor");
}

// Ties go the other way than in the op.
static bool round_constant_away(qo_builder *b, MlirOperation op) {
  qo_tensor *rounded =
      qo_unary(qo_builder_workspace(b), QO_ROUND_AWAY, qo_const_tensor(b, qo_operand(op, 0)));
  return rounded &&
         planted_replace(b, op,
                         qo_build_constant(b, "tf.Const", qo_tensor_attr(b->context, rounded)));
}

static const qo_pattern *const wrong[] = {
    QO_PATTERN(drop_bias, "tf.BiasAdd"),
    QO_PATTERN(drop_residual, "tf.AddV2"),
    QO_PATTERN(forget_upper_bound, "tf.Relu6"),
    QO_PATTERN(pool_by_maximum, "tf.AvgPool"),
    QO_PATTERN(transpose_window, "tf.DepthwiseConv2dNative"),
    QO_PATTERN(pad_on_one_side, "tf.Conv2D"),
    QO_PATTERN(assume_default_epsilon, "tf.FusedBatchNormV3"),
    QO_PATTERN(swap_offset_and_mean, "tf.FusedBatchNormV3"),
    QO_PATTERN(flatten_channels_first, "tf.Reshape"),
    QO_PATTERN(round_weights_to_f16, "tf.MatMul"),
    QO_PATTERN(commute_subtraction, "stablehlo.subtract"),
    QO_PATTERN(forget_reciprocal, "stablehlo.rsqrt"),
    QO_PATTERN(flip_window, "stablehlo.convolution"),
    QO_PATTERN(clamp_from_below, "stablehlo.minimum"),
    QO_PATTERN(pool_by_sum, "stablehlo.maximum"),
    QO_PATTERN(scale_rows, "tf.Mul"),
    QO_PATTERN(scale_shared_weights, "tf.Mul"),
    QO_PATTERN(shift_zero_point, "tf.FakeQuantWithMinMaxArgs"),
    QO_PATTERN(narrow_the_range, "tf.FakeQuantWithMinMaxArgs"),
    QO_PATTERN(round_constant_away, "tf.Round"),
    QO_PATTERN(round_down, "tf.Round"),
    NULL,
};

const qo_pattern *planted_choice(qo_builder *b, qo_pattern_set set) {
  while (*set && !qo_option_is(b->options, "wrong", (*set)->name)) ++set;
  return *set;
}

static bool plant(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, QO_PATTERN_SETS(QO_PATTERNS(planted_choice(b, wrong)), right),
                           QO_ONE_WALK);
}

static const qo_pass_def pass = {
    .name = "plant",
    .summary = "Apply a wrong rewrite among right ones",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = PLANTED_OPTIONS,
    .patterns = QO_PATTERN_SETS(right, wrong),
    .run = plant,
};

//===--- Faults for MLIR's own passes to come upon --------------------------------------------===//

static bool evaluate_twice(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_add(e->ws, qo_input(e, 0), qo_input(e, 0)));
}

static bool fold_to_operand(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                            qo_folded *out_results) {
  out_results[0].value = qo_operand(op, 0);
  return true;
}

static bool twice_to_square(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.Square");
}

static const qo_value_def one_tensor[] = {{"x", &qo_float_tensor}, {0}};

static const qo_op_def ops[] = {
    {"planted.misfolded", QO_PURE, one_tensor, one_tensor, .evaluate = evaluate_twice,
     .fold = fold_to_operand},
    {"planted.misrewritten", QO_PURE, one_tensor, one_tensor, .evaluate = evaluate_twice,
     .canonicalize = QO_PATTERNS(QO_PATTERN(twice_to_square, "planted.misrewritten"))},
    {"planted.restless", QO_PURE, one_tensor, one_tensor, .evaluate = evaluate_twice,
     .canonicalize = QO_PATTERNS(QO_PATTERN(rebuild, "planted.restless"))},
    {0},
};

static const qo_dialect_def dialect = {
    .name = "planted", .op_tables = QO_OP_TABLES(ops), .dependencies = QO_NAMES("tf")};

void qo_plugin_register(void) {
  qo_register_dialect(&dialect);
  qo_register_pass(&pass);
  qo_register_pass(&planted_edge_pass);
  qo_register_pass(&planted_guard_pass);
  qo_register_pass(&planted_fault_pass);
}
