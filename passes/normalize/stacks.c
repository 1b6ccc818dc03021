// Weights that a loop picks from a stack: -quant-balance-stacks and -quant-quantize-stacks.
#include "dialects/quantfork/casts.h"
#include "dialects/tf/emit.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/weight_sources.h"
#include "passes/quantize/weighted_op.h"
#include "passes/spelling/method.h"
#include "quant-opt/emit.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

//===--- Balancing ----------------------------------------------------------------------------===//

// The op that picks whole weights along the first axes of a stack, for `layer` alone. Else null.
static MlirOperation match_pick(const qo_weighted_op *layer, MlirValue stack) {
  MlirValue weights = qo_operand(layer->op, layer->weights), picked = weights;
  while (qo_has_one_use(picked) &&
         QO_IS_ANY(qo_def(picked), "stablehlo.reshape", "tf.Reshape", "tf.Squeeze"))
    picked = qo_operand(qo_def(picked), 0);
  MlirOperation pick = qo_def(picked);
  qo_dims all = qo_value_shape(stack), one = qo_value_shape(weights);
  int64_t leading = all.count - one.count;
  if (!qo_has_one_use(picked) || !QO_SAME(qo_only_user(stack), pick) || leading < 1 ||
      !qo_dims_equal(qo_dims_slice(all, leading, all.count), one))
    return (MlirOperation){0};
  bool is_whole =
      qo_is(pick, "stablehlo.dynamic_slice")
          ? qo_dims_equal(qo_value_shape(picked), qo_dims_concat(qo_dims_filled(leading, 1), one))
          : qo_is(pick, "tf.StridedSlice") &&
                qo_element_count(qo_operand_type(pick, 1)) == leading &&
                qo_attr_int(pick, "ellipsis_mask") == 0 && qo_attr_int(pick, "new_axis_mask") == 0;
  return is_whole ? pick : (MlirOperation){0};
}

// y * sizes[i], where `sizes` has the shape of the stack, but with 1 where a channel's weights lie.
static MlirValue scale_result(qo_builder *b, const qo_weighted_op *layer, MlirOperation pick,
                              MlirValue y, qo_tensor *sizes) {
  bool is_tf = qo_in_dialect(pick, "tf");
  qo_values operands = qo_operands(b->arena, pick);
  MlirValue table = is_tf ? qo_tf_const_tensor(b, sizes) : qo_emit_tensor(b, sizes);
  operands =
      qo_values_concat(b->arena, QO_VALUES(table), qo_values_slice(operands, 1, operands.count));
  qo_dims shape = qo_shape(qo_result_type(pick, 0));
  for (int64_t i = 1; i <= layer->axes.in_result.count; ++i)
    shape.at[shape.count - i] = sizes->shape.at[sizes->shape.count - i];
  MlirOperation row = qo_rebuild(b, pick, QO_TYPES(qo_with_shape(qo_type(table), shape)), operands);
  MlirValue factors = qo_result(row, 0);
  if (!is_tf) {
    qo_set_attr(b, row, "slice_sizes", qo_dims_attr(b->context, shape));
    factors = qo_emit_reshape(b, factors, QO_DIMS(layer->channels));
    factors = qo_emit_spread(b, factors, QO_DIMS(layer->channel_axis), y);
    return qo_build(b, "stablehlo.multiply", qo_type(y), QO_VALUES(y, factors), QO_NO_ATTRS);
  }
  shape = qo_dims_filled(layer->axes.result_rank - layer->channel_axis, 1);
  shape.at[0] = layer->channels;
  factors = qo_build(b, "tf.Reshape", qo_with_shape(qo_type(table), shape),
                     QO_VALUES(factors, qo_tf_const_vector(b, 32, shape)), QO_NO_ATTRS);
  return qo_build(b, "tf.Mul", qo_type(y), QO_VALUES(y, factors), QO_NO_ATTRS);
}

// layer(x, stack[i]) -> layer(x, (stack / sizes)[i]) * sizes[i]
static bool balance_stack(qo_builder *b, MlirOperation op) {
  qo_weighted_op layer;
  if (!qo_weighted_op_of(op, &layer)) return false;
  MlirValue stack = qo_stack_of(qo_operand(op, layer.weights));
  if (QO_IS_NULL(stack) ||
      !QO_SAME(qo_element_type(qo_type(stack)), qo_element_type(qo_result_type(op, 0))))
    return false;
  MlirOperation pick = match_pick(&layer, stack);
  if (QO_IS_NULL(pick) || layer.channels == QO_DYNAMIC)
    return qo_decline(b, "its weights are not one whole entry of a stack of its own");
  qo_range range;
  if (!qo_range_of_constant(b, stack, &range))
    return qo_decline(b, "the stack is unreadable or not finite");

  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *all = qo_const_tensor(b, stack);
  int64_t rank = layer.axes.in_result.count;
  qo_dims within = qo_dims_pick(qo_dims_range(all->shape.count - rank, all->shape.count),
                                qo_dims_complement(layer.weight_axes, rank));
  qo_tensor *sizes = qo_reduce_keeping_axes(ws, QO_MAXIMUM, qo_unary(ws, QO_ABS, all), within);
  qo_tensor *is_zero = qo_compare(ws, QO_EQ, sizes, qo_scalar_like(ws, all, 0));
  sizes = qo_compute(ws, qo_select(ws, is_zero, qo_scalar_like(ws, all, 1), sizes));
  all = qo_compute(ws, qo_divide(ws, all, sizes));
  if (!all) return qo_decline(b, "the stack is too large");

  qo_set_constant_operand(b, pick, 0, all);
  qo_insert_before(b, op);
  return qo_replace(b, op,
                    scale_result(b, &layer, pick, qo_result(qo_clone(b, op, NULL), 0), sizes));
}

