#include "dialects/tf_executor/raise.h"

#include "dialects/tf/emit.h"
#include "dialects/tf_executor/nesting.h"

typedef struct {
  qo_builder *b;
  MlirOperation graph;
  qo_graph_nesting nesting;
  qo_mapping mapping;
  QO_LIST(MlirValue) bound;        // In order, so that a region can take back its own.
  QO_LIST(MlirOperation) repeated; // Ops that were emitted in case they are needed.
  MlirOperation culprit;           // The first node that lacked an input.
} raising;

MlirOperation qo_graph_control_flow_node(MlirOperation graph) {
  QO_FOR_EACH_OP(node, qo_block(graph, 0))
    if (!QO_IS_ANY(node, "tf_executor.island", "tf_executor.fetch")) return node;
  return (MlirOperation){0};
}

//===--- Values -------------------------------------------------------------------------------===//

static bool is_at_hand(const raising *r, MlirValue value) {
  MlirOperation source = qo_def(qo_mapping_get(&r->mapping, value));
  return QO_IS_NULL(source) || !QO_SAME(qo_parent(source), r->graph);
}

static MlirValue value_for(raising *r, MlirOperation user, MlirValue value) {
  if (!is_at_hand(r, value) && QO_IS_NULL(r->culprit)) r->culprit = user;
  return qo_mapping_get(&r->mapping, value);
}

// Only TensorFlow's ops put up with an operand of another shape.
static void bind_value(raising *r, MlirValue old, MlirValue value) {
  QO_FOR_EACH_USER(user, old)
    if (!qo_in_dialect(user, "tf") && !qo_in_dialect(user, "tf_executor"))
      value = qo_tf_cast_if_needed(r->b, value, qo_type(old));
  qo_mapping_set(r->b, &r->mapping, old, value);
  QO_PUSH(r->b->arena, &r->bound, old);
}

static MlirValue input_number(qo_builder *b, int64_t number) {
  return qo_tf_const_scalar(b, qo_int_type(b->context, 32), (double)number);
}

// The new ops go into a region of `op`. What it binds lasts until end_region(r, the result, ...).
static int64_t begin_region(raising *r, MlirOperation op, int64_t region, qo_types arguments) {
  qo_add_block(r->b, op, region, arguments);
  return r->bound.count;
}

static void end_region(raising *r, MlirOperation op, int64_t mark, qo_values results) {
  r->b->loc = qo_loc(op);
  qo_create(r->b, "tf.Yield", QO_NO_TYPES, results, QO_NO_ATTRS);
  while (r->bound.count > mark) {
    MlirValue old = r->bound.at[--r->bound.count];
    qo_mapping_set(r->b, &r->mapping, old, old);
  }
  qo_insert_after(r->b, op);
}

//===--- Nodes --------------------------------------------------------------------------------===//

static bool is_loop_value(MlirOperation node) {
  return qo_is(node, "tf_executor.Merge") &&
         (qo_is(qo_def(qo_operand(node, 0)), "tf_executor.NextIteration.Source") ||
          (qo_is(qo_def(qo_operand(node, 1)), "tf_executor.NextIteration.Source") &&
           !qo_is_control(qo_operand_type(node, 1))));
}

// The input whose value is missing, or null.
static MlirValue missing_input(const raising *r, MlirOperation node) {
  QO_FOR_EACH_OF(input, qo_graph_node_inputs(r->b->arena, node))
    if (!qo_is_control(qo_type(input)) && !is_at_hand(r, input)) return input;
  return (MlirValue){0};
}

static void emit_island(raising *r, MlirOperation island) {
  MlirValue missing = missing_input(r, island);
  if (!QO_IS_NULL(missing)) value_for(r, island, missing);
  MlirOperation yield = qo_last_op(qo_block(island, 0));
  QO_FOR_EACH_OP(op, qo_block(island, 0))
    if (!QO_SAME(op, yield)) qo_clone(r->b, op, &r->mapping);
  for (int64_t i = 0; i < qo_operand_count(yield); ++i)
    bind_value(r, qo_result(island, i), value_for(r, island, qo_operand(yield, i)));
}

