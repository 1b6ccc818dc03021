// Makes every op write its results to files, for comparing any two pipelines with quant-diff.
#include "dialects/quantfork/casts.h"
#include "lib/formats/dump.h"
#include "lib/support/file.h"
#include "lib/support/regex.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_FOLDER_NAME = 100, MIN_DIGITS = 4 };

typedef QO_LIST(MlirValue) value_list;

// The layer's name, or else the whole location. quant-diff pairs probes by it.
static const char *label_of(qo_arena *arena, MlirValue value) {
  MlirOperation op = qo_def(value);
  const char *name = qo_loc_name(qo_loc(op));
  if (!name) name = qo_loc_text(qo_loc(op));
  intptr_t index = mlirOpResultGetResultNumber(value);
  return index ? qo_arena_printf(arena, "%s:%" PRIdPTR, name, index) : name;
}

static const char *folder_name(qo_arena *arena, int64_t position, int digits, const char *label) {
  char *name =
      qo_arena_printf(arena, "%0*" PRId64 "_%.*s", digits, position, MAX_FOLDER_NAME, label);
  for (char *c = name; *c; ++c)
    if (!isalnum((unsigned char)*c) && !strchr("-.", *c)) *c = '_';
  return name;
}

static bool can_dump(MlirType type) {
  qo_dtype dtype;
  return qo_is_tensor(type) && qo_dtype_of(type, &dtype);
}

static bool is_probed(MlirValue value) {
  QO_FOR_EACH_USE(use, value) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (qo_is(user, "tf.DumpTensor") && qo_attr_is(user, "file_name", QO_UNQUANTIZED_DUMP_FILE))
      return true;
    if (qo_is(user, "quantfork.dcast") && is_probed(qo_result(user, 0))) return true;
  }
  return false;
}

static bool select_op(const qo_regex *filter, MlirOperation op, bool *out_is_selected,
                      qo_error *error) {
  return qo_regex_match(filter, qo_name(op), out_is_selected, error) &&
         (*out_is_selected ||
          qo_regex_match(filter, qo_loc_text(qo_loc(op)), out_is_selected, error));
}

// Only the ops of a function's own block are probed, and those of the executor's islands: other
// regions may hold one scalar at a time, or nothing but their own dialect.
static bool stands_in_body(MlirOperation op) {
  return QO_IS_ANY(qo_parent(op), "func.func", "tf_executor.island");
}

static bool select_values(qo_builder *b, MlirOperation module, value_list *out_values,
                          qo_error *error) {
  const qo_regex *filter =
      qo_regex_compile(b->arena, qo_option_string(b->options, "match"), QO_REGEX_PARTIAL, error);
  if (!filter) return false;
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.at[i];
    if (!stands_in_body(op) || qo_is_constant_op(op)) continue;
    bool is_selected;
    if (!select_op(filter, op, &is_selected, error)) return false;
    for (int64_t k = 0; is_selected && k < qo_result_count(op); ++k)
      if (can_dump(qo_result_type(op, k)) && !qo_is_unused(qo_result(op, k)) &&
          !is_probed(qo_result(op, k)))
        QO_PUSH(b->arena, out_values, qo_result(op, k));
  }
  return true;
}

// y = op(x) -> y = op(x); DumpTensor(y), with a dcast before the dump if y is quantized
static void add_probe(qo_builder *b, MlirValue value, int64_t position, int digits) {
  MlirOperation op = qo_def(value);
  const char *label = label_of(b->arena, value);
  const char *folder = qo_path_in(b->arena, qo_option_string(b->options, "log_dir_path"),
                                  folder_name(b->arena, position, digits, label));
  const char *func = qo_symbol_name(qo_ancestor(op, "func.func"));
  qo_insert_after(b, op);
  if (qo_is_quantized(qo_type(value))) value = qo_build_dcast(b, value);
  qo_create(b, "tf.DumpTensor", QO_NO_TYPES, QO_VALUES(value),
            QO_ATTRS({"enabled", qo_bool_attr(b->context, true)},
                     {"log_dir_path", qo_string_attr(b->context, folder)},
                     {"file_name", qo_string_attr(b->context, QO_UNQUANTIZED_DUMP_FILE)},
                     {"func_name", qo_string_attr(b->context, func ? func : "")},
                     {"node_name", qo_string_attr(b->context, label)}));
}

static bool probe(qo_builder *b, MlirOperation module) {
  value_list values = {0};
  qo_error error;
  if (!select_values(b, module, &values, &error))
    return qo_error_at(qo_loc(module), "-quant-probe: %s", error.message);
  if (values.count == 0)
    qo_diagnose(MlirDiagnosticWarning, qo_loc(module), "-quant-probe found no op to probe");
  int digits = (int)strlen(qo_arena_printf(b->arena, "%" PRId64, values.count));
  // Backwards, so that the dumps of one op's results end up in order.
  for (int64_t i = values.count - 1; i >= 0; --i)
    add_probe(b, values.at[i], i, QO_MAX(digits, MIN_DIGITS));
  return true;
}

const qo_pass_def qo_probe_pass = {
    .name = "quant-probe",
    .summary = "Add a tf.DumpTensor after every op, in any dialect",
    .description =
        "Each result that is used and holds numbers is dumped into `log_dir_path/POSITION_NAME`, "
        "quantized ones as their real values. The `node_name` is the layer's name in the op's "
        "location, or else that whole location, and `quant-diff DIR_A DIR_B` pairs two runs by "
        "it.\n\n"
        "Constants are not probed, nor are the ops inside regions and serialized payloads.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"match", QO_OPTION_STRING, NULL,
                           "Probe only the ops whose name or location this regular expression "
                           "matches"},
                          {"log_dir_path", QO_OPTION_STRING, "/tmp/dumps",
                           "The folder that holds one folder for each probe"}),
    .run = probe,
};
