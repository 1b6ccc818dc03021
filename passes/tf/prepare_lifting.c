// Brings a TF model into the form in which lifting finds whole layers.
#include "passes/tf/prepare_lifting.h"

#include "dialects/tf/emit.h"
#include "dialects/tf/graph.h"
#include "dialects/tf/layout.h"
#include "dialects/tf/rows.h"
#include "lib/exec/constant_result.h"
#include "passes/tf/lifting_rules.h"
#include "passes/tf/quantizer.h"
#include "quant-opt/pass.h"

//===--- Ops that do nothing ------------------------------------------------------------------===//

// StopGradient(x), CheckNumerics(x) -> x
static bool remove_training_aid(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), y = qo_result(op, 0);
  if (!QO_SAME(qo_element_type(qo_type(x)), qo_element_type(qo_type(y)))) return false;
  if (!QO_SAME(qo_type(x), qo_type(y)) && !qo_tf_users_take_any_shape(y))
    return qo_decline(b, "a user needs the type of its result");
  return qo_replace(b, op, x);
}

//===--- Batch norm ---------------------------------------------------------------------------===//

// Makes a vector broadcast along the channels of the op's input.
static MlirValue along_channels(qo_builder *b, MlirOperation op, MlirValue vector) {
  if (!qo_tf_is_channels_first(op)) return vector;
  int64_t rank = qo_rank(qo_result_type(op, 0));
  if (rank < 2) rank = qo_rank(qo_operand_type(op, 0));
  if (rank < 2) rank = qo_attr_is(op, "data_format", "NCHW") ? 4 : 5;
  qo_dims sizes = qo_dims_filled(rank - 1, 1), shape = sizes;
  sizes.at[0] = -1;
  shape.at[0] = qo_dim(qo_type(vector), 0);
  return qo_tf_with_vector(b, "tf.Reshape", vector, 32, sizes, shape);
}

// FusedBatchNormV3(x, scale, offset, mean, variance) -> x * m + (offset - mean * m)
// with m = scale * rsqrt(variance + epsilon)
static bool expand_tf_batch_norm(qo_builder *b, MlirOperation norm) {
  MlirValue x = qo_operand(norm, 0), scale = qo_operand(norm, 1), offset = qo_operand(norm, 2),
            mean = qo_operand(norm, 3), variance = qo_operand(norm, 4);
  MlirType type = qo_result_type(norm, 0), element = qo_element_type(type);
  if (qo_attr_bool(norm, "is_training")) return qo_decline(b, "it is in training mode");
  for (int64_t i = 1; i < qo_result_count(norm); ++i)
    if (!qo_is_unused(qo_result(norm, i))) return qo_decline(b, "its statistics are used");
  if (!QO_SAME(element, qo_element_type(qo_type(scale))))
    return qo_decline(b, "its input and its parameters differ in precision");

  MlirValue epsilon = qo_tf_const_scalar(b, element, qo_attr_float(norm, "epsilon"));
  MlirValue spread = qo_build_binary(b, "tf.AddV2", variance, epsilon);
  MlirValue m = qo_build_binary(b, "tf.Mul", scale, qo_build_unary(b, "tf.Rsqrt", spread));
  MlirValue scaled =
      qo_build(b, "tf.Mul", type, QO_VALUES(x, along_channels(b, norm, m)), QO_NO_ATTRS);
  MlirValue shift = qo_build_binary(b, "tf.Sub", offset, qo_build_binary(b, "tf.Mul", mean, m));
  shift = along_channels(b, norm, shift);
  qo_replace_uses(b, qo_result(norm, 0),
                  qo_build(b, "tf.AddV2", type, QO_VALUES(scaled, shift), QO_NO_ATTRS));
  return qo_erase(b, norm);
}

//===--- Computed weights ---------------------------------------------------------------------===//

// Ordinary folding leaves only the few steps that enlarge a constant. The limit keeps the search
// from walking up a whole model when the weights are an activation.
#define MAX_WEIGHT_STEPS 8

// If tf ops compute `value` from constants alone: sets *out_first to one whose operands are all
// constants, unless it is set already.
static bool is_computed_constant(MlirValue value, int64_t steps, MlirOperation *out_first) {
  MlirOperation op = qo_def(value);
  if (qo_is_constant_op(op)) return true;
  if (!steps || !qo_in_dialect(op, "tf") || !qo_is_pure(op) || qo_result_count(op) != 1 ||
      qo_has_trait(op, QO_TF_NO_FOLDING))
    return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!is_computed_constant(qo_operand(op, i), steps - 1, out_first)) return false;
  if (QO_IS_NULL(*out_first)) *out_first = op;
  return true;
}

