// Makes every op write its results to files, for comparing any two pipelines with quant-diff.
#include "dialects/quantfork/casts.h"
#include "lib/formats/dump.h"
#include "lib/ir/limits.h"
#include "lib/support/regex.h"
#include "passes/debug/dump_op.h"
#include "quant-opt/pass.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_FOLDER_NAME = 100, MIN_DIGITS = 4 };

static void append_names(qo_arena *arena, qo_string *names, MlirLocation loc) {
  qo_locs parts = qo_fused_locs(arena, loc);
  for (int64_t i = 0; i < parts.count; ++i) append_names(arena, names, parts.at[i]);
  const char *name = parts.count ? NULL : qo_loc_name(loc);
  if (name) qo_string_printf(arena, names, "%s%s", names->length ? ";" : "", name);
}

// quant-diff pairs probes by this. An op that several were merged into has all of their names,
// since it need not give the value of any one of them.
static const char *label_of(qo_arena *arena, MlirValue value) {
  MlirLocation loc = qo_loc(qo_def(value));
  qo_string label = {0};
  append_names(arena, &label, loc);
  if (!label.text) qo_string_printf(arena, &label, "%s", qo_loc_text(loc));
  intptr_t index = mlirOpResultGetResultNumber(value);
  if (index) qo_string_printf(arena, &label, ":%" PRIdPTR, index);
  return label.text;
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
  QO_FOR_EACH_USER(user, value) {
    if (qo_is(user, "tf.DumpTensor") && qo_attr_is(user, "file_name", QO_UNQUANTIZED_DUMP_FILE))
      return true;
    if (qo_is(user, "quantfork.dcast") && is_probed(qo_result(user, 0))) return true;
  }
  return false;
}

typedef struct {
  qo_builder *b;
  const qo_regex *filter;
  qo_map is_visited; // Of functions.
  QO_LIST(MlirValue) values;
  qo_error error;
} selection;

static bool select_results(selection *s, MlirOperation op) {
  bool matches;
  if (!qo_regex_match(s->filter, qo_name(op), &matches, &s->error) ||
      (!matches && !qo_regex_match(s->filter, qo_loc_text(qo_loc(op)), &matches, &s->error)))
    return false;
  for (int64_t i = 0; matches && i < qo_result_count(op); ++i) {
    MlirValue result = qo_result(op, i);
    if (can_dump(qo_type(result)) && !qo_is_unused(result) && !is_probed(result))
      QO_PUSH(s->b->arena, &s->values, result);
  }
  return true;
}

// Other regions may hold one scalar at a time, or nothing but their own dialect.
static bool can_hold_probes(MlirOperation parent) {
  return QO_IS_ANY(parent, "func.func", "tf_executor.island");
}

// In program order: the ops of a function come before the result of its first call.
static bool select_in_function(selection *s, MlirOperation func, int64_t depth) {
  if (!qo_is(func, "func.func") || qo_map_get(&s->is_visited, func.ptr) ||
      depth > qo_limit(qo_context(func), QO_MAX_CALL_DEPTH))
    return true;
  qo_map_set(s->b->arena, &s->is_visited, func.ptr, s);
  QO_FOR_EACH_OF(op, qo_collect(s->b->arena, func, NULL)) {
    if (!can_hold_probes(qo_parent(op)) || qo_is_constant_op(op)) continue;
    for (const char *const *name = qo_symbol_references(s->b->arena, op); *name; ++name)
      if (!select_in_function(s, qo_lookup(s->b, op, *name), depth + 1)) return false;
    if (!select_results(s, op)) return false;
  }
  return true;
}

static bool select_in_module(selection *s, MlirOperation module) {
  qo_ops funcs = qo_collect(s->b->arena, module, "func.func");
  for (int64_t i = 0; i < funcs.count; ++i)
    if (qo_is_public(funcs.at[i]) && !select_in_function(s, funcs.at[i], 0)) return false;
  for (int64_t i = 0; i < funcs.count; ++i)
    if (!select_in_function(s, funcs.at[i], 0)) return false;
  return true;
}

// y = op(x) -> y = op(x); DumpTensor(y), with a dcast before the dump if y is quantized
static void add_probe(qo_builder *b, MlirValue value, int64_t position, int digits) {
  MlirOperation op = qo_def(value);
  const char *label = label_of(b->arena, value);
  const char *func = qo_symbol_name(qo_ancestor(op, "func.func"));
  qo_insert_after(b, op);
  if (qo_is_quantized(qo_type(value))) value = qo_build_dcast(b, value);
  qo_create_dump(b, value, folder_name(b->arena, position, digits, label), QO_UNQUANTIZED_DUMP_FILE,
                 (qo_unit){.node_name = label, .func_name = func ? func : ""});
}

static bool probe(qo_builder *b, MlirOperation module) {
  selection s = {b};
  s.filter =
      qo_regex_compile(b->arena, qo_option_string(b->options, "match"), QO_REGEX_PARTIAL, &s.error);
  if (!s.filter || !select_in_module(&s, module))
    return qo_error_at(qo_loc(module), "-quant-probe: %s", s.error.message);
  if (s.values.count == 0)
    qo_diagnose(MlirDiagnosticWarning, qo_loc(module), "-quant-probe found no op to probe");
  int digits = (int)strlen(qo_arena_printf(b->arena, "%" PRId64, s.values.count));
  // Backwards, so that the dumps of one op's results end up in order.
  for (int64_t i = s.values.count - 1; i >= 0; --i)
    add_probe(b, s.values.at[i], i, QO_MAX(digits, MIN_DIGITS));
  return true;
}

const qo_pass_def qo_probe_pass = {
    .name = "quant-probe",
    .summary = "Add a tf.DumpTensor after every op, in any dialect",
    .description =
        "Each result that is used and holds numbers is dumped into `log_dir_path/POSITION_NAME`, "
        "quantized ones as their real values. The `node_name` has the names in the op's "
        "location, or else is that whole location, and `quant-diff DIR_A DIR_B` pairs two runs by "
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
