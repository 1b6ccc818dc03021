// Rewrites StableHLO ops with weights into the forms that lifting finds.
#include "dialects/stablehlo/attrs.h"
#include "lib/tensor/equation.h"
#include "lib/tensor/shapes.h"
#include "passes/quantize/hoisting.h"
#include "passes/quantize/weight_sources.h"
#include "passes/stablehlo/prepare_lifting.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

static bool holds_only_floats(MlirOperation op) {
  return qo_is_float(qo_operand_type(op, 0)) && qo_is_float(qo_operand_type(op, 1)) &&
         qo_is_float(qo_result_type(op, 0)) && qo_has_rank(qo_operand_type(op, 0)) &&
         qo_has_rank(qo_operand_type(op, 1)) && qo_has_rank(qo_result_type(op, 0));
}

static bool replace(qo_builder *b, MlirOperation op, MlirValue value) {
  return qo_replace_converting(b, op, QO_VALUES(value));
}

//===--- Other spellings ----------------------------------------------------------------------===//

// einsum(x, y) -> transpose(dot_general(x, y))
static bool einsum_to_dot_general(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), y = qo_operand(op, 1);
  qo_dims shapes[] = {qo_value_shape(x), qo_value_shape(y)};
  qo_equation einsum;
  qo_error error;
  if (!holds_only_floats(op)) return false;
  if (!qo_equation_parse(qo_attr_string(op, "einsum_config"), 2, shapes, &einsum, &error))
    return qo_decline(b, "%s", error.message);
  qo_contraction pairs;
  qo_dims labels =
      qo_equation_contraction(einsum.operands[0], einsum.operands[1], einsum.result, &pairs);
  qo_dims left = qo_dims_pick(shapes[0], qo_dims_concat(pairs.lhs_batching, pairs.lhs_contracting));
  qo_dims right =
      qo_dims_pick(shapes[1], qo_dims_concat(pairs.rhs_batching, pairs.rhs_contracting));
  if (qo_equation_has_diagonal(&einsum) || labels.count != einsum.result.count ||
      !qo_dims_equal(left, right))
    return qo_decline(b, "it broadcasts, takes a diagonal or sums within one operand");
  qo_dims shape = qo_dims_pick(einsum.result_shape, qo_equation_positions(einsum.result, labels));
  MlirValue product = qo_emit_dot(b, x, y, &pairs, qo_with_shape(qo_result_type(op, 0), shape));
  return replace(b, op,
                 qo_emit_transpose(b, product, qo_equation_positions(labels, einsum.result)));
}

// torch_index_select(table, ids) -> gather(table, ids)
static bool index_select_to_gather(qo_builder *b, MlirOperation op) {
  MlirValue table = qo_operand(op, 0), ids = qo_operand(op, 1);
  int64_t axis = qo_attr_int(op, "dim");
  if (!qo_is_constant_op(qo_def(table)) || !qo_is_float(qo_type(table)) ||
      !qo_has_rank(qo_type(ids)) || qo_attr_int(op, "batch_dims") != 0 || axis < 0)
    return false;
  return replace(b, op, qo_emit_take(b, table, ids, axis, 0));
}

// One column of a table of paddings, with zeros for the batch and the features, in the input's
// order.
static MlirValue edges_of(qo_builder *b, MlirValue table, int64_t side, qo_dims layout) {
  MlirValue column =
      qo_emit_reshape(b, qo_emit_slice_axis(b, table, 1, side, 1), QO_DIMS(layout.count - 2));
  column = qo_emit_pad(b, column, (MlirValue){0}, QO_DIMS(1), QO_DIMS(1));
  return qo_emit_take(b, column, qo_emit_ints(b, qo_dims_invert_permutation(layout)), 0, 0);
}

