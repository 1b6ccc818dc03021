// Brings a raw StableHLO export into the form in which lifting finds whole layers.
#include "passes/stablehlo/prepare_lifting.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"
#include "lib/ir/inline.h"
#include "lib/tensor/batch_norm.h"
#include "passes/quantize/fold_multiplier.h"
#include "quant-opt/emit.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

//===--- Broadcast constants, with static or dynamic shapes -----------------------------------===//

// `value` without the one broadcast that it may be.
static MlirValue source_of(MlirValue value) {
  MlirOperation op = qo_def(value);
  bool is_broadcast =
      QO_IS_ANY(op, "stablehlo.broadcast_in_dim", "stablehlo.dynamic_broadcast_in_dim");
  return is_broadcast ? qo_operand(op, 0) : value;
}

// Whether `value` is a constant behind broadcasts. Without `extended`, only the last of those may
// be dynamic, and only along the last axes.
static bool is_constant(qo_builder *b, MlirValue value) {
  if (!qo_is_broadcast_constant(value)) return false;
  if (qo_option_bool(b->options, "extended")) return true;
  MlirOperation last = qo_match(value, "stablehlo.dynamic_broadcast_in_dim");
  if (!QO_IS_NULL(last)) {
    qo_dims axes = qo_attr_dims(last, "broadcast_dimensions");
    int64_t rank = qo_value_rank(value);
    if (!qo_dims_equal(axes, qo_dims_range(rank - axes.count, rank))) return false;
    value = qo_operand(last, 0);
  }
  while (qo_is(qo_def(value), "stablehlo.broadcast_in_dim")) value = qo_operand(qo_def(value), 0);
  return qo_is_constant_op(qo_def(value));
}

// Whether one op reads the elements of `value`. Without `extended`, a get_dimension_size does too.
static bool has_one_reader(qo_builder *b, MlirValue value) {
  return qo_reader_count(value) <= 1 && (qo_option_bool(b->options, "extended") ||
                                         !qo_has_user(value, "stablehlo.get_dimension_size"));
}

// Whether lifting sees that the constant `value` has the shape of `x`.
static bool follows_shape(MlirValue value, MlirValue x) {
  MlirOperation op = qo_match(value, "stablehlo.dynamic_broadcast_in_dim");
  return QO_IS_NULL(op) || QO_SAME(qo_operand(qo_match(qo_operand(op, 1), "shape.shape_of"), 0), x);
}

// name(x, vector along `axis`)
static MlirValue build_per_channel(qo_builder *b, const char *name, MlirValue x, qo_tensor *vector,
                                   int64_t axis) {
  MlirValue c = qo_emit_spread(b, qo_emit_tensor(b, vector), QO_DIMS(axis), x);
  return qo_build(b, name, qo_type(x), QO_VALUES(x, c), QO_NO_ATTRS);
}

// Whether `op` computes floats of a known rank, of the very type of `x`.
static bool keeps_float_type(MlirOperation op, MlirValue x) {
  MlirType type = qo_result_type(op, 0);
  return qo_is_float(type) && qo_has_rank(type) && QO_SAME(type, qo_type(x));
}

//===--- Other spellings ----------------------------------------------------------------------===//

// c + x -> x + c
static bool move_broadcast_constant_right(qo_builder *b, MlirOperation op) {
  MlirValue c = qo_operand(op, 0), x = qo_operand(op, 1);
  if (!is_constant(b, c) || is_constant(b, x) || !keeps_float_type(op, x)) return false;
  qo_set_operands(b, op, QO_VALUES(x, c));
  return true;
}

// dot(x, w) -> dot_general(x, w)
static bool dot_to_dot_general(qo_builder *b, MlirOperation dot) {
  qo_error error;
  if (qo_rank(qo_operand_type(dot, 0)) < 1) return false;
  if (!qo_hlo_check_dot_general(dot, &error))
    return qo_decline(b, "a dot_general is stricter: %s", error.message);
  qo_contraction axes = qo_hlo_contraction_of(dot);
  return qo_replace_with(b, dot, "stablehlo.dot_general", qo_operands(b->arena, dot),
                         QO_ATTRS({"dot_dimension_numbers", qo_hlo_dot_attr(b->context, &axes)},
                                  {"precision_config", qo_attr(dot, "precision_config")}));
}

