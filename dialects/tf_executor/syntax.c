// The custom syntax of the tf_executor dialect.
#include "quant-opt/syntax.h"
#include "quant-opt/op.h"

#include "dialects/common/blocks.h"
#include "dialects/tf_executor/hooks.h"
#include "lib/ir/single_block.h"

#include <inttypes.h>

// The operands that still wait for a type are control inputs.
static bool resolve_controls(qo_parser *p) {
  MlirType control = qo_control_type(qo_parser_context(p));
  while (qo_parser_waiting_operands(p) > 0)
    if (!qo_parser_resolve(p, QO_TYPES(control))) return false;
  return true;
}

// (%a, %b), or nothing.
static bool parse_control_list(qo_parser *p) {
  return !qo_accept(p, "(") || (qo_parse_operands(p) && qo_parse(p, ")"));
}

static void print_control_list(qo_printer *p, MlirOperation op, const char *before) {
  qo_values controls = qo_control_operands(qo_printer_arena(p), op);
  if (controls.count == 0) return;
  qo_print(p, "%s(", before);
  qo_print_values(p, controls);
  qo_print(p, ")");
}

static void print_operands(qo_printer *p, MlirOperation op) {
  if (qo_operand_count(op) > 0) qo_print(p, " ");
  qo_print_values(p, qo_operands(qo_printer_arena(p), op));
}

//===--- Graphs and islands -------------------------------------------------------------------===//

void qo_graph_print(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_region(p, mlirOperationGetRegion(op, 0), QO_WITH_ARGUMENTS | QO_WITH_TERMINATOR);
  qo_print_attr_dict(p, op, NULL);
}

bool qo_graph_parse(qo_parser *p) {
  MlirBlock body;
  if (!qo_parse_single_block(p, "tf_executor.fetch", &body)) return false;
  if (!qo_is(qo_last_op(body), "tf_executor.fetch"))
    return qo_parse_error_at_name(p, "must end in tf_executor.fetch, which gives it its results");
  qo_arena *arena = qo_parser_arena(p);
  qo_parser_add_results(p, qo_types_of(arena, qo_data_operands(arena, qo_last_op(body))));
  return qo_parse_attr_dict(p);
}

// After `wraps`. The op's location becomes that of the island and of its yield too.
static bool parse_wrapped_op(qo_parser *p, MlirBlock *out_body) {
  *out_body = qo_ensure_block(qo_parser_add_region(p));
  MlirOperation op;
  if (!qo_parse_generic_op(p, *out_body, &op)) return false;
  qo_append_terminator(*out_body, "tf_executor.yield", qo_results(qo_parser_arena(p), op),
                       qo_loc(op));
  qo_parser_set_loc(p, qo_loc(op));
  return true;
}

static bool is_position(MlirOperation op) { return mlirLocationIsAFileLineColRange(qo_loc(op)); }

// A yield that only passes on the results of one op gets the island's position, as an implicit one
// does. That keeps the braces when the island is printed: see prints_as_wraps.
static bool parse_braced_ops(qo_parser *p, MlirBlock *out_body) {
  if (!qo_parse_single_block(p, "tf_executor.yield", out_body)) return false;
  MlirOperation yield = qo_last_op(*out_body);
  if (!QO_IS_NULL(qo_only_yielded_op(*out_body)) && is_position(yield))
    mlirOperationSetLocation(yield, qo_parser_loc(p));
  return true;
}

bool qo_island_parse(qo_parser *p) {
  MlirBlock body;
  if (!parse_control_list(p) || !resolve_controls(p)) return false;
  if (!(qo_accept(p, "wraps") ? parse_wrapped_op : parse_braced_ops)(p, &body)) return false;
  qo_arena *arena = qo_parser_arena(p);
  qo_parser_add_results(p, qo_operand_types(arena, qo_last_op(body)));
  qo_parser_add_results(p, QO_TYPES(qo_control_type(qo_parser_context(p))));
  return qo_parse_attr_dict(p);
}

// `wraps` has room for the attributes and the location of only one op. But where the generic form
// has merely put the three ops at different places in a file, the wrapped op's place will do.
static bool prints_as_wraps(MlirOperation island) {
  MlirOperation op = qo_wrapped_op(island), yield = qo_last_op(qo_block(island, 0));
  if (QO_IS_NULL(op) || mlirOperationGetNumDiscardableAttributes(island) > 0 ||
      mlirOperationGetNumDiscardableAttributes(yield) > 0)
    return false;
  if (QO_SAME(qo_loc(island), qo_loc(yield))) return QO_SAME(qo_loc(island), qo_loc(op));
  return is_position(island) && is_position(op) && is_position(yield);
}

