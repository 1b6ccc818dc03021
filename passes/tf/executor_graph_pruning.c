#include "dialects/tf_executor/executor.h"
#include "quant-opt/pass.h"

typedef struct {
  qo_builder *b;
  MlirOperation graph;
  qo_map live;
  QO_LIST(MlirOperation) unvisited;
} liveness;

// TensorFlow runs these whether or not anything waits for them.
static bool must_execute(MlirOperation op) {
  return qo_str_starts_with(qo_name(op), "tf.LoadTPUEmbedding") ||
         qo_str_starts_with(qo_name(op), "tf.RetrieveTPUEmbedding") ||
         QO_IS_ANY(op, "tf.CheckNumerics", "tf.TPUCompilationResult", "tf._TPUCompileMlir",
                   "tf._XlaCompileMlirPlaceholderProgramKey", "tf.TPUCompileSucceededAssert",
                   "tf.RecvTPUEmbeddingActivations", "tf.SendTPUEmbeddingGradients",
                   "tf.XlaRecvTPUEmbeddingActivations", "tf.XlaSendTPUEmbeddingGradients",
                   "tf._InternalTestMustExecuteTrait_");
}

static bool is_root(qo_builder *b, MlirOperation node) {
  const char *const *preserved = qo_option_list(b->options, "ops-to-preserve");
  QO_FOR_EACH_OF(nested, qo_collect(b->arena, node, NULL))
    if (must_execute(nested) || qo_is_one_of(nested, preserved)) return true;
  return qo_is(node, "tf_executor.fetch");
}

static void mark(liveness *l, MlirOperation node) {
  if (!QO_IS_NULL(node) && QO_SAME(qo_parent(node), l->graph) &&
      qo_map_add(l->b->arena, &l->live, node.ptr))
    QO_PUSH(l->b->arena, &l->unvisited, node);
}

static void mark_operands(liveness *l, MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i) mark(l, qo_def(qo_operand(op, i)));
}

static void visit(liveness *l, MlirOperation node) {
  mark_operands(l, node);
  QO_FOR_EACH_OF(nested, qo_collect(l->b->arena, node, NULL)) mark_operands(l, nested);
  // The data of a loop's back edge flows against its token.
  if (qo_is(node, "tf_executor.NextIteration.Source")) mark(l, qo_only_user(qo_result(node, 1)));
}

static void prune(qo_builder *b, MlirOperation graph) {
  liveness l = {.b = b, .graph = graph};
  qo_ops nodes = qo_ops_in(b->arena, qo_block(graph, 0));
  QO_FOR_EACH_OF(node, nodes)
    if (is_root(b, node)) mark(&l, node);
  while (l.unvisited.count > 0) visit(&l, l.unvisited.at[--l.unvisited.count]);
  for (int64_t i = nodes.count - 1; i >= 0; --i)
    if (!qo_map_get(&l.live, nodes.at[i].ptr)) qo_erase(b, nodes.at[i]);
}

static bool run(qo_builder *b, MlirOperation func) {
  if (qo_str_eq(qo_symbol_name(func), "main") && !qo_has_attr(func, "tf.entry_function"))
    return true;
  qo_ops graphs = qo_collect(b->arena, func, "tf_executor.graph");
  // Inner graphs first, since pruning an outer one may erase them.
  for (int64_t i = graphs.count - 1; i >= 0; --i) prune(b, graphs.at[i]);
  return true;
}

const qo_pass_def qo_executor_graph_pruning_pass = {
    .name = "tf-executor-graph-pruning",
    .summary = "Remove the nodes of a tf_executor.graph that its fetch does not depend on",
    .description = "Data and control edges both count. A `@main` without `tf.entry_function` is "
                   "left alone: it is a whole TensorFlow 1 graph whose outputs are not chosen yet.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"ops-to-preserve", QO_OPTION_LIST, NULL,
                           "Ops, such as tf.Print, whose islands are always kept"}),
    .run = run,
};
