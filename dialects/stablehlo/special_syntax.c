// The syntax of constant, reduce and while.
#include "dialects/common/blocks.h"
#include "dialects/stablehlo/checks.h"
#include "quant-opt/builder.h"

#include <string.h>

//===--- constant -----------------------------------------------------------------------------===//

// A quantized constant's type is not its value's, so it is written `() <{value = ...}> : () -> T`.
static bool parse_constant_with_type(qo_parser *p) {
  if (!qo_parse(p, ")")) return false;
  if (qo_accept(p, "<") && !(qo_parse_attr_dict(p) && qo_parse(p, ">"))) return false;
  return qo_parse_attr_dict(p) && qo_parse(p, ":") && qo_hlo_parse_signature(p);
}

bool qo_hlo_parse_constant(qo_parser *p) {
  if (qo_accept(p, "(")) return parse_constant_with_type(p);
  MlirAttribute value;
  if (!qo_parse_attr_dict(p) || !qo_parse_attr(p, (MlirType){0}, &value)) return false;
  if (!qo_elements_kind.holds(value))
    return qo_parse_error_at_name(p, "expected %s", qo_elements_kind.summary);
  qo_parser_set_attr(p, "value", value);
  qo_parser_add_results(p, QO_TYPES(mlirAttributeGetType(value)));
  return true;
}

void qo_hlo_print_constant(qo_printer *p, MlirOperation op) {
  MlirAttribute value = qo_attr(op, "value");
  if (QO_SAME(mlirAttributeGetType(value), qo_result_type(op, 0))) {
    qo_print_attr_dict(p, op, QO_NAMES("value"));
    qo_print(p, " ");
    qo_print_attr(p, value);
    return;
  }
  qo_print(p, "() <{value = ");
  qo_print_attr(p, value);
  qo_print(p, "}>");
  qo_print_attr_dict(p, op, QO_NAMES("value"));
  qo_print(p, " : ");
  qo_print_op_type(p, op);
}

//===--- reduce -------------------------------------------------------------------------------===//

static bool can_be_applied(const char *name) {
  if (!qo_str_starts_with(name, "stablehlo.") && !qo_str_starts_with(name, "mhlo.")) return false;
  for (const qo_op_def *row = qo_hlo_elementwise_ops; row->name; ++row)
    if (qo_str_eq(strchr(row->name, '.'), strchr(name, '.')))
      return row->traits & QO_HLO_COMMUTATIVE;
  return false;
}

// The body that `applies NAME` stands for. All of it has the location of the reduce.
static bool add_applied_body(qo_parser *p, const char *name, MlirType input) {
  MlirLocation loc = qo_parser_loc(p);
  if (!qo_parse_optional_loc(p, &loc)) return false;
  qo_parser_set_loc(p, loc);
  MlirType scalar = qo_hlo_scalar_like(input);
  MlirBlock body = mlirBlockCreate(2, (MlirType[]){scalar, scalar}, (MlirLocation[]){loc, loc});
  mlirRegionAppendOwnedBlock(qo_parser_add_region(p), body);
  MlirOperation applied = qo_create_detached(loc, name, QO_TYPES(scalar),
                                             qo_arguments(qo_parser_arena(p), body), QO_NO_ATTRS);
  mlirBlockAppendOwnedOperation(body, applied);
  const char *terminator = qo_str_starts_with(name, "mhlo.") ? "mhlo.return" : "stablehlo.return";
  mlirBlockAppendOwnedOperation(body,
                                qo_create_detached(loc, terminator, QO_NO_TYPES,
                                                   QO_VALUES(qo_result(applied, 0)), QO_NO_ATTRS));
  return true;
}

// "reducer(%a0: T, %b0: T) (%a1: T, %b1: T) {...}", where the block takes a0, a1, b0, b1.
static bool parse_reducer(qo_parser *p) {
  if (!qo_parse(p, "reducer")) return false;
  for (int64_t pairs = 0; qo_accept(p, "("); ++pairs)
    if (!qo_parse_argument(p, pairs, true) || !qo_parse(p, ",") ||
        !qo_parse_argument(p, 2 * pairs + 1, true) || !qo_parse(p, ")"))
      return false;
  MlirRegion region;
  return qo_parse_region(p, &region);
}

bool qo_hlo_parse_reduce(qo_parser *p) {
  for (int64_t inputs = 0; qo_accept(p, "("); ++inputs) {
    if (!qo_parse_operand_at(p, inputs) || !qo_parse(p, "init") || !qo_parse(p, ":") ||
        !qo_parse_operand(p) || !qo_parse(p, ")"))
      return false;
    if (!qo_accept(p, ",")) break;
  }
  const char *applied = NULL;
  if (qo_accept(p, "applies") && !qo_parse_op_name(p, &applied)) return false;
  if (applied && !can_be_applied(applied))
    return qo_parse_error_at_name(p, "can apply a commutative op of two operands, not %s", applied);

  MlirAttribute dimensions;
  MlirType type;
  if (!qo_parse(p, "across") || !qo_parse(p, "dimensions") || !qo_parse(p, "=") ||
      !qo_hlo_parse_dims_attr(p, &dimensions) || !qo_parse_attr_dict(p) || !qo_parse(p, ":") ||
      !qo_parse_type(p, &type))
    return false;
  qo_parser_set_attr(p, "dimensions", dimensions);
  if (!qo_hlo_resolve_signature(p, type)) return false;
  if (!applied) return parse_reducer(p);
  if (!mlirFunctionTypeGetNumInputs(type) || !qo_is_tensor(mlirFunctionTypeGetInput(type, 0)))
    return qo_parse_error_at_name(p, "needs a tensor to apply %s to", applied);
  return add_applied_body(p, applied, mlirFunctionTypeGetInput(type, 0));
}

