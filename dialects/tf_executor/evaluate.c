// Running graphs. One with control flow runs as the ifs and loops that it is raised to.
#include "dialects/tf_executor/hooks.h"
#include "dialects/tf_executor/raise.h"
#include "quant-opt/eval.h"
#include "quant-opt/func.h"

// Nodes run in the order of the text, which honours their control inputs. So controls carry
// nothing.
bool qo_graph_evaluate(qo_eval *e, MlirOperation op) {
  qo_tensors results;
  return qo_eval_region(e, mlirOperationGetRegion(op, 0), QO_NO_TENSORS, &results) &&
         qo_return_all(e, qo_tensors_slice(results, 0, e->output_count));
}

// The module that runs must not change, so its graphs are raised in a copy, which has all that they
// may call.
static MlirBlock copy_of_module(qo_eval *e, qo_builder *b, MlirOperation module) {
  static const qo_state_def def = {.size = sizeof(MlirModule)};
  MlirModule *copy = qo_eval_state(e, &def, qo_arena_printf(b->arena, "copy of %p", module.ptr));
  if (QO_IS_NULL(*copy)) {
    *copy = mlirModuleFromOperation(mlirOperationClone(module));
    qo_eval_adopt(e, *copy);
  }
  return mlirModuleGetBody(*copy);
}

// Returns the graph in a new function of the values that it uses.
static MlirOperation outline(qo_builder *b, MlirOperation graph, qo_values captures) {
  MlirOperation func = qo_func_create(b, "raised_graph", qo_types_of(b->arena, captures),
                                      qo_result_types(b->arena, graph));
  qo_mapping mapping = qo_mapping_of(b, captures, qo_arguments(b->arena, qo_block(func, 0)));
  MlirOperation copy = qo_clone(b, graph, &mapping);
  qo_func_return(b, qo_results(b->arena, copy));
  return copy;
}

bool qo_graph_prepare(qo_eval *e, MlirOperation graph) {
  MlirOperation module = qo_ancestor(graph, "builtin.module"), culprit;
  if (QO_IS_NULL(qo_graph_control_flow_node(graph)) || QO_IS_NULL(module)) return true;
  qo_builder *b = qo_builder_create(qo_context(graph));
  qo_insert_at_end(b, copy_of_module(e, b, module));
  b->loc = qo_loc(graph);
  MlirOperation copy = outline(b, graph, qo_eval_captures(e)), func = qo_parent(copy);
  qo_error error;
  bool is_raised = qo_raise_graph(b, copy, &culprit, &error);
  if (is_raised)
    qo_eval_stand_in(e, func);
  else
    qo_eval_error(e, "the '%s' at %s is no part of an if or a loop: %s", qo_name(culprit),
                  qo_loc_text(qo_loc(culprit)), error.message);
  qo_builder_destroy(b);
  return is_raised;
}