// dynamic_conv(x, w, padding) -> convolution(dynamic_pad(x, padding), w)
static bool pad_before_convolution(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), table = qo_operand(op, 2);
  if (!holds_only_floats(op) || !qo_has_static_shape(qo_type(table))) return false;
  qo_convolution plan = qo_hlo_convolution_of(op);
  qo_dims pairs;
  if (qo_const_dims(table, &pairs)) {
    qo_window_set_padding(&plan.window, pairs);
  } else {
    qo_dims layout = plan.input_layout, zeros = qo_dims_filled(layout.count, 0), gaps = zeros;
    for (int64_t i = 0; i < plan.window.input_dilations.count; ++i)
      gaps.at[layout.at[i + 1]] = plan.window.input_dilations.at[i] - 1;
    plan.window.input_dilations = QO_NO_DIMS;
    x = qo_emit_dilate(b, x, (MlirValue){0}, zeros, zeros, gaps);
    qo_dims shape = qo_value_shape(x);
    for (int64_t i = 1; i < layout.count - 1; ++i) shape.at[layout.at[i]] = QO_DYNAMIC;
    MlirValue low = edges_of(b, table, 0, layout), high = edges_of(b, table, 1, layout);
    x = qo_emit_dynamic_pad(b, x, qo_emit_scalar(b, qo_type(x), 0), low, high,
                            qo_with_shape(qo_type(x), shape));
  }
  return replace(b, op, qo_emit_convolution(b, x, qo_operand(op, 1), &plan, qo_result_type(op, 0)));
}

//===--- Products -----------------------------------------------------------------------------===//

static qo_dims own_axes_of_rhs(MlirOperation dot, qo_contraction pairs) {
  return qo_dims_complement(qo_dims_concat(pairs.rhs_batching, pairs.rhs_contracting),
                            qo_rank(qo_operand_type(dot, 1)));
}

// dot_general(w, x) -> transpose(dot_general(x, w))
static bool put_rhs_weights(qo_builder *b, MlirOperation dot) {
  if (!qo_has_weights_first(dot) || !holds_only_floats(dot)) return false;
  qo_contraction old = qo_hlo_contraction_of(dot);
  qo_contraction pairs = {old.rhs_batching, old.lhs_batching, old.rhs_contracting,
                          old.lhs_contracting};
  MlirType type = qo_result_type(dot, 0);
  int64_t batch = old.lhs_batching.count, rank = qo_rank(type);
  int64_t middle = rank - own_axes_of_rhs(dot, old).count;
  qo_dims order = qo_dims_concat(qo_dims_range(0, batch), qo_dims_range(middle, rank));
  order = qo_dims_concat(order, qo_dims_range(batch, middle));
  MlirValue y = qo_emit_dot(b, qo_operand(dot, 1), qo_operand(dot, 0), &pairs,
                            qo_with_shape(type, qo_dims_pick(qo_shape(type), order)));
  return replace(b, dot, qo_emit_transpose(b, y, qo_dims_invert_permutation(order)));
}

// dot_general(x, w : DxHxK) -> reshape(dot_general(x, w : Dx(H*K))), since scales have one axis
static bool merge_channel_axes(qo_builder *b, MlirOperation dot) {
  MlirValue w = qo_operand(dot, 1);
  qo_contraction pairs = qo_hlo_contraction_of(dot);
  if (QO_IS_NULL(qo_constant(w)) || !holds_only_floats(dot)) return false;
  qo_dims own = own_axes_of_rhs(dot, pairs), shape = qo_value_shape(w);
  if (own.count < 2) return false;
  qo_dims paired = qo_dims_concat(pairs.rhs_batching, pairs.rhs_contracting);
  qo_dims channels = QO_DIMS(qo_dims_product(qo_dims_pick(shape, own)));
  w = qo_emit_transpose(b, w, qo_dims_concat(paired, own));
  w = qo_emit_reshape(b, w, qo_dims_concat(qo_dims_pick(shape, paired), channels));
  pairs.rhs_batching = qo_dims_range(0, pairs.rhs_batching.count);
  pairs.rhs_contracting = qo_dims_range(pairs.rhs_batching.count, paired.count);
  MlirType type = qo_result_type(dot, 0);
  qo_dims rows = qo_dims_slice(qo_shape(type), 0, qo_rank(type) - own.count);
  MlirValue y = qo_emit_dot(b, qo_operand(dot, 0), w, &pairs,
                            qo_with_shape(type, qo_dims_concat(rows, channels)));
  return replace(b, dot, qo_emit_reshape(b, y, qo_dims_concat(rows, qo_dims_pick(shape, own))));
}

