#include "lib/ir/explain.h"

#include "lib/ir/internal.h"

const qo_option_def qo_pattern_flags[] = {
    {"explain", QO_OPTION_STRING, .may_be_bare = true,
     .help = "Print a remark for each rewrite that nearly applied, and for each doubtful choice"},
    {"disable-pattern", QO_OPTION_LIST, .help = "Turn off the pattern of this name"},
    {0},
};

bool qo_pattern_is_disabled(const qo_pattern *pattern) {
  return qo_str_index(pattern->name, qo_option_list(qo_flags(), "disable-pattern")) >= 0;
}

const char *qo_running_name(const qo_builder *b) {
  if (b->internals->pattern) return b->internals->pattern->name;
  return b->internals->pass ? b->internals->pass->name : "quant-opt";
}

static void explain(qo_builder *b, MlirOperation op, const char *format, va_list arguments) {
  if (!qo_option_is_set(qo_flags(), "explain") || QO_IS_NULL(op)) return;
  qo_diagnose(MlirDiagnosticRemark, qo_loc(op), "%s: %s", qo_running_name(b),
              qo_arena_vprintf(b->arena, format, arguments));
}

bool qo_decline(qo_builder *b, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  explain(b, b->internals->root, format, arguments);
  va_end(arguments);
  return false;
}

void qo_explain(qo_builder *b, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  explain(b, op, format, arguments);
  va_end(arguments);
}
