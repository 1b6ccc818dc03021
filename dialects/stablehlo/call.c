// composite and custom_call, whose meaning lies outside of the op.
#include "dialects/common/attrs.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "quant-opt/func.h"

#include <ctype.h>

//===--- composite ----------------------------------------------------------------------------===//

// A dialect's name, and then one or more words with a dot before each.
static bool is_namespaced(MlirStringRef name) {
  if (!name.length || !isalpha((unsigned char)name.data[0])) return false;
  bool has_dot = false;
  for (size_t i = 1; i < name.length; ++i) {
    int c = (unsigned char)name.data[i];
    bool starts_word = c == '.' && name.data[i - 1] != '.' && i + 1 < name.length;
    if (!starts_word && !isalnum(c) && c != '_' && !(c == '$' && has_dot)) return false;
    has_dot = has_dot || starts_word;
  }
  return has_dot;
}

static bool check_composite(MlirOperation op, qo_error *error) {
  return is_namespaced(qo_as_bytes(qo_attr(op, "name"))) ||
         qo_hlo_violates(error, 1, "the name must be like \"namespace.op\", not %s",
                         qo_attr_text(qo_attr(op, "name")));
}

static bool verify_decomposition(MlirOperation op, qo_symbols *symbols) {
  const char *name = qo_as_symbol(qo_attr(op, "decomposition"));
  MlirOperation func = qo_symbols_lookup(symbols, op, name);
  if (!qo_is(func, "func.func")) return qo_op_error(op, "there is no function @%s (C2)", name);
  QO_SCRATCH(arena);
  MlirType type =
      qo_function_type(qo_context(op), qo_operand_types(&arena, op), qo_result_types(&arena, op));
  return QO_SAME(type, qo_func_type(func)) ||
         qo_op_error(op, "has the type %s, but @%s has %s (C3, C4)", qo_type_text(type), name,
                     qo_type_text(qo_func_type(func)));
}

static bool evaluate_composite(qo_eval *e, MlirOperation op) {
  return qo_return_region(e, qo_eval_function(e, qo_as_symbol(qo_attr(op, "decomposition"))),
                          e->inputs);
}

//===--- custom_call --------------------------------------------------------------------------===//

static bool check_backend_config(MlirOperation op, qo_error *error) {
  int64_t version = qo_attr_int(op, "api_version");
  if (version < 0 || version > QO_HLO_TYPED_FFI)
    return qo_fail(error, "api_version must be from 0 to %d", QO_HLO_TYPED_FFI);
  if (!qo_has_attr(op, "backend_config")) return true;
  const qo_attr_kind *kind = version == QO_HLO_TYPED_FFI ? &qo_dict_kind : &qo_string_kind;
  return kind->holds(qo_attr(op, "backend_config")) ||
         qo_fail(error, "with api_version %" PRId64 ", backend_config must be %s", version,
                 kind->summary);
}

static bool check_layout_list(const char *name, MlirAttribute layouts, qo_types types,
                              qo_error *error) {
  if (qo_list_size(layouts) != types.count)
    return qo_fail(error, "%s must have %" PRId64 " entries", name, types.count);
  for (int64_t i = 0; i < types.count; ++i) {
    qo_dims layout = qo_as_dims(qo_attr_at(layouts, i));
    MlirType type = types.at[i];
    if (mlirTypeIsATuple(type)) return qo_fail(error, "%s cannot describe a tuple", name);
    if (qo_is_tensor(type) && !qo_has_rank(type)) continue;
    if (layout.count != qo_shape(type).count || !qo_dims_is_permutation(layout))
      return qo_fail(error, "%s in %s does not permute the axes of %s", QO_HLO_TEXT(layout), name,
                     qo_type_text(type));
  }
  return true;
}

// Aliases and layouts treat several results, and one that is a tuple, alike.
static MlirType output_type(qo_arena *arena, MlirOperation op) {
  qo_types results = qo_result_types(arena, op);
  return results.count == 1 ? results.at[0]
                            : mlirTupleTypeGet(qo_context(op), results.count, results.at);
}

static bool check_layouts(qo_arena *arena, MlirOperation op, qo_error *error) {
  if (qo_has_attr(op, "operand_layouts") != qo_has_attr(op, "result_layouts"))
    return qo_fail(error, "needs both operand_layouts and result_layouts, or neither");
  if (!qo_has_attr(op, "operand_layouts")) return true;
  MlirType output = output_type(arena, op);
  qo_types results =
      mlirTypeIsATuple(output) ? qo_hlo_tuple_types(arena, output) : QO_TYPES(output);
  return check_layout_list("operand_layouts", qo_attr(op, "operand_layouts"),
                           qo_operand_types(arena, op), error) &&
         check_layout_list("result_layouts", qo_attr(op, "result_layouts"), results, error);
}

