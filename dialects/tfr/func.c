// tfr.func, which is written like func.func. With a body it defines an op, and without one it
// states the signature of an op that exists.
#include "dialects/tfr/tfr.h"

#include "quant-opt/func.h"
#include "quant-opt/syntax.h"

#include <inttypes.h>

const char *qo_tfr_parameter_name(MlirOperation func, int64_t index) {
  return qo_as_string(qo_argument_attr(func, index, "tfr.name"));
}

static void print_entries(qo_printer *p, MlirAttribute dictionary) {
  if (qo_dict_entries(qo_printer_arena(p), dictionary).count == 0) return;
  qo_print(p, " ");
  qo_print_attr(p, dictionary);
}

static void print_results(qo_printer *p, MlirOperation func) {
  qo_types results = qo_function_results(qo_printer_arena(p), qo_func_type(func));
  if (results.count == 0) return;
  bool has_parentheses = results.count > 1 || qo_has_attr(func, "res_attrs");
  qo_print(p, has_parentheses ? " -> (" : " -> ");
  for (int64_t i = 0; i < results.count; ++i) {
    if (i > 0) qo_print(p, ", ");
    qo_print_type(p, results.at[i]);
    print_entries(p, qo_attr_at(qo_attr(func, "res_attrs"), i));
  }
  if (has_parentheses) qo_print(p, ")");
}

static void print_func(qo_printer *p, MlirOperation func) {
  if (qo_has_attr(func, "sym_visibility"))
    qo_print(p, " %s", qo_attr_string(func, "sym_visibility"));
  qo_print(p, " ");
  qo_print_symbol_name(p, qo_symbol_name(func));
  qo_print(p, "(");
  MlirBlock body = qo_block(func, 0);
  qo_types inputs = qo_function_inputs(qo_printer_arena(p), qo_func_type(func));
  for (int64_t i = 0; i < inputs.count; ++i) {
    MlirAttribute attrs = qo_attr_at(qo_attr(func, "arg_attrs"), i);
    if (i > 0) qo_print(p, ", ");
    if (!QO_IS_NULL(body)) {
      qo_print_argument(p, qo_argument(body, i), attrs);
    } else {
      qo_print_type(p, inputs.at[i]);
      print_entries(p, attrs);
    }
  }
  qo_print(p, ")");
  print_results(p, func);
  qo_print_attr_dict_with_keyword(
      p, func, QO_NAMES("sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"));
  if (QO_IS_NULL(body)) return;
  qo_print(p, " ");
  qo_print_region(p, mlirOperationGetRegion(func, 0), QO_WITH_TERMINATOR);
}

static bool verify_keys(MlirOperation func, MlirType type) {
  const char *key;
  for (int64_t i = 0; (key = qo_tfr_key(type, i)); ++i)
    if (!qo_has_attr(func, key))
      return qo_op_error(func, "uses the key '%s', which its `attributes {...}` do not list", key);
  return true;
}

static bool verify_inputs(MlirOperation func, MlirType type) {
  bool follows_attr = false;
  for (int64_t i = 0; i < mlirFunctionTypeGetNumInputs(type); ++i) {
    MlirType input = mlirFunctionTypeGetInput(type, i);
    if (qo_tfr_is_tensor(input) || qo_tfr_is_list(input)) {
      if (follows_attr) return qo_op_error(func, "must take its tensors before its attributes");
      if (!verify_keys(func, input)) return false;
    } else if (qo_is_tensor(input)) {
      return qo_op_error(func, "must take !tfr.tensor, not %s", qo_type_text(input));
    } else if (!qo_tfr_parameter_name(func, i)) {
      return qo_op_error(func, "needs a tfr.name on argument %" PRId64 ", which is an attribute",
                         i);
    } else {
      follows_attr = true;
    }
  }
  return true;
}

static bool verify_body(MlirOperation func, MlirType type) {
  MlirBlock body = qo_block(func, 0);
  if (QO_IS_NULL(body)) return true;
  bool agrees = mlirBlockGetNumArguments(body) == mlirFunctionTypeGetNumInputs(type);
  for (int64_t i = 0; agrees && i < mlirBlockGetNumArguments(body); ++i)
    agrees = QO_SAME(qo_type(qo_argument(body, i)), mlirFunctionTypeGetInput(type, i));
  if (!agrees) return qo_op_error(func, "has a block whose arguments are not those of its type");
  return qo_is(qo_last_op(body), "tfr.return") || qo_op_error(func, "must end in 'tfr.return'");
}

static bool verify_func(MlirOperation func) {
  MlirType type = qo_as_type(qo_attr(func, "function_type"));
  if (!mlirTypeIsAFunction(type)) return qo_op_error(func, "needs a function type");
  if (!verify_inputs(func, type)) return false;
  for (int64_t i = 0; i < mlirFunctionTypeGetNumResults(type); ++i) {
    MlirType result = mlirFunctionTypeGetResult(type, i);
    if (!qo_tfr_is_tensor(result) && !qo_tfr_is_list(result))
      return qo_op_error(func, "can give only tensors and lists of them, not %s",
                         qo_type_text(result));
    if (!verify_keys(func, result)) return false;
  }
  return verify_body(func, type);
}

static bool parse_return(qo_parser *p) {
  qo_types types = QO_NO_TYPES;
  return qo_parse_operands(p) && qo_parse_attr_dict(p) &&
         (qo_parser_waiting_operands(p) == 0 || (qo_parse(p, ":") && qo_parse_types(p, &types))) &&
         qo_parser_resolve(p, types);
}

static void print_return(qo_printer *p, MlirOperation op) {
  qo_values operands = qo_operands(qo_printer_arena(p), op);
  if (operands.count) qo_print(p, " ");
  qo_print_values(p, operands);
  qo_print_attr_dict(p, op, NULL);
  if (operands.count) qo_print(p, " : ");
  qo_print_types(p, qo_types_of(qo_printer_arena(p), operands));
}

static bool verify_return(MlirOperation op) {
  return qo_is(qo_parent(op), "tfr.func") || qo_op_error(op, "must end a 'tfr.func'");
}

const qo_op_def qo_tfr_function_ops[] = {
    {.name = "tfr.func",
     .traits = QO_SYMBOL | QO_ISOLATED,
     .attrs = QO_INHERENT({"arg_attrs", &qo_array_kind, QO_OPTIONAL},
                          {"function_type", &qo_type_attr_kind},
                          {"res_attrs", &qo_array_kind, QO_OPTIONAL}, {"sym_name", &qo_string_kind},
                          {"sym_visibility", &qo_string_kind, QO_OPTIONAL}),
     .regions = 1,
     .verify = verify_func,
     .parse = qo_parse_function,
     .print = print_func},
    {.name = "tfr.return",
     .traits = QO_TERMINATOR,
     .operands = QO_OPERANDS({"operands", NULL, QO_VARIADIC}),
     .verify = verify_return,
     .parse = parse_return,
     .print = print_return},
    {0},
};