void qo_island_print(qo_printer *p, MlirOperation op) {
  print_control_list(p, op, "");
  if (!prints_as_wraps(op)) {
    qo_graph_print(p, op);
    return;
  }
  qo_print(p, " wraps ");
  qo_print_generic_op(p, qo_wrapped_op(op));
}

bool qo_fetch_parse(qo_parser *p) { return qo_parse_typed_operands(p) && qo_parse_attr_dict(p); }

void qo_fetch_print(qo_printer *p, MlirOperation op) {
  qo_print_typed_operands(p, op);
  qo_print_attr_dict(p, op, NULL);
}

//===--- The types of a node ------------------------------------------------------------------===//

static MlirType port_type(qo_port port, MlirType data) {
  MlirContext context = mlirTypeGetContext(data);
  switch (port) {
  case QO_PORT_PREDICATE: return qo_tensor_type(QO_NO_DIMS, qo_int_type(context, 1));
  case QO_PORT_INDEX: return qo_tensor_type(QO_NO_DIMS, qo_int_type(context, 32));
  case QO_PORT_TOKEN: return qo_graph_token_type(context);
  case QO_PORT_CONTROL: return qo_control_type(context);
  default: return data;
  }
}

static qo_types port_types(qo_arena *arena, const qo_port *ports, MlirType data, int64_t num_outs) {
  QO_LIST(MlirType) types = {0};
  for (const qo_port *port = ports; *port != QO_PORT_END; ++port)
    for (int64_t i = 0; i < (*port == QO_PORT_OUTPUTS ? num_outs : 1); ++i)
      QO_PUSH(arena, &types, port_type(*port, data));
  return (qo_types){types.at, types.count};
}

static bool have_types(qo_values values, qo_types types) {
  if (values.count != types.count) return false;
  for (int64_t i = 0; i < values.count; ++i)
    if (!QO_SAME(qo_type(values.at[i]), types.at[i])) return false;
  return true;
}

static MlirType data_type(MlirOperation op) {
  if (qo_is(op, "tf_executor.NextIteration.Source")) return qo_result_type(op, 0);
  return qo_operand_type(op, qo_is(op, "tf_executor.NextIteration.Sink") ? 1 : 0);
}

bool qo_graph_node_has_short_form(MlirOperation op) {
  const qo_short_form *form = qo_row(op)->details;
  QO_SCRATCH(arena);
  MlirType data = data_type(op);
  return !mlirTypeIsAFunction(data) &&
         have_types(qo_data_operands(&arena, op), port_types(&arena, form->operands, data, 0)) &&
         have_types(qo_results(&arena, op),
                    port_types(&arena, form->results, data, qo_result_count(op) - 1));
}

// `: T` or `: (operand types) -> (result types)`, and the attributes.
static bool parse_types_and_attrs(qo_parser *p) {
  qo_types written;
  if (!qo_parse(p, ":") || !qo_parse_types(p, &written)) return false;
  if (written.count != 1)
    return qo_parse_error_at_name(p, "takes one type, but has %" PRId64, written.count);

  const qo_short_form *form = qo_parser_row(p)->details;
  qo_arena *arena = qo_parser_arena(p);
  MlirType type = written.at[0];
  bool is_long = mlirTypeIsAFunction(type);
  qo_types inputs =
      is_long ? qo_function_inputs(arena, type) : port_types(arena, form->operands, type, 0);
  if (qo_parser_waiting_operands(p) < inputs.count)
    return qo_parse_error_at_name(p, "needs %" PRId64 " operands, but has %" PRId64, inputs.count,
                                  qo_parser_waiting_operands(p));
  int64_t num_outs = qo_as_int(qo_parser_attr(p, "num_outs"));
  qo_parser_add_results(p, is_long ? qo_function_results(arena, type)
                                   : port_types(arena, form->results, type, num_outs));
  return qo_parser_resolve(p, inputs) && resolve_controls(p) && qo_parse_attr_dict(p);
}

static void print_types_and_attrs(qo_printer *p, MlirOperation op, const char *const *elided) {
  qo_print(p, " : ");
  if (qo_graph_node_has_short_form(op))
    qo_print_type(p, data_type(op));
  else
    qo_print_op_type(p, op);
  qo_print_attr_dict(p, op, elided);
}

