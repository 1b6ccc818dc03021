// The part of syntax.h that is made of its other primitives.
#include "quant-opt/syntax.h"

bool qo_parse(qo_parser *p, const char *token) {
  return qo_accept(p, token) || qo_parse_error(p, "expected '%s'", token);
}

bool qo_parse_keyword(qo_parser *p, const char **out_keyword) {
  return qo_accept_keyword(p, out_keyword) || qo_parse_error(p, "expected a keyword");
}

bool qo_parse_string(qo_parser *p, MlirStringRef *out_bytes) {
  return qo_accept_string(p, out_bytes) || qo_parse_error(p, "expected a string");
}

bool qo_parse_types(qo_parser *p, qo_types *out_types) {
  QO_LIST(MlirType) types = {0};
  do {
    MlirType type;
    if (!qo_parse_type(p, &type)) return false;
    QO_PUSH(qo_parser_arena(p), &types, type);
  } while (qo_accept(p, ","));
  *out_types = (qo_types){types.at, types.count};
  return true;
}

bool qo_parse_operand(qo_parser *p) {
  return qo_parse_operand_at(p, qo_parser_waiting_operands(p));
}

bool qo_parse_operands(qo_parser *p) {
  bool has_any;
  if (!qo_parse_optional_operand(p, &has_any)) return false;
  while (has_any && qo_accept(p, ","))
    if (!qo_parse_operand(p)) return false;
  return true;
}

void qo_print_types(qo_printer *p, qo_types types) {
  for (int64_t i = 0; i < types.count; ++i) {
    if (i) qo_print(p, ", ");
    qo_print_type(p, types.at[i]);
  }
}

void qo_print_values(qo_printer *p, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i) {
    if (i) qo_print(p, ", ");
    qo_print_value(p, values.at[i]);
  }
}
