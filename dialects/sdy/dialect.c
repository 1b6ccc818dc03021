// The syntax and the ops of Shardy.
#include "dialects/sdy/sdy.h"
#include "dialects/stablehlo/ops.h"
#include "quant-opt/eval.h"

#include <inttypes.h>
#include <string.h>

//===--- Bracketed text -----------------------------------------------------------------------===//

static const char *accept_any(qo_parser *p, const char *const *tokens) {
  for (; *tokens; ++tokens)
    if (qo_accept(p, *tokens)) return *tokens;
  return NULL;
}

// The next token that is no punctuation, as it is written. NULL after an error.
static const char *parse_word(qo_parser *p) {
  MlirContext context = qo_parser_context(p);
  const char *keyword;
  MlirStringRef bytes;
  int64_t number;
  bool is_number;
  MlirAttribute symbol;
  if (qo_accept_keyword(p, &keyword)) return keyword;
  if (qo_accept_string(p, &bytes)) return qo_attr_text(mlirStringAttrGet(context, bytes));
  if (!qo_parse_optional_int(p, &number, &is_number)) return NULL;
  if (is_number) return qo_arena_printf(qo_parser_arena(p), "%" PRId64, number);
  if (!qo_parse_symbol_name(p, &symbol)) return NULL;
  return qo_attr_text(mlirFlatSymbolRefAttrGet(context, qo_as_bytes(symbol)));
}

// Keeps count of the open brackets. NULL after an error.
static const char *parse_token(qo_parser *p, int64_t *depth) {
  const char *token = accept_any(p, QO_NAMES("<", "[", "{", "("));
  if (token) {
    ++*depth;
    return token;
  }
  if (!*depth) {
    qo_parse_error(p, "expected an opening bracket");
    return NULL;
  }
  token = accept_any(p, QO_NAMES(">", "]", "}", ")"));
  *depth -= token != NULL;
  if (!token) token = accept_any(p, QO_NAMES(",", "=", ":", "?", "->", "*"));
  return token ? token : parse_word(p);
}

// Everything from an opening bracket to its partner, with a space after each comma. Null after an
// error.
static MlirAttribute parse_bracketed(qo_parser *p) {
  qo_string text = {0};
  int64_t depth = 0;
  do {
    const char *token = parse_token(p, &depth);
    if (!token) return (MlirAttribute){0};
    qo_string_printf(qo_parser_arena(p), &text, "%s%s", token, qo_str_eq(token, ",") ? " " : "");
  } while (depth);
  return qo_string_attr(qo_parser_context(p), text.text);
}

//===--- Attributes ---------------------------------------------------------------------------===//

static MlirAttribute parse_attr(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  MlirAttribute text = parse_bracketed(p);
  if (QO_IS_NULL(text)) return text;
  return qo_custom_attr(qo_parser_context(p), def, &text, 1, (MlirType){0});
}

static const char *text_of(MlirAttribute attr) { return qo_as_string(qo_attr_parameter(attr, 0)); }

static void print_attr(qo_printer *p, MlirAttribute attr) { qo_print(p, "%s", text_of(attr)); }