static const qo_pattern_set patterns[] = {QO_PATTERNS(QO_PATTERN_FOR_ANY_OP(balance_stack)), NULL};

static bool run_balancing(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, patterns, QO_ONE_WALK);
}

const qo_pass_def qo_balance_stacks_pass = {
    .name = "quant-balance-stacks",
    .summary = "Give all channels in a stack of weights one size",
    .description =
        "For a layer whose weights are `stack[i]`, as in a loop over layers. Each channel of each "
        "entry is divided by its largest weight, and the layer's result is multiplied by that. "
        "One scale for the stack is then as good as one for each channel.",
    .anchor = QO_FUNC,
    .promise = QO_KEEPS_RESULTS,
    .patterns = patterns,
    .run = run_balancing,
};

//===--- Quantizing ---------------------------------------------------------------------------===//

// The ops from `stack` to `weights` once more, on the elements of `stored`.
static MlirValue pick_again(qo_builder *b, MlirValue weights, MlirValue stack, MlirValue stored) {
  if (QO_SAME(weights, stack)) return stored;
  MlirOperation op = qo_def(weights);
  qo_mapping mapping = {0};
  qo_mapping_set(b, &mapping, qo_operand(op, 0), pick_again(b, qo_operand(op, 0), stack, stored));
  MlirValue picked = qo_result(qo_clone(b, op, &mapping), 0);
  qo_set_type(b, picked, qo_with_element_type(qo_type(picked), qo_element_type(qo_type(stored))));
  return picked;
}

static bool is_wanted(qo_builder *b, MlirOperation call) {
  if (qo_is_call_of_kind(call, QO_TF_CALL)) return true;
  Qo__Method__MethodCase method = qo_layer_method(b, call)->method_case;
  return method == QO__METHOD__METHOD_STATIC_RANGE_PTQ ||
         method == QO__METHOD__METHOD_WEIGHT_ONLY_PTQ;
}

// layer(x, stack[i]) -> layer(x, dcast((stack : i8)[i]))
static void quantize_stack(qo_builder *b, const qo_layer *layer) {
  MlirValue given = qo_operand(layer->site, layer->weights), weights = given;
  weights = qo_skip_stats(weights);
  MlirValue stack = qo_stack_of(weights);
  if (QO_IS_NULL(stack) || layer->role != QO_ROLE_WEIGHTED || !is_wanted(b, layer->site)) return;
  MlirType type = qo_type_for_weights(b, stack, 8, QO_PER_TENSOR);
  MlirAttribute integers =
      QO_IS_NULL(type) ? (MlirAttribute){0} : qo_quantize_constant(b, stack, type);
  if (QO_IS_NULL(integers)) return;

  // TF's ops take no quantized types.
  bool is_tf = qo_in_dialect(qo_def(weights), "tf");
  qo_insert_before(b, qo_def(stack));
  MlirValue stored = is_tf ? qo_tf_const(b, integers)
                           : qo_emit(b, "constant", qo_with_element_type(qo_type(stack), type),
                                     QO_NO_VALUES, QO_ATTRS({"value", integers}));
  qo_insert_before(b, layer->site);
  stored = pick_again(b, weights, stack, stored);
  if (is_tf) stored = qo_build_scast(b, stored, qo_with_element_type(qo_type(stored), type));
  qo_set_operand(b, layer->site, layer->weights, qo_build_dcast(b, stored));
  qo_erase_if_dead(b, qo_def(given));
}

static bool run_quantizing(qo_builder *b, MlirOperation module) {
  qo_layers layers = qo_quantized_layers(b, module);
  for (int64_t i = 0; i < layers.count; ++i) quantize_stack(b, &layers.at[i]);
  return true;
}

const qo_pass_def qo_quantize_stacks_pass = {
    .name = "quant-quantize-stacks",
    .summary = "Store in 8 bits the constants that lifted layers pick their weights from",
    .description = "A stack gets one symmetric scale, and the ops that pick from it move integers. "
                   "Run it right before the layers are quantized.",
    .anchor = QO_MODULE,
    .promise = QO_LOSSY,
    .run = run_quantizing,
};
