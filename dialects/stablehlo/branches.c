#include "dialects/stablehlo/branches.h"

MlirBlock qo_hlo_taken_branch(MlirOperation op) {
  int64_t choice;
  if (!QO_IS_ANY(op, "stablehlo.if", "stablehlo.case") || !qo_const_int(qo_operand(op, 0), &choice))
    return (MlirBlock){0};
  int64_t last = mlirOperationGetNumRegions(op) - 1;
  if (qo_is(op, "stablehlo.if")) choice = choice ? 0 : last;
  MlirBlock branch = qo_block(op, choice < 0 ? last : QO_MIN(choice, last));
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!QO_SAME(qo_operand_type(qo_last_op(branch), i), qo_result_type(op, i)))
      return (MlirBlock){0};
  return branch;
}

void qo_hlo_inline_branch(qo_builder *b, MlirOperation op, MlirBlock branch) {
  qo_insert_before(b, op);
  while (!QO_SAME(qo_first_op(branch), qo_last_op(branch))) qo_move_here(b, qo_first_op(branch));
  qo_replace_all(b, op, qo_operands(b->arena, qo_last_op(branch)));
}
