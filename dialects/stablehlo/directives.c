// What the `$name`s in an op's syntax template stand for.
#include "dialects/common/blocks.h"
#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"

#include <stdlib.h>

//===--- The value of one attribute -----------------------------------------------------------===//

bool qo_hlo_parse_dims_attr(qo_parser *p, MlirAttribute *out_attr) {
  qo_dims values;
  if (!qo_hlo_parse_list(p, &values)) return false;
  *out_attr = qo_dims_attr(qo_parser_context(p), values);
  return true;
}

void qo_hlo_print_dims_attr(qo_printer *p, MlirAttribute attr) {
  qo_hlo_print_list(p, qo_as_dims(attr));
}

static bool parse_i64(qo_parser *p, MlirAttribute *out_attr) {
  return qo_parse_attr(p, qo_int_type(qo_parser_context(p), 64), out_attr);
}

static bool parse_i32(qo_parser *p, MlirAttribute *out_attr) {
  return qo_parse_attr(p, qo_int_type(qo_parser_context(p), 32), out_attr);
}

static bool parse_bool(qo_parser *p, MlirAttribute *out_attr) {
  return qo_parse_attr(p, qo_int_type(qo_parser_context(p), 1), out_attr);
}

static bool parse_string(qo_parser *p, MlirAttribute *out_attr) {
  MlirStringRef bytes;
  if (!qo_parse_string(p, &bytes)) return false;
  *out_attr = mlirStringAttrGet(qo_parser_context(p), bytes);
  return true;
}

static void print_symbol(qo_printer *p, MlirAttribute attr) {
  qo_print_symbol_name(p, qo_as_string(attr));
}

static bool parse_case(qo_parser *p, qo_hlo_enum which, MlirAttribute *out_attr) {
  *out_attr = qo_hlo_parse_case(p, &qo_hlo_enum_rows[which]);
  return !QO_IS_NULL(*out_attr);
}

#define DEFINE_CASE_PARSER(name, which)                                                            \
  static bool name(qo_parser *p, MlirAttribute *out_attr) { return parse_case(p, which, out_attr); }
DEFINE_CASE_PARSER(parse_direction, QO_HLO_COMPARISON_DIRECTION)
DEFINE_CASE_PARSER(parse_comparison_type, QO_HLO_COMPARISON_TYPE)
DEFINE_CASE_PARSER(parse_fft_type, QO_HLO_FFT_TYPE)
DEFINE_CASE_PARSER(parse_distribution, QO_HLO_RNG_DISTRIBUTION)
DEFINE_CASE_PARSER(parse_generator, QO_HLO_RNG_ALGORITHM)

static bool parse_precisions(qo_parser *p, MlirAttribute *out_attr) {
  QO_LIST(MlirAttribute) precisions = {0};
  if (!qo_parse(p, "[")) return false;
  while (!qo_accept(p, "]")) {
    MlirAttribute precision;
    if (precisions.count && !qo_parse(p, ",")) return false;
    if (!parse_case(p, QO_HLO_PRECISION, &precision)) return false;
    QO_PUSH(qo_parser_arena(p), &precisions, precision);
  }
  *out_attr = qo_array_attr(qo_parser_context(p), precisions.at, precisions.count);
  return true;
}

static void print_precisions(qo_printer *p, MlirAttribute attr) {
  qo_print(p, "[");
  for (int64_t i = 0; i < qo_list_size(attr); ++i)
    qo_print(p, "%s%s", i ? ", " : "", qo_hlo_enum_name(qo_attr_at(attr, i)));
  qo_print(p, "]");
}

static bool parse_algorithm(qo_parser *p, MlirAttribute *out_attr) {
  if (!qo_accept(p, "<")) return qo_parse_attr(p, (MlirType){0}, out_attr);
  *out_attr = qo_hlo_parse_fields(p, &qo_hlo_algorithm_row);
  return !QO_IS_NULL(*out_attr);
}

static bool parse_layouts(qo_parser *p, MlirAttribute *out_attr) {
  *out_attr = qo_hlo_parse_conv_layouts(p);
  return !QO_IS_NULL(*out_attr);
}

