#include "dialects/tfr/syntax.h"

#include "dialects/tfr/tfr.h"

static bool parse_op_type(qo_parser *p) {
  MlirType type;
  if (!qo_parse_attr_dict(p) || !qo_parse(p, ":") || !qo_parse_type(p, &type)) return false;
  if (!mlirTypeIsAFunction(type)) return qo_parse_error_at_name(p, "needs a function type");
  qo_parser_add_results(p, qo_function_results(qo_parser_arena(p), type));
  return qo_parser_resolve(p, qo_function_inputs(qo_parser_arena(p), type));
}

static void print_op_type(qo_printer *p, MlirOperation op) {
  qo_print_attr_dict(p, op, QO_NAMES("callee"));
  qo_print(p, " : ");
  qo_print_op_type(p, op);
}

static bool parse_result(qo_parser *p) {
  MlirType type;
  if (!qo_parse_attr_dict(p) || !qo_parse(p, "->") || !qo_parse_type(p, &type)) return false;
  qo_parser_add_results(p, QO_TYPES(type));
  return true;
}

static void print_result(qo_printer *p, MlirOperation op, const char *const *elided) {
  qo_print_attr_dict(p, op, elided);
  qo_print(p, " -> ");
  qo_print_type(p, qo_result_type(op, 0));
}

bool qo_tfr_parse_like_call(qo_parser *p) {
  if (qo_parser_row(p)->attrs) {
    MlirAttribute name;
    if (!qo_parse_symbol_name(p, &name)) return false;
    qo_parser_set_attr(p, "callee", qo_symbol_attr(qo_parser_context(p), qo_as_string(name)));
  }
  return qo_parse(p, "(") && qo_parse_operands(p) && qo_parse(p, ")") && parse_op_type(p);
}

void qo_tfr_print_like_call(qo_printer *p, MlirOperation op) {
  if (qo_row(op)->attrs) {
    qo_print(p, " ");
    qo_print_attr(p, qo_attr(op, "callee"));
  }
  qo_print(p, "(");
  qo_print_values(p, qo_operands(qo_printer_arena(p), op));
  qo_print(p, ")");
  print_op_type(p, op);
}

bool qo_tfr_parse_query(qo_parser *p) {
  MlirType type = qo_tfr_type(qo_parser_context(p), qo_parser_row(p)->details);
  bool ok = qo_parse_operands(p);
  while (ok && qo_parser_waiting_operands(p) > 0) ok = qo_parser_resolve(p, QO_TYPES(type));
  return ok && parse_result(p);
}

void qo_tfr_print_query(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_values(p, qo_operands(qo_printer_arena(p), op));
  print_result(p, op, NULL);
}

bool qo_tfr_is_plain_query(MlirOperation op) { return !qo_tfr_key(qo_operand_type(op, 0), 0); }

bool qo_tfr_parse_constant(qo_parser *p) {
  MlirAttribute value;
  if (!qo_parse_attr(p, (MlirType){0}, &value)) return false;
  qo_parser_set_attr(p, "value", value);
  return parse_result(p);
}

void qo_tfr_print_constant(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_attr(p, qo_attr(op, "value"));
  print_result(p, op, QO_NAMES("value"));
}

bool qo_tfr_parse_get_element(qo_parser *p) {
  return qo_parse_operand(p) && qo_parse(p, "[") && qo_parse_operand(p) && qo_parse(p, "]") &&
         parse_op_type(p);
}

void qo_tfr_print_get_element(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_value(p, qo_operand(op, 0));
  qo_print(p, "[");
  qo_print_value(p, qo_operand(op, 1));
  qo_print(p, "]");
  print_op_type(p, op);
}