// With the nesting in place, the other nodes only pass their first operand on.
static void emit_node(raising *r, MlirOperation node) {
  r->b->loc = qo_loc(node);
  if (qo_is(node, "tf_executor.island")) {
    emit_island(r, node);
  } else if (!qo_is(node, "tf_executor.Merge")) {
    for (int64_t i = 0; i < qo_result_count(node) - 1; ++i)
      bind_value(r, qo_result(node, i), value_for(r, node, qo_operand(node, 0)));
  } else if (!is_loop_value(node)) {
    bind_value(r, qo_result(node, 0), value_for(r, node, qo_operand(node, 0)));
    if (!qo_is_unused(qo_result(node, 1))) bind_value(r, qo_result(node, 1), input_number(r->b, 0));
  }
}

static void emit_scope(raising *r, const qo_graph_scope *scope);

//===--- Choices ------------------------------------------------------------------------------===//

// Of each Merge: its value, and which input that was, as far as they are used.
static qo_values merged_results(qo_arena *arena, const qo_graph_item *choice) {
  QO_LIST(MlirValue) results = {0};
  for (int64_t i = 0; i < choice->merges.count; ++i)
    for (int64_t k = 0; k < 2; ++k)
      if (!qo_is_unused(qo_result(choice->merges.at[i], k)))
        QO_PUSH(arena, &results, qo_result(choice->merges.at[i], k));
  return (qo_values){results.at, results.count};
}

static MlirValue result_in_branch(raising *r, MlirValue result, int64_t branch) {
  MlirOperation merge = qo_def(result);
  int64_t input = 0;
  while (qo_graph_branch_of(&r->nesting, qo_operand(merge, input)) != branch) ++input;
  return QO_SAME(result, qo_result(merge, 0)) ? value_for(r, merge, qo_operand(merge, input))
                                              : input_number(r->b, input);
}

static void emit_choice(raising *r, const qo_graph_item *choice) {
  qo_builder *b = r->b;
  qo_values results = merged_results(b->arena, choice);
  bool is_if = qo_is(choice->op, "tf_executor.Switch");
  b->loc = qo_loc(choice->op);
  MlirOperation op = qo_create_with_regions(
      b, is_if ? "tf.IfRegion" : "tf.CaseRegion", qo_types_of(b->arena, results),
      QO_VALUES(value_for(r, choice->op, qo_operand(choice->op, 1))),
      QO_ATTRS({"is_stateless", qo_bool_attr(b->context, false)}), choice->scope_count);
  MlirValue *given = QO_NEW(b->arena, MlirValue, results.count);
  for (int64_t branch = 0; branch < choice->scope_count; ++branch) {
    // A Switch has its false output first.
    int64_t mark = begin_region(r, op, is_if ? 1 - branch : branch, QO_NO_TYPES);
    emit_scope(r, &choice->scopes[branch]);
    for (int64_t i = 0; i < results.count; ++i)
      given[i] = result_in_branch(r, results.at[i], branch);
    end_region(r, op, mark, (qo_values){given, results.count});
  }
  for (int64_t i = 0; i < results.count; ++i) bind_value(r, results.at[i], qo_result(op, i));
}

//===--- Loops --------------------------------------------------------------------------------===//

static bool is_repeatable(const raising *r, const qo_graph_item *x) {
  if (x->kind != QO_GRAPH_NODE || !QO_IS_NULL(missing_input(r, x->op))) return false;
  QO_FOR_EACH_OP(op, qo_block(x->op, 0))
    if (!qo_is(op, "tf_executor.yield") && !qo_is_pure(op)) return false;
  return true;
}

static void bind_loop_values(raising *r, const qo_graph_item *loop, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    bind_value(r, qo_result(loop->merges.at[i], 0), values.at[i]);
}

// The nodes before the Switches belong to the condition. For the body and for what follows the
// loop, those without side effects are emitted again.
static void repeat_condition(raising *r, const qo_graph_item *loop, qo_values values) {
  bind_loop_values(r, loop, values);
  MlirOperation marker = qo_create(r->b, "tf.NoOp", QO_NO_TYPES, QO_NO_VALUES, QO_NO_ATTRS);
  for (int64_t i = 0; i < loop->scopes->count; ++i)
    if (is_repeatable(r, loop->scopes->at[i])) emit_node(r, loop->scopes->at[i]->op);
  for (MlirOperation op = marker, end = qo_position_get(r->b).before; !QO_SAME(op, end);
       op = mlirOperationGetNextInBlock(op))
    QO_PUSH(r->b->arena, &r->repeated, op);
}

static void erase_unused(qo_builder *b, qo_ops ops) {
  for (int64_t i = ops.count - 1; i >= 0; --i)
    if (!qo_has_used_result(ops.at[i])) qo_erase(b, ops.at[i]);
}