// "= [0] x [1]"
static bool parse_axis_pairs(qo_parser *p, qo_dims *out_lhs, qo_dims *out_rhs) {
  return qo_parse(p, "=") && qo_hlo_parse_list(p, out_lhs) && qo_parse(p, "x") &&
         qo_hlo_parse_list(p, out_rhs);
}

static bool parse_contraction(qo_parser *p, MlirAttribute *out_attr) {
  qo_contraction axes = {0};
  if (qo_accept(p, "batching_dims") &&
      !(parse_axis_pairs(p, &axes.lhs_batching, &axes.rhs_batching) && qo_parse(p, ",")))
    return false;
  if (!qo_parse(p, "contracting_dims") ||
      !parse_axis_pairs(p, &axes.lhs_contracting, &axes.rhs_contracting))
    return false;
  *out_attr = qo_hlo_dot_attr(qo_parser_context(p), &axes);
  return true;
}

static void print_contraction(qo_printer *p, MlirAttribute attr) {
  qo_contraction axes = qo_hlo_as_dot(attr);
  if (axes.lhs_batching.count)
    qo_print(p, "batching_dims = %s x %s, ", qo_dims_format(axes.lhs_batching).text,
             qo_dims_format(axes.rhs_batching).text);
  qo_print(p, "contracting_dims = %s x %s", qo_dims_format(axes.lhs_contracting).text,
           qo_dims_format(axes.rhs_contracting).text);
}

//===--- Several attributes -------------------------------------------------------------------===//

// "[start:limit, start:limit:stride]"
static bool parse_ranges(qo_parser *p) {
  qo_dims starts = QO_NO_DIMS, limits = QO_NO_DIMS, strides = QO_NO_DIMS;
  if (!qo_parse(p, "[")) return false;
  while (!qo_accept(p, "]")) {
    int64_t start, limit, stride = 1;
    if (starts.count && !qo_parse(p, ",")) return false;
    if (!qo_parse_int(p, &start) || !qo_parse(p, ":") || !qo_parse_int(p, &limit)) return false;
    if (qo_accept(p, ":") && !qo_parse_int(p, &stride)) return false;
    qo_dims_push(&starts, start);
    qo_dims_push(&limits, limit);
    qo_dims_push(&strides, stride);
  }
  qo_parser_set_attr(p, "start_indices", qo_dims_attr(qo_parser_context(p), starts));
  qo_parser_set_attr(p, "limit_indices", qo_dims_attr(qo_parser_context(p), limits));
  qo_parser_set_attr(p, "strides", qo_dims_attr(qo_parser_context(p), strides));
  return true;
}

static void print_ranges(qo_printer *p, MlirOperation op) {
  qo_dims starts = qo_attr_dims(op, "start_indices"), limits = qo_attr_dims(op, "limit_indices");
  qo_dims strides = qo_attr_dims(op, "strides");
  qo_print(p, "[");
  for (int64_t i = 0; i < starts.count; ++i) {
    qo_print(p, "%s%" PRId64 ":%" PRId64, i ? ", " : "", starts.at[i], limits.at[i]);
    if (strides.at[i] != 1) qo_print(p, ":%" PRId64, strides.at[i]);
  }
  qo_print(p, "]");
}

// Takes `letter` and a number from the front of `*text`, and makes the number an attribute.
static bool take_bit_count(qo_parser *p, const char **text, char letter, const char *attr) {
  if ((*text)[0] != letter || (*text)[1] < '0' || (*text)[1] > '9') return false;
  char *end;
  long bits = strtol(*text + 1, &end, 10);
  if (bits > INT32_MAX) return false;
  qo_parser_set_attr(p, attr, qo_i32_attr(qo_parser_context(p), bits));
  *text = end;
  return true;
}

static bool parse_float_format(qo_parser *p) {
  const char *text;
  if (!qo_parse_keyword(p, &text)) return false;
  if (take_bit_count(p, &text, 'e', "exponent_bits") &&
      take_bit_count(p, &text, 'm', "mantissa_bits") && !*text)
    return true;
  return qo_parse_error_at_name(p, "expected a format such as e5m10, each number below 2^31");
}

static void print_float_format(qo_printer *p, MlirOperation op) {
  qo_print(p, "e%" PRId64 "m%" PRId64, qo_attr_int(op, "exponent_bits"),
           qo_attr_int(op, "mantissa_bits"));
}