static bool flip_weights(qo_builder *b, MlirOperation dot) {
  if (!qo_is(dot, "stablehlo.dot_general")) return false;
  qo_contraction pairs = qo_hlo_contraction_of(dot);
  pairs.rhs_batching = qo_dims_pick(QO_DIMS(1, 0), pairs.rhs_batching);
  pairs.rhs_contracting = qo_dims_pick(QO_DIMS(1, 0), pairs.rhs_contracting);
  if (pairs.rhs_contracting.count == 0) return false;
  qo_set_attr(b, dot, "dot_dimension_numbers", qo_hlo_dot_attr(b->context, &pairs));
  return true;
}

// dot_general(x, transpose(stack[i])) -> dot_general(x, stack[i])
static bool absorb_transposed_slice(qo_builder *b, MlirOperation dot) {
  MlirOperation transpose = qo_match(qo_operand(dot, 1), "stablehlo.transpose");
  MlirValue slice = qo_operand(transpose, 0);
  if (QO_IS_NULL(qo_stack_of(slice)) ||
      !qo_dims_equal(qo_attr_dims(transpose, "permutation"), QO_DIMS(1, 0)) ||
      !flip_weights(b, dot))
    return false;
  qo_set_operand(b, dot, 1, slice);
  return true;
}

//===--- Ops that move elements ---------------------------------------------------------------===//

static bool read_move(MlirOperation op, qo_move *out_move) {
  *out_move = (qo_move){QO_IS_ANY(op, "stablehlo.reshape", "stablehlo.dynamic_reshape")};
  if (!qo_is(op, "stablehlo.transpose")) return out_move->is_reshape;
  out_move->sources = qo_attr_dims(op, "permutation");
  return true;
}

// maximum(reshape(layer) + bias, 0) -> reshape(maximum(layer + bias, 0)), a step at a time
static bool hoist_to_stablehlo_layer(qo_builder *b, MlirOperation op) {
  return qo_in_dialect(op, "stablehlo") && qo_hoist_to_layer(b, op, read_move);
}

static const qo_pattern *const layer_patterns[] = {
    QO_PATTERN(einsum_to_dot_general, "stablehlo.einsum"),
    QO_PATTERN(index_select_to_gather, "stablehlo.torch_index_select"),
    QO_PATTERN(pad_before_convolution, "stablehlo.dynamic_conv"),
    QO_PATTERN(put_rhs_weights, "stablehlo.dot_general"),
    QO_PATTERN(merge_channel_axes, "stablehlo.dot_general"),
    QO_PATTERN(absorb_transposed_slice, "stablehlo.dot_general"),
    QO_PATTERN_FOR_ANY_OP(hoist_to_stablehlo_layer),
    NULL,
};
static const qo_pattern_set patterns[] = {qo_hlo_constant_subgraph_patterns, layer_patterns, NULL};

static bool run(qo_builder *b, MlirOperation func) {
  if (!qo_apply_patterns(b, func, patterns, QO_TOP_DOWN)) return false;
  qo_share_transposed_weights(b, func, flip_weights);
  return true;
}

const qo_pass_def qo_stablehlo_normalize_layers_pass = {
    .name = "stablehlo-normalize-layers",
    .summary = "Rewrite StableHLO ops with weights into the forms that are lifted",
    .description =
        "Run `-stablehlo-prepare-lifting` before it and after it.\n\n"
        "- `einsum`, `dynamic_conv` and `torch_index_select` become `dot_general`, `convolution` "
        "and `gather`.\n"
        "- A `dot_general` gets its weights second, with all output channels on one axis.\n"
        "- A bias, a multiplier or an activation moves to its layer, past reshapes and "
        "transposes.\n"
        "- Layers whose matrices are each other's transposes share one.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = patterns,
    .run = run,
};
