// Rewrites TF ops with weights into the forms that every op set can quantize.

#include "dialects/tf/emit.h"
#include "dialects/tf/graph.h"
#include "passes/quantize/hoisting.h"
#include "passes/quantize/weight_sources.h"
#include "passes/tf/prepare_lifting.h"
#include "passes/tf/settings.h"
#include "quant-opt/description.h"
#include "quant-opt/pass.h"

#include <string.h>

//===--- Other spellings ----------------------------------------------------------------------===//

static bool multiplies_one_float_type(MlirOperation op) {
  MlirType element = qo_element_type(qo_result_type(op, 0));
  return qo_is_float(element) && QO_SAME(qo_element_type(qo_operand_type(op, 0)), element) &&
         QO_SAME(qo_element_type(qo_operand_type(op, 1)), element);
}

// BatchMatMul, BatchMatMulV3 -> BatchMatMulV2; SparseMatMul -> MatMul; XlaEinsum -> Einsum
static bool respell_product(qo_builder *b, MlirOperation op) {
  if (!multiplies_one_float_type(op)) return qo_decline(b, "its elements differ in type");
  qo_values factors = qo_operands(b->arena, op);
  if (qo_is(op, "tf.XlaEinsum"))
    return qo_replace_with(b, op, "tf.Einsum", factors,
                           QO_ATTRS({"equation", qo_attr(op, "equation")}));
  if (qo_is(op, "tf.SparseMatMul"))
    return qo_replace_with(b, op, "tf.MatMul", factors,
                           QO_ATTRS({"transpose_a", qo_attr(op, "transpose_a")},
                                    {"transpose_b", qo_attr(op, "transpose_b")}));
  return qo_replace_with(
      b, op, "tf.BatchMatMulV2", factors,
      QO_ATTRS({"adj_x", qo_attr(op, "adj_x")}, {"adj_y", qo_attr(op, "adj_y")}));
}

static bool is_float_constant(MlirValue value) {
  return qo_is_constant_op(qo_def(value)) && qo_is_float(qo_type(value));
}

// Gather(table, ids) -> GatherV2(table, ids, 0)
static bool respell_gather(qo_builder *b, MlirOperation op) {
  return is_float_constant(qo_operand(op, 0)) &&
         qo_replace_with(b, op, "tf.GatherV2",
                         QO_VALUES(qo_operand(op, 0), qo_operand(op, 1), qo_tf_i32(b, 0)),
                         QO_ATTRS({"batch_dims", qo_i64_attr(b->context, 0)}));
}

// GatherV2(stack, i, 0), TensorListGetItem(TensorListFromTensor(stack), i) -> stack[i]
// For the weights of a product, which are no rows of a table.
static bool slice_weights_from_stack(qo_builder *b, MlirOperation op) {
  MlirValue stack = qo_operand(op, 0), index = qo_operand(op, 1);
  if (qo_is(op, "tf.TensorListGetItem"))
    stack = qo_operand(qo_match(stack, "tf.TensorListFromTensor"), 0);
  else if (!qo_const_equals(qo_operand(op, 2), 0) || qo_attr_int(op, "batch_dims") != 0)
    return false;
  if (!is_float_constant(stack) || qo_value_rank(stack) < 3 || qo_value_rank(index) != 0 ||
      qo_role_of(qo_only_user(qo_result(op, 0))) != QO_ROLE_WEIGHTED)
    return false;
  MlirValue one = qo_tf_const_vector(b, qo_bit_width(qo_type(index)), QO_DIMS(1));
  MlirValue begin = qo_build(b, "tf.Reshape", qo_type(one), QO_VALUES(index, one), QO_NO_ATTRS);
  MlirValue end = qo_build_binary(b, "tf.AddV2", begin, one);
  qo_dims shape = qo_value_shape(stack);
  MlirValue slice = qo_build(b, "tf.StridedSlice",
                             qo_with_shape(qo_type(stack), qo_dims_slice(shape, 1, shape.count)),
                             QO_VALUES(stack, begin, end, one),
                             QO_ATTRS({"shrink_axis_mask", qo_i64_attr(b->context, 1)}));
  qo_write_defaults(b, qo_def(slice));
  return qo_replace(b, op, slice);
}

//===--- Products -----------------------------------------------------------------------------===//

static const char *flag_of(MlirOperation product, int64_t operand) {
  if (qo_is(product, "tf.MatMul")) return operand == 0 ? "transpose_a" : "transpose_b";
  return operand == 0 ? "adj_x" : "adj_y";
}

static MlirAttribute negated_flag(qo_builder *b, MlirOperation product, int64_t operand) {
  return qo_bool_attr(b->context, !qo_attr_bool(product, flag_of(product, operand)));
}

