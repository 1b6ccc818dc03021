#include "dialects/stablehlo/attr_syntax.h"

#include "dialects/common/attrs.h"

#include <inttypes.h>
#include <string.h>

//===--- Lists --------------------------------------------------------------------------------===//

static bool parse_list_until(qo_parser *p, const char *closer, bool allows_dynamic,
                             qo_dims *out_values) {
  *out_values = QO_NO_DIMS;
  if (qo_accept(p, closer)) return true;
  do {
    int64_t value = QO_DYNAMIC;
    if (out_values->count == QO_COUNT(out_values->at))
      return qo_parse_error(p, "a list may have at most %" PRId64 " entries", out_values->count);
    if (!(allows_dynamic && qo_accept(p, "?")) && !qo_parse_int(p, &value)) return false;
    qo_dims_push(out_values, value);
  } while (qo_accept(p, ","));
  return qo_parse(p, closer);
}

bool qo_hlo_parse_list(qo_parser *p, qo_dims *out_values) {
  return qo_parse(p, "[") && parse_list_until(p, "]", false, out_values);
}

void qo_hlo_print_list(qo_printer *p, qo_dims values) {
  qo_print(p, "%s", qo_dims_format(values).text);
}

//===--- Enumerations -------------------------------------------------------------------------===//

MlirAttribute qo_hlo_parse_case(qo_parser *p, const qo_attr_def *def) {
  const qo_hlo_enumeration *enumeration = def->details;
  MlirContext context = qo_parser_context(p);
  for (const char *const *name = enumeration->cases; *name; ++name) {
    if (qo_accept(p, *name)) {
      MlirAttribute parameter = qo_string_attr(context, *name);
      return qo_custom_attr(context, def, &parameter, 1, (MlirType){0});
    }
  }
  qo_parse_error(p, "expected a %s, which is one of %s", def->mnemonic,
                 qo_str_join(qo_parser_arena(p), enumeration->cases, ", "));
  return (MlirAttribute){0};
}

MlirAttribute qo_hlo_parse_enum(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  const qo_hlo_enumeration *enumeration = def->details;
  if (!enumeration->in_brackets) return qo_hlo_parse_case(p, def);
  if (!qo_parse(p, "<")) return (MlirAttribute){0};
  MlirAttribute attr = qo_hlo_parse_case(p, def);
  return !QO_IS_NULL(attr) && qo_parse(p, ">") ? attr : (MlirAttribute){0};
}

void qo_hlo_print_enum(qo_printer *p, MlirAttribute attr) {
  const qo_hlo_enumeration *enumeration = qo_attr_row(attr)->details;
  qo_print(p, enumeration->in_brackets ? "<%s>" : " %s", qo_hlo_enum_name(attr));
}

//===--- Records ------------------------------------------------------------------------------===//

static bool parse_mode(qo_parser *p, MlirAttribute *out_mode) {
  const qo_attr_def *row = &qo_hlo_enum_rows[QO_HLO_ACCURACY_MODE];
  if (!qo_parse_attr(p, (MlirType){0}, out_mode)) return false;
  return qo_attr_row(*out_mode) == row ||
         qo_parse_error(p, "mode must be a #stablehlo.%s", row->mnemonic);
}

static bool parse_field(qo_parser *p, const qo_hlo_field *field, MlirAttribute *out_value) {
  MlirContext context = qo_parser_context(p);
  int64_t integer;
  qo_dims list;
  double real;
  MlirType type;
  switch (field->kind) {
  case QO_HLO_INT_FIELD:
    if (!qo_parse_int(p, &integer)) return false;
    *out_value = qo_i64_attr(context, integer);
    return true;
  case QO_HLO_LIST_FIELD:
    if (!qo_hlo_parse_list(p, &list)) return false;
    *out_value = qo_dims_attr(context, list);
    return true;
  case QO_HLO_FLOAT_FIELD:
    if (!qo_parse_float(p, &real)) return false;
    *out_value = qo_f64_attr(context, real);
    return true;
  case QO_HLO_BOOL_FIELD:
    *out_value = qo_bool_attr(context, qo_accept(p, "true"));
    return qo_as_bool(*out_value) || qo_parse(p, "false");
  case QO_HLO_TYPE_FIELD:
    if (!qo_parse_type(p, &type)) return false;
    *out_value = mlirTypeAttrGet(type);
    return true;
  case QO_HLO_MODE_FIELD: return parse_mode(p, out_value);
  }
  return false;
}

// Null for a kind of field that is never left out.
static MlirAttribute zero_of(MlirContext context, const qo_hlo_field *field) {
  switch (field->kind) {
  case QO_HLO_INT_FIELD: return qo_i64_attr(context, 0);
  case QO_HLO_LIST_FIELD: return qo_dims_attr(context, QO_NO_DIMS);
  case QO_HLO_FLOAT_FIELD: return qo_f64_attr(context, 0);
  default: return (MlirAttribute){0};
  }
}

