#include "dialects/tfl/attrs.h"

#include "dialects/common/attrs.h"
#include "lib/bridge/flatbuffers/flex.h"
#include "quant-opt/syntax.h"

//===--- Bytes --------------------------------------------------------------------------------===//

MlirAttribute qo_tfl_bytes_attr(MlirContext context, MlirStringRef bytes) {
  MlirAttribute parameter = mlirStringAttrGet(context, bytes);
  return qo_custom_attr(context, &qo_tfl_bytes_row, &parameter, 1, (MlirType){0});
}

static bool is_bytes(MlirAttribute attr) { return qo_attr_row(attr) == &qo_tfl_bytes_row; }

MlirStringRef qo_tfl_as_bytes(MlirAttribute attr) {
  return is_bytes(attr) ? qo_as_bytes(qo_attr_parameter(attr, 0)) : qo_ref("");
}

static MlirAttribute parse_bytes(qo_parser *p, const qo_attr_def *def QO_UNUSED,
                                 MlirType type QO_UNUSED) {
  MlirStringRef text, bytes;
  if (!qo_parse(p, ":") || !qo_parse_string(p, &text)) return (MlirAttribute){0};
  if (qo_decode_hex_string(qo_parser_arena(p), text, &bytes))
    return qo_tfl_bytes_attr(qo_parser_context(p), bytes);
  qo_parse_error_at_name(p, "const_bytes needs \"0x\" and two hexadecimal digits for each byte");
  return (MlirAttribute){0};
}

const qo_attr_def qo_tfl_bytes_row = {"tfl", "const_bytes", parse_bytes, qo_print_hex_bytes};
const qo_attr_kind qo_tfl_bytes_kind = {"a #tfl<const_bytes : \"0x...\">", is_bytes};

//===--- The options of custom ops ------------------------------------------------------------===//

static MlirAttribute attr_of(qo_arena *arena, MlirContext context, const qo_flex *value) {
  switch (value->kind) {
  case QO_FLEX_NULL: return mlirUnitAttrGet(context);
  case QO_FLEX_BOOL: return qo_bool_attr(context, value->integer != 0);
  case QO_FLEX_INT: return qo_i64_attr(context, value->integer);
  case QO_FLEX_FLOAT: return qo_f64_attr(context, value->number);
  case QO_FLEX_BYTES:
    return mlirStringAttrGet(context, mlirStringRefCreate(value->bytes, (size_t)value->count));
  case QO_FLEX_LIST: {
    MlirAttribute *items = QO_NEW(arena, MlirAttribute, value->count);
    for (int64_t i = 0; i < value->count; ++i) items[i] = attr_of(arena, context, &value->items[i]);
    return qo_array_attr(context, items, value->count);
  }
  case QO_FLEX_MAP: break;
  }
  QO_LIST(qo_named_attr) entries = {0};
  for (const qo_flex *item = value->items; item < value->items + value->count; ++item)
    if (*item->key)
      QO_PUSH(arena, &entries, (qo_named_attr){item->key, attr_of(arena, context, item)});
  return qo_dict_attr(context, (qo_attrs){entries.at, entries.count});
}

bool qo_tfl_custom_attrs(MlirOperation custom, MlirAttribute *out_attrs, qo_error *error) {
  MlirStringRef bytes = qo_tfl_as_bytes(qo_attr(custom, "custom_option"));
  *out_attrs = qo_dict_attr(qo_context(custom), QO_NO_ATTRS);
  if (bytes.length == 0) return true;
  QO_SCRATCH(arena);
  qo_flex root;
  bool ok = qo_flex_read(&arena, bytes.data, bytes.length, &root, error) &&
            (root.kind == QO_FLEX_MAP || qo_fail(error, "its FlexBuffer is no map"));
  if (ok) *out_attrs = attr_of(&arena, qo_context(custom), &root);
  return ok || qo_fail(error, "cannot read 'custom_option': %s", error->message);
}

//===--- Enumerations -------------------------------------------------------------------------===//

MlirAttribute qo_tfl_case_attr(MlirContext context, const qo_attr_def *row, const char *name) {
  MlirAttribute parameter = qo_string_attr(context, name);
  return qo_custom_attr(context, row, &parameter, 1, (MlirType){0});
}

const char *qo_tfl_case_name(MlirAttribute attr) {
  return qo_as_string(qo_attr_row(attr) ? qo_attr_parameter(attr, 0) : attr);
}

static MlirAttribute parse_case(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  const char *name;
  if (!qo_parse_keyword(p, &name)) return (MlirAttribute){0};
  if (qo_str_index(name, def->details) >= 0)
    return qo_tfl_case_attr(qo_parser_context(p), def, name);
  qo_parse_error_at_name(p, "%s must be one of %s", def->mnemonic,
                         qo_str_join(qo_parser_arena(p), def->details, ", "));
  return (MlirAttribute){0};
}

static void print_case(qo_printer *p, MlirAttribute attr) {
  qo_print(p, " %s", qo_tfl_case_name(attr));
}

const qo_attr_def qo_tfl_mirror_mode_row = {"tfl", "mirror_pad_attr", parse_case, print_case,
                                            .details = QO_NAMES("REFLECT", "SYMMETRIC")};
const qo_attr_def qo_tfl_lstm_kernel_row = {"tfl", "lstm_kernel_type_attr", parse_case, print_case,
                                            .details = QO_NAMES("FULL", "BASIC")};
