#include "dialects/tfr/tfr.h"

#include "quant-opt/syntax.h"

// <T>, <N, T> or <[N, T]>
static MlirType parse_keys(qo_parser *p, const qo_type_def *row) {
  MlirContext context = qo_parser_context(p);
  QO_LIST(MlirAttribute) keys = {0};
  if (qo_accept(p, "<")) {
    bool has_brackets = qo_accept(p, "[");
    do {
      const char *key;
      if (!qo_parse_keyword(p, &key)) return (MlirType){0};
      QO_PUSH(qo_parser_arena(p), &keys, qo_string_attr(context, key));
    } while (qo_accept(p, ","));
    if ((has_brackets && !qo_parse(p, "]")) || !qo_parse(p, ">")) return (MlirType){0};
  }
  return qo_custom_type(context, row, keys.at, keys.count);
}

static void print_keys(qo_printer *p, MlirType type) {
  int64_t count = qo_type_parameter_count(type);
  if (count == 0) return;
  qo_print(p, count > 1 ? "<[" : "<");
  for (int64_t i = 0; i < count; ++i) qo_print(p, "%s%s", i ? ", " : "", qo_tfr_key(type, i));
  qo_print(p, count > 1 ? "]>" : ">");
}

const qo_type_def qo_tfr_tensor_row = {"tfr", "tensor", parse_keys, print_keys};
const qo_type_def qo_tfr_list_row = {"tfr", "tensor_list", parse_keys, print_keys};
const qo_type_def qo_tfr_attr_row = {"tfr", "attr"};

MlirType qo_tfr_type(MlirContext context, const qo_type_def *row) {
  return qo_custom_type(context, row, NULL, 0);
}

bool qo_tfr_is_tensor(MlirType type) { return qo_type_row(type) == &qo_tfr_tensor_row; }
bool qo_tfr_is_list(MlirType type) { return qo_type_row(type) == &qo_tfr_list_row; }
bool qo_tfr_is_attr(MlirType type) { return qo_type_row(type) == &qo_tfr_attr_row; }

bool qo_tfr_holds_attr(MlirType type) {
  return qo_tfr_is_attr(type) || mlirTypeIsAInteger(type) || mlirTypeIsAIndex(type) ||
         mlirTypeIsAFloat(type) || mlirTypeIsAVector(type);
}

const char *qo_tfr_key(MlirType type, int64_t index) {
  return qo_as_string(qo_type_parameter(type, index));
}