// The op that is all of the body, if parsing `applies` would bring the same body back.
static MlirOperation applied_op(MlirOperation reduce) {
  MlirBlock body = qo_block(reduce, 0);
  MlirOperation applied = qo_only_op(body);
  if (!can_be_applied(qo_name(applied)) || qo_operand_count(reduce) != 2) return (MlirOperation){0};
  MlirType scalar = qo_hlo_scalar_like(qo_operand_type(reduce, 0));
  bool is_implied = QO_SAME(qo_operand(qo_last_op(body), 0), qo_result(applied, 0)) &&
                    QO_SAME(qo_result_type(applied, 0), scalar);
  for (int64_t i = 0; i < 2; ++i)
    is_implied &= QO_SAME(qo_operand(applied, i), qo_argument(body, i)) &&
                  QO_SAME(qo_operand_type(applied, i), scalar);
  return is_implied ? applied : (MlirOperation){0};
}

void qo_hlo_print_reduce(qo_printer *p, MlirOperation op) {
  int64_t inputs = qo_operand_count(op) / 2;
  for (int64_t i = 0; i < inputs; ++i) {
    qo_print(p, i ? ", (" : "(");
    qo_print_value(p, qo_operand(op, i));
    qo_print(p, " init: ");
    qo_print_value(p, qo_operand(op, inputs + i));
    qo_print(p, ")");
  }
  MlirOperation applied = applied_op(op);
  if (!QO_IS_NULL(applied)) qo_print(p, " applies %s", qo_written_name(applied));
  qo_print(p, " across dimensions = ");
  qo_hlo_print_dims_attr(p, qo_attr(op, "dimensions"));
  qo_print_attr_dict(p, op, QO_NAMES("dimensions"));
  qo_print(p, " : ");
  qo_print_op_type(p, op);
  if (!QO_IS_NULL(applied)) return;

  qo_print_newline(p);
  qo_print(p, " reducer");
  for (int64_t i = 0; i < inputs; ++i) {
    qo_print(p, "(");
    qo_print_argument(p, qo_argument(qo_block(op, 0), i), (MlirAttribute){0});
    qo_print(p, ", ");
    qo_print_argument(p, qo_argument(qo_block(op, 0), inputs + i), (MlirAttribute){0});
    qo_print(p, ") ");
  }
  qo_print(p, " ");
  qo_print_region(p, mlirOperationGetRegion(op, 0), QO_WITH_TERMINATOR);
}

//===--- while --------------------------------------------------------------------------------===//

bool qo_hlo_parse_while(qo_parser *p) {
  if (!qo_parse(p, "(")) return false;
  int64_t count = 0;
  for (; !qo_accept(p, ")"); ++count)
    if ((count && !qo_parse(p, ",")) || !qo_parse_argument(p, count, false) || !qo_parse(p, "=") ||
        !qo_parse_operand(p))
      return false;
  qo_types types = QO_NO_TYPES;
  if (count && !(qo_parse(p, ":") && qo_parse_types(p, &types))) return false;
  if (!qo_hlo_resolve_signature(p, qo_function_type(qo_parser_context(p), types, types)))
    return false;
  for (int64_t i = 0; i < count; ++i) qo_parser_set_argument_type(p, i, types.at[i]);
  MlirRegion region;
  return qo_parse_attr_dict_with_keyword(p) && qo_parse(p, "cond") && qo_parse_region(p, &region) &&
         qo_parse(p, "do") && qo_parse_region(p, &region);
}

void qo_hlo_print_while(qo_printer *p, MlirOperation op) {
  qo_values operands = qo_operands(qo_printer_arena(p), op);
  qo_print(p, "(");
  for (int64_t i = 0; i < operands.count; ++i) {
    if (i) qo_print(p, ", ");
    qo_print_value(p, qo_argument(qo_block(op, 1), i));
    qo_print(p, " = ");
    qo_print_value(p, operands.at[i]);
  }
  qo_print(p, operands.count ? ") : " : ")");
  qo_print_types(p, qo_types_of(qo_printer_arena(p), operands));
  qo_print_attr_dict_with_keyword(p, op, NULL);
  qo_print_newline(p);
  qo_print(p, " cond ");
  qo_print_region(p, mlirOperationGetRegion(op, 0), QO_WITH_TERMINATOR);
  qo_print(p, " do ");
  qo_print_region(p, mlirOperationGetRegion(op, 1), QO_WITH_TERMINATOR);
}