//===--- Types --------------------------------------------------------------------------------===//

static qo_types operand_types(qo_printer *p, MlirOperation op) {
  return qo_operand_types(qo_printer_arena(p), op);
}

static bool resolve(qo_parser *p, qo_types operands, qo_types results) {
  if (operands.count != qo_parser_waiting_operands(p))
    return qo_parse_error_at_name(p, "has %" PRId64 " operands, but %" PRId64 " types for them",
                                  qo_parser_waiting_operands(p), operands.count);
  qo_parser_add_results(p, results);
  return qo_parser_resolve(p, operands);
}

bool qo_hlo_resolve_signature(qo_parser *p, MlirType type) {
  if (!mlirTypeIsAFunction(type))
    return qo_parse_error_at_name(p, "expected (operand types) -> result types, not %s",
                                  qo_type_text(type));
  qo_arena *arena = qo_parser_arena(p);
  return resolve(p, qo_function_inputs(arena, type), qo_function_results(arena, type));
}

static bool resolve_alike(qo_parser *p, MlirType operand, MlirType result) {
  int64_t count = qo_parser_waiting_operands(p);
  MlirType *operands = QO_NEW(qo_parser_arena(p), MlirType, count);
  for (int64_t i = 0; i < count; ++i) operands[i] = operand;
  return resolve(p, (qo_types){operands, count}, QO_TYPES(result));
}

// Prints the result's type alone if the operands from `first` on are all of type `implied`.
static void print_abridged(qo_printer *p, MlirOperation op, int64_t first, MlirType implied) {
  for (int64_t i = first; i < qo_operand_count(op); ++i) {
    if (QO_SAME(qo_operand_type(op, i), implied)) continue;
    qo_print_op_type(p, op);
    return;
  }
  if (first) {
    qo_print_type(p, qo_operand_type(op, 0));
    qo_print(p, ", ");
  }
  qo_print_type(p, qo_result_type(op, 0));
}

bool qo_hlo_parse_signature(qo_parser *p) {
  MlirType type;
  return qo_parse_type(p, &type) && qo_hlo_resolve_signature(p, type);
}

// One type for all operands and the result, or else a signature.
static bool parse_shared_type(qo_parser *p) {
  MlirType type;
  if (!qo_parse_type(p, &type)) return false;
  return mlirTypeIsAFunction(type) ? qo_hlo_resolve_signature(p, type)
                                   : resolve_alike(p, type, type);
}

static void print_shared_type(qo_printer *p, MlirOperation op) {
  print_abridged(p, op, 0, qo_result_type(op, 0));
}

static bool parse_complex_type(qo_parser *p) {
  MlirType type;
  if (!qo_parse_type(p, &type)) return false;
  return qo_is_complex(type) ? resolve_alike(p, qo_hlo_real_type(type), type)
                             : qo_hlo_resolve_signature(p, type);
}

static void print_complex_type(qo_printer *p, MlirOperation op) {
  print_abridged(p, op, 0, qo_hlo_real_type(qo_result_type(op, 0)));
}

static bool parse_select_type(qo_parser *p) {
  qo_types types;
  if (!qo_parse_types(p, &types)) return false;
  if (types.count == 1) return qo_hlo_resolve_signature(p, types.at[0]);
  if (types.count != 2)
    return qo_parse_error_at_name(p, "expected the types of the predicate and of the result");
  return resolve(p, QO_TYPES(types.at[0], types.at[1], types.at[1]), QO_TYPES(types.at[1]));
}

static void print_select_type(qo_printer *p, MlirOperation op) {
  print_abridged(p, op, 1, qo_result_type(op, 0));
}

static bool parse_tuple_type(qo_parser *p) {
  MlirType tuple;
  if (!qo_parse_type(p, &tuple)) return false;
  if (!mlirTypeIsATuple(tuple))
    return qo_parse_error_at_name(p, "expected a tuple type, not %s", qo_type_text(tuple));
  return resolve(p, qo_hlo_tuple_types(qo_parser_arena(p), tuple), QO_TYPES(tuple));
}

static void print_result_types(qo_printer *p, MlirOperation op) {
  qo_print_types(p, qo_result_types(qo_printer_arena(p), op));
}

