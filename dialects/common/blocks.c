#include "dialects/common/blocks.h"

MlirOperation qo_only_op(MlirBlock block) {
  MlirOperation last = qo_last_op(block);
  if (QO_IS_NULL(last)) return last;
  MlirOperation first = qo_first_op(block);
  return QO_SAME(mlirOperationGetNextInBlock(first), last) ? first : (MlirOperation){0};
}

qo_values qo_captured_values(qo_arena *arena, MlirOperation op) {
  qo_ops inner = qo_collect(arena, op, NULL);
  qo_map known = {0}; // The ops inside, and the values found so far.
  for (int64_t i = 0; i < inner.count; ++i) qo_map_add(arena, &known, inner.at[i].ptr);
  QO_LIST(MlirValue) captured = {0};
  for (const MlirOperation *user = inner.at; user < inner.at + inner.count; ++user) {
    for (int64_t i = 0; i < qo_operand_count(*user); ++i) {
      MlirValue value = qo_operand(*user, i);
      MlirOperation owner = mlirValueIsAOpResult(value)
                                ? qo_parent(qo_def(value))
                                : mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
      if (QO_SAME(owner, op) || qo_map_get(&known, owner.ptr) ||
          !qo_map_add(arena, &known, value.ptr))
        continue;
      QO_PUSH(arena, &captured, value);
    }
  }
  return (qo_values){captured.at, captured.count};
}

bool qo_parse_typed_operands(qo_parser *p) {
  qo_types types;
  if (!qo_parse_operands(p)) return false;
  return qo_parser_waiting_operands(p) == 0 ||
         (qo_parse(p, ":") && qo_parse_types(p, &types) && qo_parser_resolve(p, types));
}

void qo_print_typed_operands(qo_printer *p, MlirOperation op) {
  qo_values operands = qo_operands(qo_printer_arena(p), op);
  if (operands.count == 0) return;
  qo_print(p, " ");
  qo_print_values(p, operands);
  qo_print(p, " : ");
  qo_print_types(p, qo_types_of(qo_printer_arena(p), operands));
}
