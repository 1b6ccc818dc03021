#include "dialects/tf_executor/executor.h"

#include "dialects/common/blocks.h"

static int64_t data_operand_count(MlirOperation node) {
  int64_t count = 0;
  while (count < qo_operand_count(node) && !qo_is_control(qo_operand_type(node, count))) count++;
  return count;
}

qo_values qo_data_operands(qo_arena *arena, MlirOperation node) {
  return qo_values_slice(qo_operands(arena, node), 0, data_operand_count(node));
}

qo_values qo_control_operands(qo_arena *arena, MlirOperation node) {
  return qo_values_slice(qo_operands(arena, node), data_operand_count(node),
                         qo_operand_count(node));
}

MlirValue qo_control_result(MlirOperation node) {
  return qo_result(node, qo_result_count(node) - 1);
}

MlirOperation qo_graph_of(MlirOperation func) {
  MlirOperation graph = qo_only_op(qo_block(func, 0));
  return qo_is(graph, "tf_executor.graph") ? graph : (MlirOperation){0};
}

MlirOperation qo_graph_fetch(MlirOperation graph) { return qo_last_op(qo_block(graph, 0)); }

MlirOperation qo_only_yielded_op(MlirBlock body) {
  MlirOperation op = qo_only_op(body), yield = qo_last_op(body);
  if (!qo_is(yield, "tf_executor.yield")) return (MlirOperation){0};
  if (qo_result_count(op) != qo_operand_count(yield)) return (MlirOperation){0};
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!QO_SAME(qo_result(op, i), qo_operand(yield, i))) return (MlirOperation){0};
  return op;
}

MlirOperation qo_wrapped_op(MlirOperation island) {
  return qo_is(island, "tf_executor.island") ? qo_only_yielded_op(qo_block(island, 0))
                                             : (MlirOperation){0};
}

MlirOperation qo_create_island(qo_builder *b, qo_values controls, const char *name,
                               qo_types results, qo_values operands, qo_attrs attrs) {
  MlirType *types = QO_NEW(b->arena, MlirType, results.count + 1);
  for (int64_t i = 0; i < results.count; ++i) types[i] = results.at[i];
  types[results.count] = qo_control_type(b->context);
  MlirOperation island = qo_create(b, "tf_executor.island", (qo_types){types, results.count + 1},
                                   controls, QO_NO_ATTRS);
  qo_position outside = qo_position_get(b);
  qo_add_block(b, island, 0, QO_NO_TYPES);
  MlirOperation op = qo_create(b, name, results, operands, attrs);
  qo_create(b, "tf_executor.yield", QO_NO_TYPES, qo_results(b->arena, op), QO_NO_ATTRS);
  qo_position_set(b, outside);
  return island;
}

void qo_wrap_in_graph(qo_builder *b, MlirOperation func) {
  MlirBlock body = qo_block(func, 0);
  if (QO_IS_NULL(body) || !QO_IS_NULL(mlirBlockGetNextInRegion(body)) ||
      !QO_IS_NULL(qo_graph_of(func)))
    return;
  MlirOperation terminator = qo_last_op(body);
  qo_values returned = qo_operands(b->arena, terminator);
  MlirType *types = QO_NEW(b->arena, MlirType, returned.count + 1);
  for (int64_t i = 0; i < returned.count; ++i) types[i] = qo_type(returned.at[i]);
  types[returned.count] = qo_control_type(b->context);

  qo_insert_before(b, terminator);
  b->loc = qo_loc(func);
  MlirOperation graph = qo_create(b, "tf_executor.graph", (qo_types){types, returned.count},
                                  QO_NO_VALUES, QO_NO_ATTRS);
  qo_add_block(b, graph, 0, QO_NO_TYPES);
  MlirOperation island = qo_create(b, "tf_executor.island", (qo_types){types, returned.count + 1},
                                   QO_NO_VALUES, QO_NO_ATTRS);
  // Without results, only its control result keeps the island alive.
  qo_create(b, "tf_executor.fetch", QO_NO_TYPES,
            qo_values_slice(qo_results(b->arena, island), 0, QO_MAX(returned.count, 1)),
            QO_NO_ATTRS);
  qo_add_block(b, island, 0, QO_NO_TYPES);
  while (!QO_SAME(qo_first_op(body), graph)) qo_move_here(b, qo_first_op(body));
  qo_create(b, "tf_executor.yield", QO_NO_TYPES, returned, QO_NO_ATTRS);
  qo_set_operands(b, terminator, qo_results(b->arena, graph));
}

// The order of the islands already honours their control inputs.
void qo_dissolve_graph(qo_builder *b, MlirOperation graph) {
  MlirOperation fetch = qo_graph_fetch(graph);
  qo_insert_before(b, graph);
  QO_FOR_EACH_OP(island, qo_block(graph, 0)) {
    if (QO_SAME(island, fetch)) break;
    MlirBlock body = qo_block(island, 0);
    MlirOperation yield = qo_last_op(body);
    while (!QO_SAME(qo_first_op(body), yield)) qo_move_here(b, qo_first_op(body));
    for (int64_t i = 0; i < qo_operand_count(yield); ++i)
      qo_replace_uses(b, qo_result(island, i), qo_operand(yield, i));
  }
  qo_replace_all(b, graph, qo_data_operands(b->arena, fetch));
}
