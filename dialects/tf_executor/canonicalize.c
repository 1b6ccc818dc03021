// Removes graphs and nodes that order nothing.
#include "dialects/common/blocks.h"
#include "dialects/tf_executor/hooks.h"
#include "quant-opt/pattern.h"

static bool is_empty(MlirOperation op) {
  MlirBlock body = qo_block(op, 0);
  return QO_SAME(qo_first_op(body), qo_last_op(body));
}

// graph { fetch x } -> x
// graph { island { ops } } -> ops
static bool dissolve_trivial_graph(qo_builder *b, MlirOperation graph) {
  bool is_one_island = qo_is(qo_only_op(qo_block(graph, 0)), "tf_executor.island");
  if (!is_empty(graph) && !is_one_island) return false;
  qo_dissolve_graph(b, graph);
  return true;
}

static void stop_waiting_for(qo_builder *b, MlirValue control) {
  while (!qo_is_unused(control)) {
    MlirOperation user = mlirOpOperandGetOwner(mlirValueGetFirstUse(control));
    QO_LIST(MlirValue) kept = {0};
    for (int64_t i = 0; i < qo_operand_count(user); ++i)
      if (!QO_SAME(qo_operand(user, i), control)) QO_PUSH(b->arena, &kept, qo_operand(user, i));
    qo_set_operands(b, user, (qo_values){kept.at, kept.count});
  }
}

// c = island { yield }; node(c) -> node()
// c = ControlTrigger; node(c) -> node()
static bool drop_control_without_cause(qo_builder *b, MlirOperation node) {
  if (qo_operand_count(node) > 0 || qo_result_count(node) > 1) return false;
  if (qo_is(node, "tf_executor.island") && !is_empty(node)) return false;
  stop_waiting_for(b, qo_control_result(node));
  return qo_erase(b, node);
}

// island { yield x } -> x
static bool drop_forwarding_island(qo_builder *b, MlirOperation island) {
  if (qo_operand_count(island) > 0 || qo_result_count(island) != 2 || !is_empty(island))
    return false;
  if (!qo_is_unused(qo_control_result(island))) return qo_decline(b, "a node waits for it");
  qo_replace_uses(b, qo_result(island, 0), qo_operand(qo_last_op(qo_block(island, 0)), 0));
  return qo_erase(b, island);
}

// island(c) { yield } -> c
bool qo_island_fold(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                    qo_folded *out_results) {
  if (qo_operand_count(op) != 1 || qo_result_count(op) != 1 || !is_empty(op)) return false;
  out_results[0].value = qo_operand(op, 0);
  return true;
}

static const qo_pattern drop_control = {
    .name = "drop_control_without_cause",
    .rewrite = drop_control_without_cause,
    .roots = QO_NAMES("tf_executor.island", "tf_executor.ControlTrigger"),
};

const qo_pattern *const qo_graph_patterns[] = {
    QO_PATTERN(dissolve_trivial_graph, "tf_executor.graph"), NULL};
const qo_pattern *const qo_island_patterns[] = {
    &drop_control, QO_PATTERN(drop_forwarding_island, "tf_executor.island"), NULL};
const qo_pattern *const qo_trigger_patterns[] = {&drop_control, NULL};