// batch_norm_inference(x, scale, offset, mean, variance) -> x * m + (offset - mean * m)
// with m = scale * rsqrt(variance + epsilon)
static bool expand_stablehlo_batch_norm(qo_builder *b, MlirOperation norm) {
  MlirValue x = qo_operand(norm, 0);
  if (!keeps_float_type(norm, x)) return false;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_batch_norm given = {qo_const_tensor(b, qo_operand(norm, 1)),
                         qo_const_tensor(b, qo_operand(norm, 2)),
                         qo_const_tensor(b, qo_operand(norm, 3)),
                         qo_const_tensor(b, qo_operand(norm, 4)), qo_attr_float(norm, "epsilon")};
  qo_tensor *m = qo_batch_norm_gain(ws, &given);
  qo_tensor *shift = qo_subtract(ws, given.offset, qo_multiply(ws, given.mean, m));
  if (!shift) return qo_decline(b, "its parameters are no readable constants");
  int64_t axis = qo_attr_int(norm, "feature_index");
  MlirValue scaled = build_per_channel(b, "stablehlo.multiply", x, m, axis);
  return qo_replace(b, norm, build_per_channel(b, "stablehlo.add", scaled, shift, axis));
}

//===--- Weights and biases -------------------------------------------------------------------===//

// A convolution or product, and the add of a constant that may follow it.
typedef struct {
  qo_weighted_op product;
  MlirValue unbiased;
  MlirOperation add;
} layer;

static bool match_layer(qo_builder *b, MlirValue value, layer *out_layer) {
  MlirOperation add = qo_match(value, "stablehlo.add");
  bool has_bias = !QO_IS_NULL(add) && is_constant(b, qo_operand(add, 1)) &&
                  keeps_float_type(add, qo_operand(add, 0));
  out_layer->add = has_bias ? add : (MlirOperation){0};
  out_layer->unbiased = has_bias ? qo_operand(add, 0) : value;
  return qo_weighted_op_of(qo_def(out_layer->unbiased), &out_layer->product) &&
         out_layer->product.channels != QO_DYNAMIC;
}

// (product + bias) + c -> product + (bias + c), and likewise for a difference
// Without a bias, c becomes one: a vector with a value for each channel.
static bool shift_to_bias(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), c = qo_operand(op, 1);
  layer l;
  if (!is_constant(b, c) || !keeps_float_type(op, x) || !match_layer(b, x, &l)) return false;
  bool is_add = qo_is(op, "stablehlo.add"), has_bias = !QO_IS_NULL(l.add);
  if (is_add && !has_bias && follows_shape(c, x) &&
      qo_element_count(qo_type(source_of(c))) == l.product.channels)
    return false;
  if (has_bias && !has_one_reader(b, x)) return qo_decline(b, "the first sum has other users");

  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *bias = qo_channel_vector(b, &l.product, op, 1);
  if (!is_add) bias = qo_unary(ws, QO_NEGATE, bias);
  if (has_bias) bias = qo_add(ws, qo_channel_vector(b, &l.product, l.add, 1), bias);
  if (!bias) return false;
  if (has_bias) b->loc = qo_fuse_locs(qo_loc(l.add), b->loc);
  qo_replace(b, op,
             build_per_channel(b, "stablehlo.add", l.unbiased, bias, l.product.channel_axis));
  qo_erase_if_dead(b, l.add);
  return true;
}

// (product(x, w) + bias) * m -> product(x, w * m) + bias * m, and likewise for a quotient
static bool scale_to_weights(qo_builder *b, MlirOperation op) {
  qo_scaled_layer match;
  MlirValue x = qo_operand(op, 0);
  if (!is_constant(b, qo_operand(op, 1)) || !keeps_float_type(op, x) ||
      !qo_match_scaled_layer(op, &match) ||
      (!QO_IS_NULL(match.shift) && !is_constant(b, qo_operand(match.shift, match.bias))))
    return false;
  if (!has_one_reader(b, x) || !has_one_reader(b, qo_result(match.layer.op, 0)))
    return qo_decline(b, "the unscaled result has other users");
  return qo_fold_multiplier(b, &match, false);
}

//===--- Activations --------------------------------------------------------------------------===//

static bool is_bound(MlirValue value, double number) {
  return qo_const_equals(source_of(value), number);
}

// minimum(maximum(x, 0), 6), maximum(minimum(x, 6), 0) -> clamp(0, x, 6)
static bool bounds_to_relu6(qo_builder *b, MlirOperation outer) {
  MlirOperation inner = qo_def(qo_operand(outer, 0));
  bool ends_in_minimum = qo_is(outer, "stablehlo.minimum");
  MlirOperation min = ends_in_minimum ? outer : inner, max = ends_in_minimum ? inner : outer;
  if (!qo_is(min, "stablehlo.minimum") || !is_bound(qo_operand(min, 1), 6)) return false;
  if (!qo_is(max, "stablehlo.maximum") || !is_bound(qo_operand(max, 1), 0)) return false;
  if (!keeps_float_type(outer, qo_operand(inner, 0))) return false;
  return qo_replace(b, outer, QO_FORMULA(b, "clamp(0, x, 6)", {"x", qo_operand(inner, 0)}));
}