// Null if the path leads out of the tuples.
static MlirType part_at(MlirType type, qo_dims path) {
  for (int64_t i = 0; i < path.count; ++i) {
    if (QO_IS_NULL(type) || !mlirTypeIsATuple(type) || path.at[i] < 0 ||
        path.at[i] >= mlirTupleTypeGetNumTypes(type))
      return (MlirType){0};
    type = mlirTupleTypeGetType(type, path.at[i]);
  }
  return type;
}

static bool check_aliases(qo_arena *arena, MlirOperation op, qo_error *error) {
  MlirAttribute aliases = qo_attr(op, "output_operand_aliases");
  for (int64_t i = 0; i < qo_list_size(aliases); ++i) {
    qo_hlo_alias alias = qo_hlo_as_alias(qo_attr_at(aliases, i));
    MlirType operand =
        part_at(qo_operand_type(op, alias.operand_index), alias.operand_tuple_indices);
    MlirType output = part_at(output_type(arena, op), alias.output_tuple_indices);
    if (QO_IS_NULL(operand) || QO_IS_NULL(output))
      return qo_fail(error, "alias %" PRId64 " names %s that the op does not have", i,
                     QO_IS_NULL(operand) ? "an operand" : "an output");
    if (!QO_SAME(operand, output))
      return qo_fail(error, "alias %" PRId64 " joins a %s to a %s", i, qo_type_text(operand),
                     qo_type_text(output));
  }
  return true;
}

static bool check_custom_call(MlirOperation op, qo_error *error) {
  QO_SCRATCH(arena);
  return check_layouts(&arena, op, error) && check_aliases(&arena, op, error) &&
         check_backend_config(op, error);
}

static bool lacks_side_effect(MlirOperation op) { return !qo_attr_bool(op, "has_side_effect"); }

//===--- Rows ---------------------------------------------------------------------------------===//

static bool is_layout(MlirAttribute attr) {
  return mlirAttributeIsADenseIntElements(attr) && qo_rank(mlirAttributeGetType(attr)) == 1 &&
         mlirTypeIsAIndex(qo_element_type(mlirAttributeGetType(attr)));
}

static bool is_alias(MlirAttribute attr) { return qo_attr_row(attr) == &qo_hlo_alias_row; }
static bool are_aliases(MlirAttribute attr) { return qo_is_array_of(attr, is_alias); }
static bool are_layouts(MlirAttribute attr) { return qo_is_array_of(attr, is_layout); }
static bool are_symbols(MlirAttribute attr) { return qo_is_array_of(attr, qo_symbol_kind.holds); }

static const qo_attr_kind aliases_kind = {"a list of #stablehlo.output_operand_alias", are_aliases};
static const qo_attr_kind layouts_kind = {"a list of dense vectors of index", are_layouts};
static const qo_attr_kind symbols_kind = {"a list of symbols", are_symbols};

static bool has_no_regions(MlirOperation op) { return mlirOperationGetNumRegions(op) == 0; }

const qo_op_def qo_hlo_call_ops[] = {
    {"stablehlo.composite", QO_SEES_STORAGE | QO_VARIADIC_REGIONS,
     QO_OPERANDS({"inputs", &qo_hlo_value, QO_VARIADIC}), QO_HLO_RESULTS(qo_hlo_value),
     QO_INHERENT(
         {"name", &qo_string_kind}, {"composite_attributes", &qo_dict_kind, QO_OPTIONAL, "{}"},
         {"decomposition", &qo_symbol_kind}, {"version", &qo_i32_kind, QO_OPTIONAL, "0 : i32"}),
     .verify_symbols = verify_decomposition, .evaluate = evaluate_composite,
     .is_printable = has_no_regions,
     QO_HLO_SYNTAX(" $string(name) $operands$attrs : $signature", .check = check_composite)},
    {"stablehlo.custom_call", QO_SEES_STORAGE,
     QO_OPERANDS({"inputs", &qo_hlo_loose_value, QO_VARIADIC}), QO_HLO_RESULTS(qo_hlo_loose_value),
     QO_INHERENT({"call_target_name", &qo_string_kind},
                 {"has_side_effect", &qo_bool_kind, QO_OPTIONAL, "false"},
                 {"backend_config", NULL, QO_OPTIONAL},
                 {"api_version", &qo_i32_kind, QO_OPTIONAL, "1 : i32"},
                 {"called_computations", &symbols_kind, QO_OPTIONAL, "[]"},
                 {"operand_layouts", &layouts_kind, QO_OPTIONAL},
                 {"result_layouts", &layouts_kind, QO_OPTIONAL},
                 {"result_tilings", &qo_array_kind, QO_OPTIONAL},
                 {"output_operand_aliases", &aliases_kind, QO_OPTIONAL, "[]"}),
     .is_pure = lacks_side_effect, .evaluate = qo_hlo_evaluate_custom_call,
     .prepare = qo_hlo_prepare_custom_call,
     QO_HLO_SYNTAX(" $symbol(call_target_name)($operands)$attrs : $signature",
                   .check = check_custom_call)},
    {0},
};