// The value that a loop's Merge has first, and the Sink that gives it the later ones.
static MlirValue entering_value(MlirOperation merge) {
  return qo_operand(merge, qo_is(qo_def(qo_operand(merge, 0)), "tf_executor.Enter") ? 0 : 1);
}

static MlirOperation sink_of(MlirOperation merge) {
  MlirValue back = qo_operand(merge, QO_SAME(entering_value(merge), qo_operand(merge, 0)) ? 1 : 0);
  return qo_only_user(qo_result(qo_def(back), 1));
}

static void emit_loop(raising *r, const qo_graph_item *loop) {
  qo_builder *b = r->b;
  int64_t count = loop->merges.count;
  MlirValue *values = QO_NEW(b->arena, MlirValue, count);
  MlirType *types = QO_NEW(b->arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) {
    values[i] = value_for(r, loop->merges.at[i], entering_value(loop->merges.at[i]));
    types[i] = qo_result_type(loop->merges.at[i], 0);
  }
  b->loc = qo_loc(loop->op);
  // Nothing in a graph promises that the values keep their shapes.
  MlirOperation op =
      qo_create(b, "tf.WhileRegion", (qo_types){types, count}, (qo_values){values, count},
                QO_ATTRS({"is_stateless", qo_bool_attr(b->context, false)},
                         {"parallel_iterations", qo_attr(loop->op, "parallel_iterations")},
                         {"shape_invariant", mlirUnitAttrGet(b->context)}));

  int64_t mark = begin_region(r, op, 0, (qo_types){types, count});
  bind_loop_values(r, loop, qo_arguments(b->arena, qo_block(op, 0)));
  emit_scope(r, loop->scopes);
  end_region(r, op, mark, QO_VALUES(value_for(r, loop->turn->op, qo_operand(loop->turn->op, 1))));

  mark = begin_region(r, op, 1, (qo_types){types, count});
  repeat_condition(r, loop, qo_arguments(b->arena, qo_block(op, 1)));
  emit_scope(r, &loop->turn->scopes[QO_LOOP_BODY]);
  for (int64_t i = 0; i < count; ++i) {
    MlirOperation sink = sink_of(loop->merges.at[i]);
    values[i] = value_for(r, sink, qo_operand(sink, 1));
  }
  end_region(r, op, mark, (qo_values){values, count});

  repeat_condition(r, loop, qo_results(b->arena, op));
  emit_scope(r, &loop->turn->scopes[QO_AFTER_LOOP]);
}

//===--- The graph ----------------------------------------------------------------------------===//

static void emit_scope(raising *r, const qo_graph_scope *scope) {
  for (int64_t i = 0; i < scope->count; ++i) {
    const qo_graph_item *x = scope->at[i];
    switch (x->kind) {
    case QO_GRAPH_NODE: emit_node(r, x->op); break;
    case QO_GRAPH_CHOICE: emit_choice(r, x); break;
    case QO_GRAPH_LOOP: emit_loop(r, x); break;
    }
  }
}

bool qo_raise_graph(qo_builder *b, MlirOperation graph, MlirOperation *out_culprit,
                    qo_error *error) {
  raising r = {.b = b, .graph = graph};
  if (!qo_graph_find_nesting(b->arena, graph, &r.nesting, out_culprit, error)) return false;
  *out_culprit = qo_graph_fetch(graph);
  qo_values fetched = qo_data_operands(b->arena, *out_culprit);
  for (int64_t i = 0; i < fetched.count; ++i)
    if (qo_graph_is_nested(&r.nesting, fetched.at[i]))
      return qo_fail(error, "it takes a value from within a branch or a loop");

  qo_insert_before(b, graph);
  emit_scope(&r, &r.nesting.top);
  MlirValue *results = QO_NEW(b->arena, MlirValue, fetched.count);
  b->loc = qo_loc(graph);
  for (int64_t i = 0; i < fetched.count; ++i)
    results[i] = qo_tf_cast_if_needed(b, value_for(&r, *out_culprit, fetched.at[i]),
                                      qo_result_type(graph, i));
  if (!QO_IS_NULL(r.culprit)) {
    *out_culprit = r.culprit;
    return qo_fail(error, "it needs a value that only the condition of its loop can compute");
  }
  qo_replace_all(b, graph, (qo_values){results, fetched.count});
  erase_unused(b, (qo_ops){r.repeated.at, r.repeated.count});
  return true;
}
