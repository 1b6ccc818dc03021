#include "dialects/common/blocks.h"

MlirOperation qo_only_op(MlirBlock block) {
  MlirOperation last = qo_last_op(block);
  if (QO_IS_NULL(last)) return last;
  MlirOperation first = qo_first_op(block);
  return QO_SAME(mlirOperationGetNextInBlock(first), last) ? first : (MlirOperation){0};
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