// Conv2D(x, f(constants)) -> Conv2D(x, constant), however large that is
static bool fold_computed_weights(qo_builder *b, MlirOperation layer) {
  qo_description is = qo_describe(layer);
  if (is.role != QO_ROLE_WEIGHTED || qo_is(layer, "tf.Einsum")) return false;
  for (bool changed = false;; changed = true) {
    MlirOperation step = {0};
    if (!is_computed_constant(qo_operand(layer, is.weights), MAX_WEIGHT_STEPS, &step) ||
        QO_IS_NULL(step))
      return changed;
    if (!qo_replace_with_result(b, step, "tf.Const",
                                qo_tf_users_take_any_shape(qo_result(step, 0))))
      return changed || qo_decline(b, "the %s in its weights cannot be evaluated", qo_name(step));
  }
}

const qo_pattern *const qo_tf_cleanup_patterns[] = {
    QO_PATTERN(remove_training_aid, "tf.StopGradient", "tf.CheckNumerics"),
    QO_PATTERN(expand_tf_batch_norm, "tf.FusedBatchNormV3"),
    QO_PATTERN_FOR_ANY_OP(fold_computed_weights),
    NULL,
};

//===--- Dilated convolutions -----------------------------------------------------------------===//

bool qo_tf_read_batch_to_space(MlirOperation op, qo_move *out_move) {
  if (!qo_is(op, "tf.BatchToSpaceND")) return false;
  int64_t rank = qo_rank(qo_result_type(op, 0)), blocks = qo_element_count(qo_operand_type(op, 1));
  if (blocks < 0 || blocks >= rank || rank != qo_rank(qo_operand_type(op, 0))) return false;
  *out_move = (qo_move){.sources = qo_dims_concat(qo_dims_filled(1 + blocks, QO_NO_AXIS),
                                                  qo_dims_range(1 + blocks, rank))};
  return true;
}

// BatchToSpaceND(layer) * m -> BatchToSpaceND(layer * m), and likewise a bias and an activation
static bool hoist_past_batch_to_space(qo_builder *b, MlirOperation op) {
  return qo_in_dialect(op, "tf") && qo_option_bool(b->options, "dilated") &&
         qo_hoist_to_layer(b, op, qo_tf_read_batch_to_space);
}

static const qo_pattern *const dilated_patterns[] = {
    QO_PATTERN_FOR_ANY_OP(hoist_past_batch_to_space), NULL};

static bool run(qo_builder *b, MlirOperation function) {
  bool keeps_einsum = qo_option_is(b->options, "target-opset", "XLA");
  return qo_apply_patterns(b, function,
                           QO_PATTERN_SETS(qo_tf_from_arith_constant_patterns,
                                           qo_tf_inner_identity_patterns, qo_tf_cleanup_patterns,
                                           qo_tf_affine_patterns, dilated_patterns,
                                           keeps_einsum ? NULL : qo_tf_einsum_patterns),
                           0);
}

const qo_pass_def qo_prepare_lifting_pass = {
    .name = "quant-prepare-lifting",
    .summary = "Fold batch norms and constant arithmetic into the TF layers before them",
    .description =
        "Leaves each layer as a convolution or product and one `tf.BiasAdd`, which lifting takes "
        "whole.\n\n"
        "- Removes `tf.StopGradient`, `tf.CheckNumerics` and each `tf.Identity` that only TF ops "
        "use, and computes weights that depend on constants alone.\n"
        "- Expands a `tf.FusedBatchNormV3` that is not in training mode into a product and a sum.\n"
        "- Folds a constant with one value for each output channel into the weights (`tf.Mul`, "
        "also after `tf.Sub`) or the bias (`tf.AddV2`). The layer must have its channels last. "
        "Weights between symmetric quantization casts get a scale for "
        "each channel, unless one still serves them all.\n"
        "- Turns `tf.Einsum` into `tf.BatchMatMulV2`, except for op set `XLA`.\n\n"
        "Saved statistics fit only the layers that the same options give.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options =
        QO_OPTIONS(QO_OP_SET_OPTION("TF"),
                   {"dilated", QO_OPTION_BOOL, "true",
                    "Fold past the tf.BatchToSpaceND of a dilated convolution"},
                   {"extended", QO_OPTION_BOOL, "false",
                    "Fold into transposed weights too, and into a layer whose shape is read"}),
    .patterns = QO_PATTERN_SETS(qo_tf_from_arith_constant_patterns, qo_tf_inner_identity_patterns,
                                qo_tf_cleanup_patterns, qo_tf_affine_patterns, dilated_patterns,
                                qo_tf_einsum_patterns),
    .run = run,
};