// clamp(broadcast(0), x, broadcast(6)) -> clamp(0, x, 6)
static bool unbroadcast_relu6_bounds(qo_builder *b, MlirOperation clamp) {
  MlirValue low = qo_operand(clamp, 0), x = qo_operand(clamp, 1), high = qo_operand(clamp, 2);
  if (!is_bound(low, 0) || !is_bound(high, 6) || !keeps_float_type(clamp, x)) return false;
  if (qo_is_constant_op(qo_def(low)) && qo_is_constant_op(qo_def(high))) return false;
  return qo_replace(b, clamp, QO_FORMULA(b, "clamp(0, x, 6)", {"x", x}));
}

// maximum(x, broadcast(0)) -> maximum(x, 0), or with a broadcast to shape_of(x) if that is dynamic
static bool unbroadcast_relu_bound(qo_builder *b, MlirOperation max) {
  MlirValue x = qo_operand(max, 0), bound = qo_operand(max, 1);
  if (!is_bound(bound, 0) || !keeps_float_type(max, x)) return false;
  bool is_static = qo_has_static_shape(qo_type(x));
  if (is_static ? qo_is_constant_op(qo_def(bound)) : follows_shape(bound, x)) return false;
  qo_set_operand(b, max, 1,
                 is_static ? qo_emit_constant(b, qo_splat_attr(qo_type(x), 0))
                           : qo_emit_spread(b, qo_emit_scalar(b, qo_type(x), 0), QO_NO_DIMS, x));
  return true;
}

static const qo_pattern *const layer_patterns[] = {
    QO_PATTERN(move_broadcast_constant_right, "stablehlo.add", "stablehlo.multiply",
               "stablehlo.maximum", "stablehlo.minimum"),
    QO_PATTERN(dot_to_dot_general, "stablehlo.dot"),
    QO_PATTERN(expand_stablehlo_batch_norm, "stablehlo.batch_norm_inference"),
    QO_PATTERN(shift_to_bias, "stablehlo.add", "stablehlo.subtract"),
    QO_PATTERN(scale_to_weights, "stablehlo.multiply", "stablehlo.divide"),
    QO_PATTERN(bounds_to_relu6, "stablehlo.minimum", "stablehlo.maximum"),
    QO_PATTERN(unbroadcast_relu6_bounds, "stablehlo.clamp"),
    QO_PATTERN(unbroadcast_relu_bound, "stablehlo.maximum"),
    NULL,
};
static const qo_pattern_set patterns[] = {qo_hlo_constant_subgraph_patterns, layer_patterns, NULL};

static bool run(qo_builder *b, MlirOperation module) {
  qo_load_dialect(b->context, "shape");
  if (!qo_inline_calls(b, module, "func.call")) return false;
  // From the top, each op finds its operands folded already, however long their chain is.
  return qo_apply_patterns(b, module, patterns, QO_TOP_DOWN);
}

const qo_pass_def qo_stablehlo_prepare_lifting_pass = {
    .name = "stablehlo-prepare-lifting",
    .aliases = QO_NAMES("tf-stablehlo-prepare-lifting"),
    .summary = "Fold batch norms and constant arithmetic into the StableHLO layers before them",
    .description =
        "Makes a raw export, such as JAX's, lift into one layer for each convolution or "
        "product.\n\n"
        "- Inlines `func.call`s, and folds constant subgraphs without expanding broadcasts.\n"
        "- Turns `dot` into `dot_general`, and `batch_norm_inference` into a product and a sum.\n"
        "- Folds a constant that varies only over the output channels into the weights "
        "(`multiply`, `divide`) or the bias (`add`, `subtract`) of a `convolution`, or of a "
        "`dot_general` whose weights have one free axis.\n"
        "- Writes ReLU as `maximum(x, 0)` and ReLU6 as `clamp(0, x, 6)`.\n\n"
        "Saved statistics fit only the layers that the same options give.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"extended", QO_OPTION_BOOL, "false",
         "Fold constants behind any dynamic broadcasts, and into a layer whose sizes are read"}),
    .patterns = patterns,
    .run = run,
};