#define ROW(name) {"sdy", #name, .parse = parse_attr, .print = print_attr}
#define ATTR(name)                                                                                 \
  const qo_attr_def qo_sdy_##name##_row = ROW(name);                                               \
  QO_HLO_DEFINE_ROW_KIND(name##_kind, qo_sdy_##name##_row, "a #sdy." #name)
const qo_attr_def qo_sdy_op_sharding_rule_row = ROW(op_sharding_rule);
ATTR(manual_axes);
ATTR(mesh);
ATTR(sharding);
ATTR(sharding_per_value);

//===--- Ops ----------------------------------------------------------------------------------===//

// In an op, an attribute is written without its name.
static bool parse_bare(qo_parser *p, const char *name, const qo_attr_def *row) {
  MlirAttribute value = parse_attr(p, row, (MlirType){0});
  qo_parser_set_attr(p, name, value);
  return !QO_IS_NULL(value);
}

// sdy.mesh @mesh = <["x"=2]>
static bool parse_mesh(qo_parser *p) {
  MlirAttribute name;
  if (!qo_parse_symbol_name(p, &name)) return false;
  qo_parser_set_attr(p, "sym_name", name);
  return qo_parse(p, "=") && parse_bare(p, "mesh", &qo_sdy_mesh_row) && qo_parse_attr_dict(p);
}

static void print_mesh(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_symbol_name(p, qo_attr_string(op, "sym_name"));
  qo_print(p, " = %s", text_of(qo_attr(op, "mesh")));
  qo_print_attr_dict(p, op, QO_NAMES("sym_name", "mesh"));
}

// sdy.sharding_constraint %x <@mesh, [{"x"}]> : tensor<4xf32>
static bool parse_constraint(qo_parser *p) {
  MlirType type;
  return qo_parse_operand(p) && parse_bare(p, "sharding", &qo_sdy_sharding_row) &&
         qo_parse_attr_dict(p) && qo_parse(p, ":") && qo_parse_type(p, &type) &&
         qo_hlo_resolve_signature(
             p, qo_function_type(qo_parser_context(p), QO_TYPES(type), QO_TYPES(type)));
}

static void print_constraint(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_value(p, qo_operand(op, 0));
  qo_print(p, " %s", text_of(qo_attr(op, "sharding")));
  qo_print_attr_dict(p, op, QO_NAMES("sharding"));
  qo_print(p, " : ");
  qo_print_type(p, qo_result_type(op, 0));
}

static bool verify_constraint(MlirOperation op) {
  return QO_SAME(qo_operand_type(op, 0), qo_result_type(op, 0)) ||
         qo_op_error(op, "must keep the type %s", qo_type_text(qo_operand_type(op, 0)));
}

// "name=[...]", for a #sdy.sharding_per_value<[...]>.
static bool parse_shardings(qo_parser *p, const char *name) {
  if (!qo_parse(p, name) || !qo_parse(p, "=")) return false;
  MlirContext context = qo_parser_context(p);
  MlirAttribute list = parse_bracketed(p);
  if (QO_IS_NULL(list)) return false;
  list = qo_string_attr(context, qo_arena_printf(qo_parser_arena(p), "<%s>", qo_as_string(list)));
  qo_parser_set_attr(
      p, name, qo_custom_attr(context, &qo_sdy_sharding_per_value_row, &list, 1, (MlirType){0}));
  return true;
}

static void print_shardings(qo_printer *p, MlirOperation op, const char *name) {
  const char *text = text_of(qo_attr(op, name));
  qo_print(p, " %s=%.*s", name, (int)strlen(text) - 2, text + 1);
}

// sdy.manual_computation(%x) in_shardings=[...] out_shardings=[...] manual_axes={...} (%a: T) {...}
static bool parse_manual(qo_parser *p) {
  if (!qo_parse(p, "(") || !qo_parse_operands(p) || !qo_parse(p, ")") ||
      !parse_shardings(p, "in_shardings") || !parse_shardings(p, "out_shardings") ||
      !qo_parse(p, "manual_axes") || !qo_parse(p, "=") ||
      !parse_bare(p, "manual_axes", &qo_sdy_manual_axes_row) || !qo_parse(p, "("))
    return false;
  for (int64_t i = 0; !qo_accept(p, ")"); ++i)
    if ((i && !qo_parse(p, ",")) || !qo_parse_argument(p, i, true)) return false;
  return qo_parse_region(p, NULL) && qo_parse_attr_dict(p) && qo_parse(p, ":") &&
         qo_hlo_parse_signature(p);
}

static void print_manual(qo_printer *p, MlirOperation op) {
  qo_print(p, "(");
  qo_print_values(p, qo_operands(qo_printer_arena(p), op));
  qo_print(p, ")");
  print_shardings(p, op, "in_shardings");
  print_shardings(p, op, "out_shardings");
  qo_print(p, " manual_axes=%s (", text_of(qo_attr(op, "manual_axes")));
  for (int64_t i = 0; i < mlirBlockGetNumArguments(qo_block(op, 0)); ++i) {
    if (i) qo_print(p, ", ");
    qo_print_argument(p, qo_argument(qo_block(op, 0), i), (MlirAttribute){0});
  }
  qo_print(p, ") ");
  qo_print_region(p, mlirOperationGetRegion(op, 0), QO_WITH_TERMINATOR);
  qo_print_attr_dict(p, op, QO_NAMES("in_shardings", "out_shardings", "manual_axes"));
  qo_print(p, " : ");
  qo_print_op_type(p, op);
}

#define CONSTRAINT(name)                                                                           \
  name, QO_PURE | QO_SEES_STORAGE, QO_OPERANDS({"input"}), QO_RESULTS({"result"}),                 \
      QO_INHERENT({"sharding", &sharding_kind}), .verify = verify_constraint,                      \
      .evaluate = qo_evaluate_identity, .parse = parse_constraint, .print = print_constraint

// Attributes are listed in the order of the bytecode.
static const qo_op_def ops[] = {
    {"sdy.manual_computation", QO_EFFECTS_OF_BODY | QO_ISOLATED,
     QO_OPERANDS({"tensors", NULL, QO_VARIADIC}), QO_RESULTS({"results", NULL, QO_VARIADIC}),
     QO_INHERENT({"in_shardings", &sharding_per_value_kind}, {"manual_axes", &manual_axes_kind},
                 {"out_shardings", &sharding_per_value_kind}),
     .regions = 1, .terminator = "sdy.return", .parse = parse_manual, .print = print_manual},
    {"sdy.mesh", QO_SYMBOL,
     .attrs = QO_INHERENT({"mesh", &mesh_kind}, {"sym_name", &qo_string_kind}), .parse = parse_mesh,
     .print = print_mesh},
    {CONSTRAINT("sdy.reshard")},
    {"sdy.return", QO_PURE | QO_TERMINATOR, QO_OPERANDS({"results", NULL, QO_VARIADIC}),
     QO_HLO_SYNTAX(" $operands$attrs$operand_types")},
    {CONSTRAINT("sdy.sharding_constraint")},
    {"sdy.sharding_group", .operands = QO_OPERANDS({"input"}),
     .attrs = QO_INHERENT({"group_id", &qo_i64_kind}), .evaluate = qo_evaluate_identity,
     QO_HLO_SYNTAX(" $operands group_id=$int(group_id)$attrs$operand_types")},
    {0},
};

const qo_dialect_def qo_sdy_dialect = {
    .name = "sdy",
    .op_tables = QO_OP_TABLES(ops),
    .attrs = QO_ATTR_ROWS(&qo_sdy_manual_axes_row, &qo_sdy_mesh_row, &qo_sdy_op_sharding_rule_row,
                          &qo_sdy_sharding_row, &qo_sdy_sharding_per_value_row),
    .allows_unknown_ops = true,
    .loads_on_demand = true,
    .bytecode = &qo_sdy_codec,
};