// w @ x -> Transpose(Transpose(x) @ Transpose(w)), with the inner two as flags
static bool put_weights_second(qo_builder *b, MlirOperation product) {
  MlirType type = qo_result_type(product, 0);
  int64_t rank = qo_rank(type);
  if (!qo_has_weights_first(product)) return false;
  if (rank < 2) return qo_decline(b, "its result has no rank");
  qo_dims order = qo_dims_swap_last_two(rank);
  MlirValue y =
      qo_build(b, qo_name(product), qo_with_shape(type, qo_dims_pick(qo_shape(type), order)),
               QO_VALUES(qo_operand(product, 1), qo_operand(product, 0)),
               QO_ATTRS({flag_of(product, 0), negated_flag(b, product, 1)},
                        {flag_of(product, 1), negated_flag(b, product, 0)}));
  return qo_replace(b, product, qo_tf_transpose(b, y, order));
}

// Einsum("a,b->c", w, x) -> Einsum("b,a->c", x, w)
static bool put_einsum_weights_second(qo_builder *b, MlirOperation einsum) {
  const char *equation = qo_attr_string(einsum, "equation");
  const char *comma = strchr(equation, ','), *arrow = strstr(equation, "->");
  if (!qo_has_weights_first(einsum) || !comma || !arrow || arrow < comma) return false;
  equation = qo_arena_printf(b->arena, "%.*s,%.*s%s", (int)(arrow - comma - 1), comma + 1,
                             (int)(comma - equation), equation, arrow);
  return qo_replace_with(b, einsum, "tf.Einsum",
                         QO_VALUES(qo_operand(einsum, 1), qo_operand(einsum, 0)),
                         QO_ATTRS({"equation", qo_string_attr(b->context, equation)}));
}

// As a matrix, weights have all their output channels on one axis.
static bool einsum_to_matrices(qo_builder *b, MlirOperation einsum) {
  if (qo_operand_count(einsum) != 2 || qo_has_weights_first(einsum)) return false;
  bool stays = qo_tf_settings_of(b->options).op_set == QO_OP_SET_XLA &&
               !strchr(qo_attr_string(einsum, "equation"), '.') &&
               !qo_is_stored_weights(qo_operand(einsum, 1));
  return !stays && qo_tf_einsum_to_batch_matmul(b, einsum);
}

// BatchMatMulV2(x, matrix) -> Reshape(MatMul(Reshape(x), matrix))
static bool merge_batch_into_rows(qo_builder *b, MlirOperation product) {
  MlirValue x = qo_operand(product, 0), w = qo_operand(product, 1);
  MlirType type = qo_result_type(product, 0);
  int64_t rank = qo_value_rank(x);
  if (!qo_is_uniform(qo_tf_settings_of(b->options)) || !qo_is_stored_weights(w)) return false;
  if (rank < 2 || qo_value_rank(w) != 2 || qo_element_count(qo_type(w)) < 1)
    return qo_decline(b, "its input has no rank, or its weights are not one matrix");
  if (qo_attr_bool(product, "adj_x")) x = qo_tf_transpose(b, x, qo_dims_swap_last_two(rank));
  bool is_adjoint = qo_attr_bool(product, "adj_y");
  int64_t inputs = qo_dim(qo_type(w), is_adjoint ? 1 : 0);
  int64_t outputs = qo_dim(qo_type(w), is_adjoint ? 0 : 1);
  int64_t count = qo_dims_product(qo_dims_slice(qo_value_shape(x), 0, rank - 1));
  MlirValue rows =
      qo_tf_with_vector(b, "tf.Reshape", x, 32, QO_DIMS(-1, inputs), QO_DIMS(count, inputs));
  MlirValue y = qo_build(b, "tf.MatMul", qo_with_shape(type, QO_DIMS(count, outputs)),
                         QO_VALUES(rows, w), QO_ATTRS({"transpose_b", qo_attr(product, "adj_y")}));
  qo_dims kept = qo_dims_insert(qo_dims_filled(rank - 1, 1), rank - 1, 0);
  qo_dims added = qo_dims_insert(qo_dims_filled(rank - 1, 0), rank - 1, outputs);
  MlirValue mask = qo_tf_const_vector(b, 32, kept);
  MlirValue sizes = qo_build_binary(b, "tf.Mul", qo_tf_shape_of(b, x, 32), mask);
  sizes = qo_build_binary(b, "tf.AddV2", sizes, qo_tf_const_vector(b, 32, added));
  return qo_replace_with(b, product, "tf.Reshape", QO_VALUES(y, sizes), QO_NO_ATTRS);
}

