#include "dialects/tf_executor/executor.h"
#include "passes/saved_model/resources.h"
#include "quant-opt/pass.h"

static bool merge_into(qo_builder *b, MlirOperation first, MlirOperation island) {
  MlirOperation kept = qo_wrapped_op(first), handle = qo_wrapped_op(island);
  if (!qo_is(handle, qo_name(kept)) || !QO_SAME(qo_result_type(handle, 0), qo_result_type(kept, 0)))
    return qo_op_error(handle, "gives \"%s\" the type %s, but an earlier %s gives it %s",
                       qo_attr_string(handle, "shared_name"),
                       qo_type_text(qo_result_type(handle, 0)), qo_name(kept),
                       qo_type_text(qo_result_type(kept, 0)));
  // The users of a node that waits for others wait for them too, so such a node has to stay.
  if (qo_operand_count(island) == 0) qo_replace_all(b, island, qo_results(b->arena, first));
  return true;
}

static bool run(qo_builder *b, MlirOperation func) {
  MlirOperation graph = qo_graph_of(func);
  if (QO_IS_NULL(graph)) return true;
  QO_LIST(MlirOperation) islands = {0};
  QO_FOR_EACH_OP(node, qo_block(graph, 0))
    if (qo_resource_key(qo_wrapped_op(node))) QO_PUSH(b->arena, &islands, node);
  qo_map first_islands = {0};
  for (int64_t i = 0; i < islands.count; ++i) {
    const void *key = qo_resource_key(qo_wrapped_op(islands.at[i]));
    MlirOperation first = {qo_map_get(&first_islands, key)};
    if (QO_IS_NULL(first))
      qo_map_set(b->arena, &first_islands, key, islands.at[i].ptr);
    else if (!merge_into(b, first, islands.at[i]))
      return false;
  }
  return true;
}

const qo_pass_def qo_merge_duplicate_resource_ops_pass = {
    .name = "quant-merge-duplicate-resource-ops",
    .summary = "Keep one node for each variable and hash table in a graph",
    .description = "Handles with the same container and shared name become the first of them. It "
                   "is an error if their ops or types differ. A handle with control inputs stays.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
