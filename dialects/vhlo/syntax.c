// VHLO's types and attributes as text, which follows the `syntax` of their form.
#include "quant-opt/syntax.h"
#include "dialects/sdy/sdy.h"
#include "dialects/vhlo/forms.h"
#include "quant-opt/op.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_CASES = 8 };

// NULL if the enumeration has no such case.
static const char *case_name(const qo_vhlo_form *form, MlirContext context, int64_t number) {
  MlirAttribute field = qo_i64_attr(context, number), plain = form->join(form, context, &field);
  return form->cases && !QO_IS_NULL(plain) ? form->cases[number] : qo_hlo_enum_name(plain);
}

// The length of the word, the arrow or the one character that `syntax` starts with.
static int token_length(const char *syntax) {
  int length = 0;
  while (isalpha((unsigned char)syntax[length]) || syntax[length] == '_') length++;
  if (length > 0) return length;
  return qo_str_starts_with(syntax, "->") ? 2 : 1;
}

//===--- Printing -----------------------------------------------------------------------------===//

static void print_field(qo_printer *p, const qo_vhlo_form *form, qo_vhlo_field kind,
                        MlirAttribute value) {
  switch (kind) {
  case QO_VHLO_UNSIGNED:
  case QO_VHLO_SIGNED:
    if (qo_as_int(value) == QO_DYNAMIC)
      qo_print(p, "?");
    else
      qo_print(p, "%" PRId64, qo_as_int(value));
    break;
  case QO_VHLO_CASE:
    qo_print(p, "%s", case_name(form, mlirAttributeGetContext(value), qo_as_int(value)));
    break;
  case QO_VHLO_DOUBLE: qo_print_float(p, qo_as_float(value)); break;
  case QO_VHLO_SHAPE:
    qo_print_shape(p, qo_as_dims(value));
    if (qo_list_size(value) > 0) qo_print(p, "x");
    break;
  case QO_VHLO_TYPE: qo_print_type(p, qo_vhlo_wrap_type(qo_as_type(value))); break;
  case QO_VHLO_ATTR:
  case QO_VHLO_OPTIONAL_ATTR:
  case QO_VHLO_FLAGGED_ATTR:
  case QO_VHLO_ENCODING: qo_print_attr(p, qo_vhlo_wrap_attr(value)); break;
  case QO_VHLO_STRING:
  case QO_VHLO_INTEGER:
  case QO_VHLO_ELEMENTS: qo_print_attr(p, value); break;
  case QO_VHLO_FLOAT:
    // The number is parsed before its type is known, so the bits of a NaN must be a double's.
    if (isfinite(qo_as_float(value)))
      qo_print_attr_without_type(p, value);
    else
      qo_print_float(p, qo_as_float(value));
    qo_print(p, " : ");
    qo_print_type(p, qo_vhlo_wrap_type(mlirAttributeGetType(value)));
    break;
  case QO_VHLO_ENTRY:
    print_field(p, form, QO_VHLO_ATTR, qo_attr_at(value, 0));
    qo_print(p, " = ");
    print_field(p, form, QO_VHLO_ATTR, qo_attr_at(value, 1));
    break;
  default:
    // Of the lists of types, only a function's two say that they are empty.
    if (kind == QO_VHLO_LIST + QO_VHLO_TYPE && form->fields[1] && qo_list_size(value) == 0)
      qo_print(p, "()");
    for (int64_t i = 0; i < qo_list_size(value); ++i) {
      if (i > 0) qo_print(p, ", ");
      print_field(p, form, kind - QO_VHLO_LIST, qo_attr_at(value, i));
    }
  }
}

static void print_plain(qo_printer *p, const qo_vhlo_form *form, MlirAttribute plain) {
  MlirAttribute fields[QO_VHLO_MAX_FIELDS];
  form->split(form, plain, fields);
  for (const char *at = form->syntax; at && *at;) {
    if (*at == '%') {
      const char *field = strchr(at, '$');
      at = QO_IS_NULL(fields[field[1] - '0']) ? field + 2 : at + 1;
    } else if (*at == '$') {
      print_field(p, form, form->fields[at[1] - '0'], fields[at[1] - '0']);
      at += 2;
    } else {
      int length = (int)strcspn(at, "$%");
      qo_print(p, "%.*s", length, at);
      at += length;
    }
  }
}

void qo_vhlo_print_attr(qo_printer *p, MlirAttribute attr) {
  print_plain(p, qo_attr_row(attr)->details, qo_attr_parameter(attr, 0));
}

void qo_vhlo_print_type(qo_printer *p, MlirType type) {
  print_plain(p, qo_type_row(type)->details, qo_type_parameter(type, 0));
}

//===--- Parsing ------------------------------------------------------------------------------===//

static bool parse_plain_type(qo_parser *p, MlirType *out_type) {
  MlirType type;
  if (!qo_parse_type(p, &type)) return false;
  *out_type = qo_vhlo_unwrap_type(type);
  return !QO_SAME(*out_type, type) ||
         qo_parse_error(p, "expected a VHLO type, but found %s", qo_type_text(type));
}

static bool parse_plain_attr(qo_parser *p, MlirAttribute *out_attr) {
  MlirAttribute attr;
  if (!qo_parse_attr(p, (MlirType){0}, &attr)) return false;
  *out_attr = qo_vhlo_unwrap_attr(attr);
  return !QO_SAME(*out_attr, attr) || qo_sdy_is_attr(attr) ||
         qo_parse_error(p, "expected a VHLO attribute, but found %.200s", qo_attr_text(attr));
}

