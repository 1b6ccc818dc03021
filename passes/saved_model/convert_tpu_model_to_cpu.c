#include "dialects/tf/graph.h"
#include "dialects/tf_type/types.h"
#include "quant-opt/pass.h"

// op {_tpu_replicate = "cluster"} -> op
static bool leave_tpu_cluster(qo_builder *b, MlirOperation op) {
  if (!qo_has_attr(op, "_tpu_replicate")) return false;
  qo_set_attr(b, op, "_tpu_replicate", (MlirAttribute){0});
  return true;
}

// TPUReplicateMetadata, TPUCompilationResult, TPUOrdinalSelector -> nothing
static bool remove_tpu_bookkeeping(qo_builder *b, MlirOperation op) {
  if (qo_result_count(op) > 0 && !qo_is_unused(qo_result(op, 0)))
    return qo_decline(b, "its result is used");
  return qo_erase(b, op);
}

// TPUReplicatedInput(x), TPUReplicatedOutput(x) -> x
static bool bypass_tpu_boundary(qo_builder *b, MlirOperation op) {
  if (qo_operand_count(op) != 1 || qo_result_count(op) != 1)
    return qo_decline(b, "it serves several replicas");
  MlirValue x = qo_operand(op, 0);
  MlirType type = qo_result_type(op, 0);
  if (!qo_shapes_compatible(qo_type(x), type) || !qo_tf_elements_compatible(qo_type(x), type))
    return qo_decline(b, "its result cannot be its operand");
  return qo_replace(
      b, op,
      QO_SAME(qo_type(x), type) ? x : qo_build(b, "tf.Identity", type, QO_VALUES(x), QO_NO_ATTRS));
}

// TPUPartitionedCall(args, ordinal) -> PartitionedCall(args)
// BatchFunction(args) -> PartitionedCall(args)
static bool call_on_cpu(qo_builder *b, MlirOperation op) {
  qo_values operands = qo_operands(b->arena, op);
  if (qo_is(op, "tf.TPUPartitionedCall")) operands.count--;
  MlirOperation call =
      qo_tf_create_call(b, qo_as_symbol(qo_attr(op, "f")), qo_result_types(b->arena, op), operands);
  if (qo_is(op, "tf.BatchFunction")) {
    MlirAttribute none = qo_array_attr(b->context, NULL, 0);
    qo_set_attrs(b, call, QO_ATTRS({"arg_attrs", none}, {"res_attrs", none}));
  }
  return qo_replace_all(b, op, qo_results(b->arena, call));
}

const qo_pass_def qo_convert_tpu_model_to_cpu_pass = {
    .name = "quant-convert-tpu-model-to-cpu",
    .summary = "Remove what ties a model to a TPU",
    .description =
        "Calls on a TPU and `tf.BatchFunction` become plain calls. Replication ops for one replica "
        "and identities between TF ops go away. Follow it with `-inline` and "
        "`-quant-cast-bf16-ops-to-f32`.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(
        QO_PATTERNS(
            QO_PATTERN_FOR_ANY_OP(leave_tpu_cluster),
            QO_PATTERN(remove_tpu_bookkeeping, "tf.TPUReplicateMetadata", "tf.TPUCompilationResult",
                       "tf.TPUOrdinalSelector"),
            QO_PATTERN(bypass_tpu_boundary, "tf.TPUReplicatedInput", "tf.TPUReplicatedOutput"),
            QO_PATTERN(call_on_cpu, "tf.TPUPartitionedCall", "tf.BatchFunction")),
        qo_tf_inner_identity_patterns),
};