static bool parse_named_field(qo_parser *p, const qo_hlo_field *fields, MlirAttribute *values) {
  qo_string known = {0};
  for (int64_t i = 0; fields[i].name; ++i) {
    if (qo_accept(p, fields[i].name)) {
      if (!QO_IS_NULL(values[i])) return qo_parse_error(p, "%s is given twice", fields[i].name);
      return qo_parse(p, "=") && parse_field(p, &fields[i], &values[i]);
    }
    qo_string_printf(qo_parser_arena(p), &known, "%s%s", i ? ", " : "", fields[i].name);
  }
  return qo_parse_error(p, "expected one of the fields %s", known.text);
}

static bool parse_values(qo_parser *p, const qo_hlo_record *record, MlirAttribute *values) {
  while (!qo_accept(p, ">")) {
    if (!parse_named_field(p, record->fields, values)) return false;
    if (qo_accept(p, ",")) continue;
    if (!qo_parse(p, ">")) return false;
    break;
  }
  for (int64_t i = 0; record->fields[i].name; ++i) {
    if (QO_IS_NULL(values[i]) && record->omits_zeros)
      values[i] = zero_of(qo_parser_context(p), &record->fields[i]);
    if (QO_IS_NULL(values[i]))
      return qo_parse_error_at_name(p, "the field %s is missing", record->fields[i].name);
  }
  return true;
}

MlirAttribute qo_hlo_parse_fields(qo_parser *p, const qo_attr_def *def) {
  const qo_hlo_record *record = def->details;
  int64_t count = 0;
  while (record->fields[count].name) ++count;
  MlirAttribute *values = QO_NEW(qo_parser_arena(p), MlirAttribute, count);
  if (!parse_values(p, record, values)) return (MlirAttribute){0};

  MlirAttribute attr = qo_custom_attr(qo_parser_context(p), def, values, count, (MlirType){0});
  qo_error error;
  if (!record->check || record->check(attr, &error)) return attr;
  qo_parse_error_at_name(p, "%s", error.message);
  return (MlirAttribute){0};
}

MlirAttribute qo_hlo_parse_record(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  return qo_parse(p, "<") ? qo_hlo_parse_fields(p, def) : (MlirAttribute){0};
}

void qo_hlo_print_fields(qo_printer *p, MlirAttribute attr) {
  const qo_hlo_record *record = qo_attr_row(attr)->details;
  const char *separator = "";
  for (int64_t i = 0; record->fields[i].name; ++i) {
    const qo_hlo_field *field = &record->fields[i];
    MlirAttribute value = qo_attr_parameter(attr, i);
    if (record->omits_zeros && QO_SAME(value, zero_of(mlirAttributeGetContext(attr), field)))
      continue;
    qo_print(p, "%s%s = ", separator, field->name);
    if (field->kind == QO_HLO_LIST_FIELD)
      qo_hlo_print_list(p, qo_as_dims(value));
    else
      qo_print_attr_without_type(p, value);
    separator = ", ";
  }
}

void qo_hlo_print_record(qo_printer *p, MlirAttribute attr) {
  qo_print(p, "<");
  qo_hlo_print_fields(p, attr);
  qo_print(p, ">");
}

//===--- Bounds -------------------------------------------------------------------------------===//

static MlirAttribute parse_bounds(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  qo_dims bounds;
  bool parsed = def == &qo_hlo_bounds_row
                    ? qo_parse(p, "<") && parse_list_until(p, ">", true, &bounds)
                    : qo_parse(p, "<") && qo_parse(p, "bounds") && qo_parse(p, "=") &&
                          qo_parse(p, "[") && parse_list_until(p, "]", true, &bounds) &&
                          qo_parse(p, ">");
  return parsed ? qo_hlo_bounds_attr(qo_parser_context(p), bounds) : (MlirAttribute){0};
}

static void print_bounds(qo_printer *p, MlirAttribute attr) {
  qo_dims_text list = qo_dims_format(qo_hlo_as_bounds(attr));
  qo_print(p, "<%.*s>", (int)strlen(list.text) - 2, list.text + 1);
}

static bool verify_bounds(MlirAttribute attr, qo_dims shape, qo_error *error) {
  qo_dims bounds = qo_hlo_as_bounds(attr);
  if (bounds.count != shape.count)
    return qo_fail(error, "the bounds %s need one entry for each axis of the shape %s",
                   qo_dims_format(bounds).text, qo_dims_format(shape).text);
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (bounds.at[axis] != QO_DYNAMIC && shape.at[axis] != QO_DYNAMIC)
      return qo_fail(error, "axis %" PRId64 " must be dynamic to have a bound", axis);
  return true;
}

const qo_attr_def qo_hlo_bounds_row = {"stablehlo", "bounds", parse_bounds, print_bounds,
                                       .verify_encoding = verify_bounds};
const qo_attr_def qo_hlo_type_extensions_row = {"stablehlo", "type_extensions",
                                                .parse = parse_bounds};