static bool parse_case(qo_parser *p, const qo_vhlo_form *form, MlirAttribute *out_number) {
  const char *name;
  if (!qo_parse_keyword(p, &name)) return false;
  for (int64_t number = 0; number < MOST_CASES; ++number) {
    *out_number = qo_i64_attr(qo_parser_context(p), number);
    if (qo_str_eq(name, case_name(form, qo_parser_context(p), number))) return true;
  }
  return qo_parse_error_at_name(p, "this enumeration has no case '%s'", name);
}

// A number, a string or a tensor in MLIR's own syntax, of a type that VHLO has.
static bool parse_builtin(qo_parser *p, MlirAttribute *out_value) {
  if (!qo_parse_attr(p, (MlirType){0}, out_value)) return false;
  qo_vhlo_gate gate = {QO_VHLO_NEWEST, qo_parser_arena(p)};
  qo_error error;
  return !QO_IS_NULL(qo_vhlo_admit_attr(&gate, *out_value, &error)) ||
         qo_parse_error_at_name(p, "%s", error.message);
}

static bool parse_field(qo_parser *p, const qo_vhlo_form *form, qo_vhlo_field kind,
                        MlirAttribute *out_value) {
  MlirContext context = qo_parser_context(p);
  int64_t integer = QO_DYNAMIC;
  double real;
  qo_dims shape;
  MlirType type = mlirF64TypeGet(context);
  MlirAttribute pair[2];
  switch (kind) {
  case QO_VHLO_UNSIGNED:
  case QO_VHLO_SIGNED:
    if (!qo_accept(p, "?") && !qo_parse_int(p, &integer)) return false;
    *out_value = qo_i64_attr(context, integer);
    return true;
  case QO_VHLO_CASE: return parse_case(p, form, out_value);
  case QO_VHLO_DOUBLE:
  case QO_VHLO_FLOAT:
    if (!qo_parse_float(p, &real)) return false;
    if (kind == QO_VHLO_FLOAT && !(qo_parse(p, ":") && parse_plain_type(p, &type))) return false;
    if (!mlirTypeIsAFloat(type)) return qo_parse_error(p, "%s is no float", qo_type_text(type));
    *out_value = mlirFloatAttrDoubleGet(context, type, real);
    return true;
  case QO_VHLO_SHAPE:
    if (!qo_parse_shape_prefix(p, &shape)) return false;
    *out_value = qo_int_list_attr(context, shape);
    return true;
  case QO_VHLO_TYPE:
    if (!parse_plain_type(p, &type)) return false;
    *out_value = mlirTypeAttrGet(type);
    return true;
  case QO_VHLO_STRING:
  case QO_VHLO_INTEGER:
  case QO_VHLO_ELEMENTS: return parse_builtin(p, out_value);
  case QO_VHLO_ENTRY:
    if (!parse_plain_attr(p, &pair[0]) || !qo_parse(p, "=") || !parse_plain_attr(p, &pair[1]))
      return false;
    *out_value = qo_array_attr(context, pair, 2);
    return true;
  default: return parse_plain_attr(p, out_value);
  }
}

// Also takes `closer`, the bracket after the list, since only that shows a list to be empty.
static bool parse_list(qo_parser *p, const qo_vhlo_form *form, qo_vhlo_field kind,
                       const char *closer, MlirAttribute *out_list) {
  QO_LIST(MlirAttribute) elements = {0};
  if (kind == QO_VHLO_TYPE && qo_accept(p, "(")) {
    if (!qo_parse(p, ")") || !qo_parse(p, closer)) return false;
  } else if (!qo_accept(p, closer)) {
    do {
      MlirAttribute element;
      if (!parse_field(p, form, kind, &element)) return false;
      QO_PUSH(qo_parser_arena(p), &elements, element);
    } while (qo_accept(p, ","));
    if (!qo_parse(p, closer)) return false;
  }
  *out_list = qo_array_attr(qo_parser_context(p), elements.at, elements.count);
  return true;
}

static bool parse_plain(qo_parser *p, const char *mnemonic, const qo_vhlo_form *form,
                        MlirAttribute *out_plain) {
  MlirAttribute fields[QO_VHLO_MAX_FIELDS] = {0};
  for (const char *at = form->syntax; at && *at;) {
    if (*at == '%') {
      at = qo_accept(p, ",") ? at + 2 : strchr(at, '$') + 2;
    } else if (*at == '$') {
      qo_vhlo_field kind = form->fields[at[1] - '0'];
      MlirAttribute *field = &fields[at[1] - '0'];
      bool is_list = kind >= QO_VHLO_LIST;
      if (is_list ? !parse_list(p, form, kind - QO_VHLO_LIST, (char[]){at[2], 0}, field)
                  : !parse_field(p, form, kind, field))
        return false;
      at += is_list ? 3 : 2;
    } else {
      size_t length = (size_t)token_length(at);
      if (*at != ' ' && !qo_parse(p, qo_arena_copy(qo_parser_arena(p), at, length))) return false;
      at += length;
    }
  }
  *out_plain = form->join(form, qo_parser_context(p), fields);
  return !QO_IS_NULL(*out_plain) || qo_parse_error_at_name(p, "invalid vhlo.%s", mnemonic);
}

MlirAttribute qo_vhlo_parse_attr(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  MlirAttribute plain;
  if (!parse_plain(p, def->mnemonic, def->details, &plain)) return (MlirAttribute){0};
  return qo_custom_attr(qo_parser_context(p), def, &plain, 1, (MlirType){0});
}

MlirType qo_vhlo_parse_type(qo_parser *p, const qo_type_def *def) {
  MlirAttribute plain;
  if (!parse_plain(p, def->mnemonic, def->details, &plain)) return (MlirType){0};
  return qo_custom_type(qo_parser_context(p), def, &plain, 1);
}
