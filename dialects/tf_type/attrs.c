// The attributes of the tf_type dialect, except for tensor_proto.
#include "dialects/common/attrs.h"
#include "dialects/tf_type/rows.h"
#include "dialects/tf_type/types.h"
#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

#include <inttypes.h>

#define FAILED ((MlirAttribute){0})

//===--- #tf_type.shape<2x?> ------------------------------------------------------------------===//

// Its one parameter is the list of sizes; without a rank it has none. A negative size is unknown.
static MlirAttribute parse_shape(qo_parser *p, const qo_attr_def *row, MlirType type QO_UNUSED) {
  MlirContext context = qo_parser_context(p);
  if (!qo_parse(p, "<")) return FAILED;
  bool is_ranked = !qo_accept(p, "*");
  qo_dims shape = QO_NO_DIMS;
  if ((is_ranked && !qo_parse_shape(p, &shape)) || !qo_parse(p, ">")) return FAILED;
  MlirAttribute sizes = qo_dims_attr(context, shape);
  return qo_custom_attr(context, row, &sizes, is_ranked ? 1 : 0, (MlirType){0});
}

static void print_shape(qo_printer *p, MlirAttribute attr) {
  qo_print(p, qo_attr_parameter_count(attr) == 0 ? "<*" : "<");
  qo_print_shape(p, qo_as_dims(qo_attr_parameter(attr, 0)));
  qo_print(p, ">");
}

static const qo_attr_def shape_row = {
    .dialect = "tf_type", .mnemonic = "shape", .parse = parse_shape, .print = print_shape};

static bool is_shape(MlirAttribute attr) { return qo_attr_row(attr) == &shape_row; }

static bool is_shape_list(MlirAttribute attr) { return qo_is_array_of(attr, is_shape); }

const qo_attr_kind qo_tf_shape_kind = {"a #tf_type.shape", is_shape};
const qo_attr_kind qo_tf_shape_list_kind = {"a list of #tf_type.shape", is_shape_list};

MlirAttribute qo_tf_shape_attr(MlirType type) {
  MlirContext context = mlirTypeGetContext(type);
  MlirAttribute sizes = qo_dims_attr(context, qo_shape(type));
  return qo_custom_attr(context, &shape_row, &sizes, qo_has_rank(type) ? 1 : 0, (MlirType){0});
}

MlirType qo_tf_shape_to_type(MlirAttribute shape, MlirType element) {
  if (!is_shape(shape)) return (MlirType){0};
  if (qo_attr_parameter_count(shape) == 0) return qo_unranked_type(element);
  qo_dims sizes = qo_as_dims(qo_attr_parameter(shape, 0));
  for (int64_t i = 0; i < sizes.count; ++i)
    if (sizes.at[i] < 0) sizes.at[i] = QO_DYNAMIC;
  return qo_tensor_type(sizes, element);
}

//===--- #tf_type.func<@name, {attributes}> ---------------------------------------------------===//

// The name is "" where a graph leaves a function unset.
static MlirAttribute parse_func(qo_parser *p, const qo_attr_def *row, MlirType type QO_UNUSED) {
  MlirAttribute parts[2];
  if (!qo_parse(p, "<") || !qo_parse_attr(p, (MlirType){0}, &parts[0]) || !qo_parse(p, ",") ||
      !qo_parse_attr(p, (MlirType){0}, &parts[1]) || !qo_parse(p, ">"))
    return FAILED;
  bool is_name = mlirAttributeIsASymbolRef(parts[0]) || qo_str_eq(qo_as_string(parts[0]), "");
  if (is_name && mlirAttributeIsADictionary(parts[1]))
    return qo_custom_attr(qo_parser_context(p), row, parts, 2, (MlirType){0});
  qo_parse_error_at_name(p, "expected a function's @name and a dictionary of attributes");
  return FAILED;
}

static void print_parameters(qo_printer *p, MlirAttribute attr) {
  for (int64_t i = 0; i < qo_attr_parameter_count(attr); ++i) {
    qo_print(p, i == 0 ? "<" : ", ");
    qo_print_attr(p, qo_attr_parameter(attr, i));
  }
  qo_print(p, ">");
}

static const qo_attr_def func_row = {
    .dialect = "tf_type", .mnemonic = "func", .parse = parse_func, .print = print_parameters};

//===--- #tf_type.placeholder<"T"> ------------------------------------------------------------===//

static MlirAttribute parse_placeholder(qo_parser *p, const qo_attr_def *row,
                                       MlirType type QO_UNUSED) {
  MlirStringRef text;
  if (!qo_parse(p, "<") || !qo_parse_string(p, &text) || !qo_parse(p, ">")) return FAILED;
  MlirAttribute name = mlirStringAttrGet(qo_parser_context(p), text);
  return qo_custom_attr(qo_parser_context(p), row, &name, 1, (MlirType){0});
}

//===--- Records of integers ------------------------------------------------------------------===//

enum { INTEGER_FIELDS = 2 };

// <first = 1, second = 2, list = [3, 4]>, where the list may be absent.
typedef struct {
  const char *integers[INTEGER_FIELDS];
  const char *list;
} record_fields;