//===--- Nodes --------------------------------------------------------------------------------===//

bool qo_graph_node_parse(qo_parser *p) { return qo_parse_operands(p) && parse_types_and_attrs(p); }

void qo_graph_node_print(qo_printer *p, MlirOperation op) {
  print_operands(p, op);
  print_types_and_attrs(p, op, NULL);
}

// %data, %index of 3 (%control) : T
bool qo_switch_n_parse(qo_parser *p) {
  enum { MAX_OUTPUTS = 1 << 20 };
  int64_t num_outs;
  if (!qo_parse_operand(p) || !qo_parse(p, ",") || !qo_parse_operand(p) || !qo_parse(p, "of") ||
      !qo_parse_int(p, &num_outs))
    return false;
  if (num_outs < 0 || num_outs > MAX_OUTPUTS)
    return qo_parse_error_at_name(p, "cannot have %" PRId64 " outputs", num_outs);
  qo_parser_set_attr(p, "num_outs", qo_i64_attr(qo_parser_context(p), num_outs));
  return parse_control_list(p) && parse_types_and_attrs(p);
}

void qo_switch_n_print(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_values(p, qo_data_operands(qo_printer_arena(p), op));
  qo_print(p, " of %" PRId64, qo_attr_int(op, "num_outs"));
  print_control_list(p, op, " ");
  print_types_and_attrs(p, op, QO_NAMES("num_outs"));
}

enum { DEFAULT_PARALLEL_ITERATIONS = 10 };

// %data frame "name" parallel_iterations 4 constant : T
bool qo_enter_parse(qo_parser *p) {
  MlirContext context = qo_parser_context(p);
  MlirStringRef frame;
  int64_t iterations = DEFAULT_PARALLEL_ITERATIONS;
  if (!qo_parse_operands(p) || !qo_parse(p, "frame") || !qo_parse_string(p, &frame)) return false;
  if (qo_accept(p, "parallel_iterations") && !qo_parse_int(p, &iterations)) return false;
  qo_parser_set_attr(p, "frame_name", mlirStringAttrGet(context, frame));
  qo_parser_set_attr(p, "parallel_iterations", qo_i64_attr(context, iterations));
  qo_parser_set_attr(p, "is_constant", qo_bool_attr(context, qo_accept(p, "constant")));
  return parse_types_and_attrs(p);
}

void qo_enter_print(qo_printer *p, MlirOperation op) {
  print_operands(p, op);
  qo_print(p, " frame ");
  qo_print_string(p, qo_as_bytes(qo_attr(op, "frame_name")));
  int64_t iterations = qo_attr_int(op, "parallel_iterations");
  if (iterations != DEFAULT_PARALLEL_ITERATIONS)
    qo_print(p, " parallel_iterations %" PRId64, iterations);
  if (qo_attr_bool(op, "is_constant")) qo_print(p, " constant ");
  print_types_and_attrs(p, op, QO_NAMES("frame_name", "parallel_iterations", "is_constant"));
}

// [%token] %data : T
bool qo_sink_parse(qo_parser *p) {
  return qo_parse(p, "[") && qo_parse_operand(p) && qo_parse(p, "]") && qo_graph_node_parse(p);
}

void qo_sink_print(qo_printer *p, MlirOperation op) {
  qo_values operands = qo_operands(qo_printer_arena(p), op);
  qo_print(p, "[");
  qo_print_value(p, operands.at[0]);
  qo_print(p, "] ");
  qo_print_values(p, qo_values_slice(operands, 1, operands.count));
  print_types_and_attrs(p, op, NULL);
}

bool qo_trigger_parse(qo_parser *p) {
  qo_parser_add_results(p, QO_TYPES(qo_control_type(qo_parser_context(p))));
  return qo_parse_operands(p) && resolve_controls(p) && qo_parse_attr_dict(p);
}

// Without operands or attributes, the next op's result would be read as an operand: hence the {}.
void qo_trigger_print(qo_printer *p, MlirOperation op) {
  qo_print(p, " ");
  qo_print_values(p, qo_operands(qo_printer_arena(p), op));
  qo_print_attr_dict(p, op, NULL);
  if (qo_operand_count(op) + mlirOperationGetNumDiscardableAttributes(op) == 0) qo_print(p, "{}");
}