// " : operand types", if there are operands.
static bool parse_operand_types(qo_parser *p) {
  qo_types types = QO_NO_TYPES;
  if (qo_accept(p, ":") && !qo_parse_types(p, &types)) return false;
  return resolve(p, types, QO_NO_TYPES);
}

static void print_operand_types(qo_printer *p, MlirOperation op) {
  if (qo_operand_count(op)) qo_print(p, " : ");
  qo_print_types(p, operand_types(p, op));
}

// " %a, %b : A, B" where the results repeat the operands, and "()" if there are none.
static bool parse_forwarded(qo_parser *p) {
  if (qo_accept(p, "(")) return qo_parse(p, ")");
  qo_types types;
  return qo_parse_operands(p) && qo_parse(p, ":") && qo_parse_types(p, &types) &&
         resolve(p, types, types);
}

static void print_forwarded(qo_printer *p, MlirOperation op) {
  if (!qo_operand_count(op)) qo_print(p, "()");
  qo_print_typed_operands(p, op);
}

// "operand type -> result types", as CHLO has it.
static bool parse_arrow_types(qo_parser *p) {
  qo_types operands, results;
  if (!qo_parse_types(p, &operands) || !qo_parse(p, "->")) return false;
  bool in_parentheses = qo_accept(p, "(");
  if (!qo_parse_types(p, &results) || (in_parentheses && !qo_parse(p, ")"))) return false;
  return resolve(p, operands, results);
}

static void print_arrow_types(qo_printer *p, MlirOperation op) {
  bool in_parentheses = qo_result_count(op) > 1;
  qo_print_types(p, operand_types(p, op));
  qo_print(p, in_parentheses ? " -> (" : " -> ");
  print_result_types(p, op);
  if (in_parentheses) qo_print(p, ")");
}

#define VALUE(name, parser, printer) {name, .parse_value = (parser), .print_value = (printer)}
const qo_hlo_directive qo_hlo_directives[] = {
    {"type", .parse = parse_shared_type, .print = print_shared_type},
    {"signature", .parse = qo_hlo_parse_signature, .print = qo_print_op_type},
    {"complex_type", .parse = parse_complex_type, .print = print_complex_type},
    {"select_type", .parse = parse_select_type, .print = print_select_type},
    {"tuple_type", .parse = parse_tuple_type, .print = print_result_types},
    {"operand_types", .parse = parse_operand_types, .print = print_operand_types},
    {"forwarded", .parse = parse_forwarded, .print = print_forwarded},
    {"arrow_types", .parse = parse_arrow_types, .print = print_arrow_types},
    VALUE("dims", qo_hlo_parse_dims_attr, qo_hlo_print_dims_attr),
    VALUE("int", parse_i64, qo_print_attr_without_type),
    VALUE("index", parse_i32, qo_print_attr_without_type),
    VALUE("bool", parse_bool, qo_print_attr_without_type),
    VALUE("string", parse_string, qo_print_attr_without_type),
    VALUE("symbol", qo_parse_symbol_name, print_symbol),
    VALUE("direction", parse_direction, qo_hlo_print_enum),
    VALUE("comparison_type", parse_comparison_type, qo_hlo_print_enum),
    VALUE("fft_type", parse_fft_type, qo_hlo_print_enum),
    VALUE("distribution", parse_distribution, qo_hlo_print_enum),
    VALUE("generator", parse_generator, qo_hlo_print_enum),
    VALUE("precisions", parse_precisions, print_precisions),
    VALUE("algorithm", parse_algorithm, qo_hlo_print_record),
    VALUE("layouts", parse_layouts, qo_hlo_print_conv_layouts),
    VALUE("contraction", parse_contraction, print_contraction),
    {"ranges", .parse = parse_ranges, .print = print_ranges,
     .shows = QO_NAMES("start_indices", "limit_indices", "strides")},
    {"float_format", .parse = parse_float_format, .print = print_float_format,
     .shows = QO_NAMES("exponent_bits", "mantissa_bits")},
    {"window", .parse = qo_hlo_parse_window, .print = qo_hlo_print_window,
     .shows =
         QO_NAMES("window_strides", "padding", "lhs_dilation", "rhs_dilation", "window_reversal")},
    {0},
};