static MlirAttribute parse_record(qo_parser *p, const qo_attr_def *row, MlirType type QO_UNUSED) {
  const record_fields *fields = row->details;
  MlirContext context = qo_parser_context(p);
  MlirAttribute values[INTEGER_FIELDS + 1] = {0};
  for (int64_t i = 0; i < INTEGER_FIELDS; ++i) {
    int64_t value;
    if (!qo_parse(p, i == 0 ? "<" : ",") || !qo_parse(p, fields->integers[i]) ||
        !qo_parse(p, "=") || !qo_parse_int(p, &value))
      return FAILED;
    values[i] = qo_i64_attr(context, value);
  }
  if (fields->list && qo_accept(p, ",")) {
    MlirAttribute *list = &values[INTEGER_FIELDS];
    if (!qo_parse(p, fields->list) || !qo_parse(p, "=") || !qo_parse_attr(p, (MlirType){0}, list))
      return FAILED;
    if (!mlirAttributeIsAArray(*list) || !qo_is_int_list(*list)) {
      qo_parse_error_at_name(p, "%s must be a list of integers", fields->list);
      return FAILED;
    }
  }
  if (!qo_parse(p, ">")) return FAILED;
  return qo_custom_attr(context, row, values, QO_COUNT(values), (MlirType){0});
}

static void print_record(qo_printer *p, MlirAttribute attr) {
  const record_fields *fields = qo_attr_row(attr)->details;
  for (int64_t i = 0; i < INTEGER_FIELDS; ++i)
    qo_print(p, "%s%s = %" PRId64, i == 0 ? "<" : ", ", fields->integers[i],
             qo_as_int(qo_attr_parameter(attr, i)));
  MlirAttribute list = qo_attr_parameter(attr, INTEGER_FIELDS);
  if (qo_list_size(list) > 0) {
    qo_print(p, ", %s = ", fields->list);
    qo_print_attr(p, list);
  }
  qo_print(p, ">");
}

//===--- #tf_type.full_type<product<tensor<float>, var "T">> ----------------------------------===//

// Each term has the parameters (name, arguments, attribute or null).
enum { TERM_NAME, TERM_ARGUMENTS, TERM_ATTR, TERM_PARTS };
// Keeps the recursion within the stack.
enum { MAX_TERM_DEPTH = 256 };

static MlirAttribute parse_term(qo_parser *p, const qo_attr_def *row, int64_t depth) {
  if (depth > MAX_TERM_DEPTH) {
    qo_parse_error(p, "a full type may be nested %d levels deep at most", MAX_TERM_DEPTH);
    return FAILED;
  }
  const char *name;
  if (!qo_parse_keyword(p, &name)) return FAILED;
  QO_LIST(MlirAttribute) arguments = {0};
  if (qo_accept(p, "<")) {
    do {
      MlirAttribute argument = parse_term(p, row, depth + 1);
      if (QO_IS_NULL(argument)) return FAILED;
      QO_PUSH(qo_parser_arena(p), &arguments, argument);
    } while (qo_accept(p, ","));
    if (!qo_parse(p, ">")) return FAILED;
  }
  MlirContext context = qo_parser_context(p);
  MlirAttribute parts[TERM_PARTS] = {
      [TERM_NAME] = qo_string_attr(context, name),
      [TERM_ARGUMENTS] = qo_array_attr(context, arguments.at, arguments.count),
  };
  if (!qo_parse_optional_attr(p, &parts[TERM_ATTR])) return FAILED;
  return qo_custom_attr(context, row, parts, TERM_PARTS, (MlirType){0});
}

static void print_term(qo_printer *p, MlirAttribute term) {
  qo_print(p, "%s", qo_as_string(qo_attr_parameter(term, TERM_NAME)));
  MlirAttribute arguments = qo_attr_parameter(term, TERM_ARGUMENTS);
  for (int64_t i = 0; i < qo_list_size(arguments); ++i) {
    qo_print(p, i == 0 ? "<" : ", ");
    print_term(p, qo_attr_at(arguments, i));
  }
  if (qo_list_size(arguments) > 0) qo_print(p, ">");
  if (QO_IS_NULL(qo_attr_parameter(term, TERM_ATTR))) return;
  qo_print(p, " ");
  qo_print_attr(p, qo_attr_parameter(term, TERM_ATTR));
}

static MlirAttribute parse_full_type(qo_parser *p, const qo_attr_def *row,
                                     MlirType type QO_UNUSED) {
  if (!qo_parse(p, "<")) return FAILED;
  MlirAttribute term = parse_term(p, row, 0);
  return !QO_IS_NULL(term) && qo_parse(p, ">") ? term : FAILED;
}

static void print_full_type(qo_printer *p, MlirAttribute attr) {
  qo_print(p, "<");
  print_term(p, attr);
  qo_print(p, ">");
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define ATTR(name, ...) (&(const qo_attr_def){.dialect = "tf_type", .mnemonic = name, __VA_ARGS__})
#define RECORD(name, ...)                                                                          \
  ATTR(name, .parse = parse_record, .print = print_record,                                         \
       .details = &(const record_fields){__VA_ARGS__})

const qo_attr_def *const qo_tf_attr_rows[] = {
    &shape_row,
    &func_row,
    &qo_tf_tensor_proto_row,
    ATTR("placeholder", .parse = parse_placeholder, .print = print_parameters),
    ATTR("full_type", .parse = parse_full_type, .print = print_full_type),
    RECORD("version", .integers = {"producer", "min_consumer"}, .list = "bad_consumers"),
    RECORD("gpu_device_metadata", .integers = {"cc_major", "cc_minor"}),
    NULL,
};
