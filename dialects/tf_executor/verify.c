// The verifiers of the tf_executor dialect.
#include "dialects/tf_executor/hooks.h"
#include "dialects/tf_type/types.h"

#include <inttypes.h>

bool qo_graph_node_verify(MlirOperation op) {
  const char *home = qo_is(op, "tf_executor.yield") ? "tf_executor.island" : "tf_executor.graph";
  if (!qo_is(op, "tf_executor.graph") && !qo_is(qo_parent(op), home))
    return qo_op_error(op, "must stand directly in a %s", home);
  for (int64_t i = 1; i < qo_operand_count(op); ++i)
    if (qo_is_control(qo_operand_type(op, i - 1)) && !qo_is_control(qo_operand_type(op, i)))
      return qo_op_error(op, "has data as operand %" PRId64 ", after a control input", i);
  return true;
}

//===--- Graphs and islands -------------------------------------------------------------------===//

static bool verify_body(MlirOperation op, const char *terminator) {
  MlirOperation last = qo_last_op(qo_block(op, 0));
  if (QO_IS_NULL(last)) return qo_op_error(op, "needs a body that ends in %s", terminator);
  if (mlirBlockGetNumArguments(qo_block(op, 0)) > 0)
    return qo_op_error(op, "must have a body without arguments");
  return qo_is(last, terminator) ||
         qo_op_error(last, "ends a %s, which must end in %s", qo_name(op), terminator);
}

// The terminator hands out `count` values, and after them only control inputs.
static bool verify_handed_out(MlirOperation op, int64_t count) {
  MlirOperation end = qo_last_op(qo_block(op, 0));
  int64_t given = 0;
  for (int64_t i = 0; i < qo_operand_count(end); ++i)
    given += !qo_is_control(qo_operand_type(end, i));
  if (given != count)
    return qo_op_error(end, "has %" PRId64 " data operands for the %" PRId64 " of its %s", given,
                       count, qo_name(op));
  for (int64_t i = 0; i < count; ++i)
    if (!QO_SAME(qo_operand_type(end, i), qo_result_type(op, i)))
      return qo_op_error(end, "has %s as operand %" PRId64 ", but its %s returns %s",
                         qo_type_text(qo_operand_type(end, i)), i, qo_name(op),
                         qo_type_text(qo_result_type(op, i)));
  return true;
}

bool qo_graph_verify(MlirOperation op) {
  if (!QO_IS_NULL(qo_block(op, 0))) {
    QO_FOR_EACH_OP(node, qo_block(op, 0))
      if (!qo_in_dialect(node, "tf_executor") || qo_is(node, "tf_executor.graph"))
        return qo_op_error(node, "is no node of a graph: put it into a tf_executor.island");
  }
  return verify_body(op, "tf_executor.fetch") && verify_handed_out(op, qo_result_count(op));
}

bool qo_island_verify(MlirOperation op) {
  if (!verify_body(op, "tf_executor.yield")) return false;
  MlirOperation yield = qo_last_op(qo_block(op, 0));
  for (int64_t i = 0; i < qo_operand_count(yield); ++i)
    if (qo_is_control(qo_operand_type(yield, i)))
      return qo_op_error(yield, "cannot yield a control input, as operand %" PRId64 " is", i);
  return verify_handed_out(op, qo_result_count(op) - 1);
}

//===--- Nodes that pass data on --------------------------------------------------------------===//

static bool verify_passes(MlirOperation op, MlirType input, MlirType output) {
  MlirType from = qo_tf_drop_subtypes(qo_tf_drop_ref(input));
  MlirType to = qo_tf_drop_subtypes(qo_tf_drop_ref(output));
  if (!qo_is_tensor(from) || !qo_is_tensor(to))
    return qo_op_error(op, "passes on tensors, not %s",
                       qo_type_text(qo_is_tensor(from) ? output : input));
  qo_dims shape;
  bool broadcasts = !qo_has_rank(from) || !qo_has_rank(to) ||
                    qo_dims_broadcast(qo_shape(from), qo_shape(to), &shape);
  if (broadcasts && QO_SAME(qo_element_type(from), qo_element_type(to))) return true;
  return qo_op_error(op, "cannot pass on %s as %s", qo_type_text(input), qo_type_text(output));
}

static bool verify_makes_no_ref(MlirOperation op, MlirType input, MlirType output) {
  if (qo_tf_is_ref(input) || !qo_tf_is_ref(output)) return true;
  return qo_op_error(op, "cannot turn the value %s into the reference %s", qo_type_text(input),
                     qo_type_text(output));
}

// Each result but the last is the first operand.
bool qo_forwarding_verify(MlirOperation op) {
  for (int64_t i = 0; i < qo_result_count(op) - 1; ++i)
    if (!verify_passes(op, qo_operand_type(op, 0), qo_result_type(op, i))) return false;
  return true;
}

bool qo_switch_n_verify(MlirOperation op) {
  int64_t outputs = qo_result_count(op) - 1;
  if (qo_attr_int(op, "num_outs") != outputs)
    return qo_op_error(op, "has %" PRId64 " outputs, but num_outs is %" PRId64, outputs,
                       qo_attr_int(op, "num_outs"));
  for (int64_t i = 0; i < outputs; ++i)
    if (!verify_makes_no_ref(op, qo_operand_type(op, 0), qo_result_type(op, i))) return false;
  return qo_forwarding_verify(op);
}

bool qo_merge_verify(MlirOperation op) {
  if (qo_operand_count(op) == 0 || qo_is_control(qo_operand_type(op, 0)))
    return qo_op_error(op, "needs a data input");
  MlirType output = qo_result_type(op, 0);
  for (int64_t i = 0; i < qo_operand_count(op) && !qo_is_control(qo_operand_type(op, i)); ++i) {
    MlirType input = qo_operand_type(op, i);
    if (!verify_passes(op, input, output) || !verify_makes_no_ref(op, input, output)) return false;
  }
  return true;
}

//===--- The back edge of a loop --------------------------------------------------------------===//

bool qo_source_verify(MlirOperation op) {
  return qo_is(qo_only_user(qo_result(op, 1)), "tf_executor.NextIteration.Sink") ||
         qo_op_error(op,
                     "must give its token to one tf_executor.NextIteration.Sink and no other op");
}

bool qo_sink_verify(MlirOperation op) {
  MlirOperation source = qo_match(qo_operand(op, 0), "tf_executor.NextIteration.Source");
  if (QO_IS_NULL(source))
    return qo_op_error(op, "needs the token of a tf_executor.NextIteration.Source");
  if (QO_SAME(qo_operand_type(op, 1), qo_result_type(source, 0))) return true;
  return qo_op_error(op, "sends %s to a source of %s", qo_type_text(qo_operand_type(op, 1)),
                     qo_type_text(qo_result_type(source, 0)));
}
