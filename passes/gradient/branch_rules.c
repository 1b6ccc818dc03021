// The gradients of the control flow that unrolling leaves.
#include "passes/gradient/rules.h"

#include "dialects/common/blocks.h"
#include "passes/gradient/backward.h"

// Runs the ops of `branch` again, and then backwards.
static qo_values differentiate_branch(qo_backward *g, MlirBlock branch, MlirBlock copy,
                                      qo_values sources, const MlirValue *seeds) {
  qo_builder *b = g->b;
  qo_values returned = qo_clone_body(b, branch, QO_NO_VALUES);
  QO_LIST(MlirOperation) ops = {0};
  QO_FOR_EACH_OP(op, copy) {
    QO_PUSH(b->arena, &ops, op);
  }
  QO_LIST(MlirValue) results = {0}, used_seeds = {0};
  for (int64_t i = 0; i < returned.count; ++i) {
    if (QO_IS_NULL(seeds[i])) continue;
    QO_PUSH(b->arena, &results, returned.at[i]);
    QO_PUSH(b->arena, &used_seeds, seeds[i]);
  }
  return qo_backpropagate_within(g, &(qo_forward){{ops.at, ops.count},
                                                  sources,
                                                  {results.at, results.count},
                                                  {used_seeds.at, used_seeds.count}});
}

// The same choice, among the gradients of the branches at the values that they use.
static bool differentiate_choice(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  qo_values captured = qo_captured_values(b->arena, op);
  QO_LIST(MlirValue) sources = {0};
  MlirType *types = QO_NEW(b->arena, MlirType, captured.count);
  for (int64_t i = 0; i < captured.count; ++i) {
    if (!qo_value_needs_gradient(g, captured.at[i])) continue;
    types[sources.count] = qo_expressed_type(qo_type(captured.at[i]));
    QO_PUSH(b->arena, &sources, captured.at[i]);
  }
  MlirValue *seeds = QO_NEW(b->arena, MlirValue, qo_result_count(op));
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (qo_has_gradient(qo_result_type(op, i)) && !qo_is_unused(qo_result(op, i)))
      seeds[i] = qo_result_gradient(g, i);

  int64_t count = mlirOperationGetNumRegions(op);
  MlirOperation choice = qo_create_with_regions(b, qo_name(op), (qo_types){types, sources.count},
                                                QO_VALUES(qo_operand(op, 0)), QO_NO_ATTRS, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirBlock copy = qo_add_block(b, choice, i, QO_NO_TYPES);
    qo_emit_return(b, choice,
                   differentiate_branch(g, qo_block(op, i), copy,
                                        (qo_values){sources.at, sources.count}, seeds));
  }
  for (int64_t i = 0; i < sources.count; ++i)
    if (!qo_add_value_gradient(g, sources.at[i], qo_result(choice, i))) return false;
  return true;
}

static bool refuse_loop(qo_backward *g, MlirOperation op QO_UNUSED) {
  return qo_refuse_gradient(
      g, "its length depends on the data, or it unrolls to more than --max-inlined-ops; "
         "differentiate the function that quant-run --trace writes");
}

const qo_gradient_rule qo_branch_gradients[] = {
    {"stablehlo.case", differentiate_choice},
    {"stablehlo.if", differentiate_choice},
    {"stablehlo.while", refuse_loop},
    {"tf.WhileRegion", refuse_loop},
    {0},
};
