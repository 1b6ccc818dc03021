// vhlo.func_v1 @name(%argument: type) -> (types) { ... } {other attributes}
#include "dialects/vhlo/forms.h"
#include "dialects/vhlo/ops.h"
#include "quant-opt/syntax.h"

static MlirAttribute plain_attr(MlirOperation func, const char *name) {
  return qo_vhlo_unwrap_attr(qo_attr(func, name));
}

bool qo_vhlo_func_is_printable(MlirOperation func) {
  MlirType type = qo_as_type(plain_attr(func, "function_type"));
  MlirBlock body = qo_block(func, 0);
  return qo_as_string(plain_attr(func, "sym_name")) && !QO_IS_NULL(body) && !QO_IS_NULL(type) &&
         mlirTypeIsAFunction(type) &&
         !QO_SAME(plain_attr(func, "function_type"), qo_attr(func, "function_type")) &&
         mlirFunctionTypeGetNumInputs(type) == mlirBlockGetNumArguments(body);
}

void qo_vhlo_print_func(qo_printer *p, MlirOperation func) {
  qo_print(p, " ");
  qo_print_symbol_name(p, qo_as_string(plain_attr(func, "sym_name")));
  qo_print(p, "(");
  qo_values arguments = qo_arguments(qo_printer_arena(p), qo_block(func, 0));
  for (int64_t i = 0; i < arguments.count; ++i) {
    if (i > 0) qo_print(p, ", ");
    qo_print_argument(p, arguments.at[i], (MlirAttribute){0});
  }
  qo_print(p, ") -> (");
  MlirType type = qo_as_type(plain_attr(func, "function_type"));
  for (int64_t i = 0; i < mlirFunctionTypeGetNumResults(type); ++i) {
    if (i > 0) qo_print(p, ", ");
    qo_print_type(p, qo_vhlo_wrap_type(mlirFunctionTypeGetResult(type, i)));
  }
  qo_print(p, ") ");
  qo_print_region(p, mlirOperationGetRegion(func, 0), QO_WITH_TERMINATOR);
  qo_print_attr_dict(p, func, QO_NAMES("sym_name", "function_type"));
}

static bool parse_arguments(qo_parser *p) {
  if (!qo_parse(p, "(")) return false;
  if (qo_accept(p, ")")) return true;
  int64_t count = 0;
  do {
    if (!qo_parse_argument(p, count++, true)) return false;
  } while (qo_accept(p, ","));
  return qo_parse(p, ")");
}

bool qo_vhlo_parse_func(qo_parser *p) {
  MlirAttribute name;
  qo_types results = QO_NO_TYPES;
  MlirRegion body;
  if (!qo_parse_symbol_name(p, &name) || !parse_arguments(p) || !qo_parse(p, "->") ||
      !qo_parse(p, "(") ||
      !(qo_accept(p, ")") || (qo_parse_types(p, &results) && qo_parse(p, ")"))) ||
      !qo_parse_region(p, &body) || !qo_parse_attr_dict(p))
    return false;

  qo_arena *arena = qo_parser_arena(p);
  qo_types inputs = qo_types_of(arena, qo_arguments(arena, mlirRegionGetFirstBlock(body)));
  MlirType type =
      qo_function_type(qo_parser_context(p), qo_map_types(arena, inputs, qo_vhlo_unwrap_type),
                       qo_map_types(arena, results, qo_vhlo_unwrap_type));
  qo_error error;
  MlirAttribute type_attr =
      qo_vhlo_admit_attr(&(qo_vhlo_gate){QO_VHLO_NEWEST, arena}, mlirTypeAttrGet(type), &error);
  if (QO_IS_NULL(type_attr)) return qo_parse_error_at_name(p, "%s", error.message);
  qo_parser_set_attr(p, "sym_name", qo_vhlo_wrap_attr(name));
  qo_parser_set_attr(p, "function_type", type_attr);
  return true;
}
