// Each argument of the body stands for `n` replicated operands, or for one packed operand that all
// replicas share. The replicated ones come first.
#include "dialects/tf_device/replicate.h"

#include "lib/ir/single_block.h"

#include <inttypes.h>

typedef struct {
  QO_LIST(MlirType) replicated, packed; // One for each operand.
  int64_t replicated_arguments;
} input_types;

// [%a, %b] as %x: T, or %a as %x: T
static bool parse_input(qo_parser *p, input_types *types) {
  int64_t replicas = 0;
  if (qo_accept(p, "[")) {
    do {
      if (!qo_parse_operand_at(p, types->replicated.count + replicas++)) return false;
    } while (qo_accept(p, ","));
    if (!qo_parse(p, "]")) return false;
  } else if (!qo_parse_operand(p)) {
    return false;
  }
  int64_t position = types->replicated_arguments + (replicas ? 0 : types->packed.count);
  MlirType type;
  if (!qo_parse(p, "as") || !qo_parse_argument(p, position, false) || !qo_parse(p, ":") ||
      !qo_parse_type(p, &type))
    return false;
  qo_parser_set_argument_type(p, position, type);
  types->replicated_arguments += replicas > 0;
  for (int64_t i = 0; i < replicas; ++i) QO_PUSH(qo_parser_arena(p), &types->replicated, type);
  if (!replicas) QO_PUSH(qo_parser_arena(p), &types->packed, type);
  return true;
}

static bool parse_inputs(qo_parser *p) {
  input_types types = {0};
  if (qo_accept(p, "(") && !qo_accept(p, ")")) {
    do {
      if (!parse_input(p, &types)) return false;
    } while (qo_accept(p, ","));
    if (!qo_parse(p, ")")) return false;
  }
  if (!qo_parse_attr_dict(p)) return false;
  int32_t sizes[] = {(int32_t)types.replicated.count, (int32_t)types.packed.count};
  if (QO_IS_NULL(qo_parser_attr(p, "operandSegmentSizes")))
    qo_parser_set_attr(p, "operandSegmentSizes",
                       mlirDenseI32ArrayGet(qo_parser_context(p), QO_COUNT(sizes), sizes));
  return qo_parser_resolve(p, (qo_types){types.replicated.at, types.replicated.count}) &&
         qo_parser_resolve(p, (qo_types){types.packed.at, types.packed.count});
}

bool qo_replicate_parse(qo_parser *p) {
  enum { MAX_REPLICAS = 1 << 16 };
  MlirBlock body;
  if (!parse_inputs(p) || !qo_parse_single_block(p, "tf_device.return", &body)) return false;
  int64_t replicas = qo_as_int(qo_parser_attr(p, "n"));
  if (replicas > MAX_REPLICAS)
    return qo_parse_error_at_name(p, "cannot have %" PRId64 " replicas", replicas);
  MlirOperation end = qo_last_op(body);
  for (int64_t i = 0; i < qo_operand_count(end); ++i)
    for (int64_t replica = 0; replica < replicas; ++replica)
      qo_parser_add_results(p, QO_TYPES(qo_operand_type(end, i)));
  return true;
}

void qo_replicate_print(qo_printer *p, MlirOperation op) {
  qo_values operands = qo_operands(qo_printer_arena(p), op);
  qo_values arguments = qo_arguments(qo_printer_arena(p), qo_block(op, 0));
  int64_t replicated = qo_operand_group(op, "replicated_inputs").count;
  for (int64_t i = 0, first = 0; i < arguments.count; ++i) {
    bool is_replicated = first < replicated;
    int64_t end = first + (is_replicated ? qo_attr_int(op, "n") : 1);
    qo_print(p, "%s%s", i == 0 ? "(" : ", ", is_replicated ? "[" : "");
    qo_print_values(p, qo_values_slice(operands, first, end));
    qo_print(p, "%s as ", is_replicated ? "]" : "");
    qo_print_value(p, arguments.at[i]);
    qo_print(p, ": ");
    qo_print_type(p, qo_type(arguments.at[i]));
    first = end;
  }
  if (arguments.count > 0) qo_print(p, ")");
  qo_print_attr_dict(p, op, QO_NAMES("operandSegmentSizes"));
  qo_print(p, " ");
  qo_print_region(p, mlirOperationGetRegion(op, 0), QO_WITH_TERMINATOR);
}

bool qo_replicate_verify(MlirOperation op) {
  int64_t replicas = qo_attr_int(op, "n");
  if (replicas < 2) return qo_op_error(op, "needs two replicas at least, not %" PRId64, replicas);
  int64_t arguments = mlirBlockGetNumArguments(qo_block(op, 0));
  int64_t replicated = qo_operand_group(op, "replicated_inputs").count;
  if (replicated % replicas ||
      replicated / replicas + qo_operand_group(op, "packed_inputs").count != arguments)
    return qo_op_error(op, "needs %" PRId64 " operands, or one packed operand, for each argument",
                       replicas);
  int64_t returned = qo_operand_count(qo_last_op(qo_block(op, 0)));
  return qo_result_count(op) == returned * replicas ||
         qo_op_error(op,
                     "has %" PRId64 " results, but %" PRId64 " replicas return %" PRId64 " each",
                     qo_result_count(op), replicas, returned);
}