static bool flip_weights(qo_builder *b, MlirOperation product) {
  if (!QO_IS_ANY(product, "tf.MatMul", "tf.BatchMatMulV2")) return false;
  qo_set_attr(b, product, flag_of(product, 1), negated_flag(b, product, 1));
  return true;
}

//===--- Ops that move elements ---------------------------------------------------------------===//

static bool read_order(MlirOperation op, qo_dims *out_order) {
  return qo_is(op, "tf.Transpose") && qo_const_dims(qo_operand(op, 1), out_order) &&
         qo_dims_is_permutation(*out_order) && out_order->count == qo_rank(qo_result_type(op, 0));
}

static bool read_move(MlirOperation op, qo_move *out_move) {
  *out_move = (qo_move){QO_IS_ANY(op, "tf.Reshape", "tf.Squeeze", "tf.ExpandDims")};
  if (out_move->is_reshape || read_order(op, &out_move->sources) ||
      qo_tf_read_batch_to_space(op, out_move))
    return true;
  qo_dims from = qo_shape(qo_operand_type(op, 0)), to = qo_shape(qo_result_type(op, 0));
  if (!qo_is(op, "tf.Slice") || from.count != to.count) return false;
  out_move->sources = qo_dims_range(0, to.count);
  for (int64_t axis = 0; axis < to.count; ++axis)
    if (to.at[axis] == QO_DYNAMIC || to.at[axis] != from.at[axis])
      out_move->sources.at[axis] = QO_NO_AXIS;
  return true;
}

// Relu(BiasAdd(Reshape(layer), bias)) -> Reshape(Relu(layer + bias)), a step at a time
static bool hoist_to_tf_layer(qo_builder *b, MlirOperation op) {
  return qo_in_dialect(op, "tf") && qo_hoist_to_layer(b, op, read_move);
}

// Transpose(Transpose(x)) -> x, as between two layers whose channels came first
static bool cancel_transposes(qo_builder *b, MlirOperation outer) {
  MlirOperation inner = qo_def(qo_operand(outer, 0));
  qo_dims first, second;
  if (!read_order(inner, &first) || !read_order(outer, &second) ||
      !qo_dims_equal(first, qo_dims_invert_permutation(second)))
    return false;
  return qo_replace(b, outer,
                    qo_tf_cast_if_needed(b, qo_operand(inner, 0), qo_result_type(outer, 0)));
}

static const qo_pattern *const layer_patterns[] = {
    QO_PATTERN(respell_product, "tf.BatchMatMul", "tf.BatchMatMulV3", "tf.SparseMatMul",
               "tf.XlaEinsum"),
    QO_PATTERN(respell_gather, "tf.Gather"),
    QO_PATTERN(slice_weights_from_stack, "tf.GatherV2", "tf.TensorListGetItem"),
    QO_PATTERN(put_weights_second, "tf.MatMul", "tf.BatchMatMulV2"),
    QO_PATTERN(put_einsum_weights_second, "tf.Einsum"),
    QO_PATTERN(einsum_to_matrices, "tf.Einsum"),
    QO_PATTERN(merge_batch_into_rows, "tf.BatchMatMulV2"),
    QO_PATTERN(cancel_transposes, "tf.Transpose"),
    QO_PATTERN_FOR_ANY_OP(hoist_to_tf_layer),
    NULL,
};
static const qo_pattern_set patterns[] = {qo_tf_cleanup_patterns, qo_tf_inner_identity_patterns,
                                          qo_tf_usual_convolution_patterns, layer_patterns, NULL};

static bool run(qo_builder *b, MlirOperation func) {
  if (!qo_apply_patterns(b, func, patterns, QO_TOP_DOWN)) return false;
  qo_share_transposed_weights(b, func, flip_weights);
  return true;
}

const qo_pass_def qo_normalize_layers_pass = {
    .name = "quant-normalize-layers",
    .summary = "Rewrite TF ops with weights into the forms that are lifted",
    .description =
        "Run it before `-quant-prepare-lifting`. A layer then has its input first, its weights "
        "second and its channels last.\n\n"
        "- A transposed convolution becomes a plain one, with a group of channels for each "
        "position within a stride. Its filter is padded with zeros to a multiple of the stride.\n"
        "- A convolution with its channels first, and `W @ x`, get transposes around them.\n"
        "- `tf.Einsum` and the other spellings of a product become `tf.BatchMatMulV2`, or for "
        "UNIFORM_QUANTIZED `tf.MatMul`. XLA keeps a plain einsum of two activations.\n"
        "- A bias, a multiplier or an activation moves to its layer, past reshapes, transposes and "
        "slices.\n"
        "- Layers whose matrices are each other's transposes share one.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(QO_OP_SET_OPTION("TF")),
    .patterns = patterns,
    .run = run,
};
