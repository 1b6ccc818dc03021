#include "lib/ir/limits.h"

#include "lib/ir/callbacks.h"
#include "lib/ir/internal.h"

#include <inttypes.h>
#include <stdio.h>

const qo_option_def qo_limit_flags[] = {
    {"max-nesting", QO_OPTION_INT, "500", "Refuse brackets or regions that nest deeper"},
    {"max-alias-bytes", QO_OPTION_INT, "268435456", "Refuse an alias that expands to more text"},
    {"max-inlined-ops", QO_OPTION_INT, "1000000", "Refuse to copy more ops when inlining"},
    {"max-tensor-bytes", QO_OPTION_INT, "4294967296", "Refuse to compute a larger tensor"},
    {"max-call-depth", QO_OPTION_INT, "256", "Refuse to execute calls that nest deeper"},
    {"max-loop-iterations", QO_OPTION_INT, "1000000", "Refuse to execute more in one sample"},
    {0},
};

int64_t qo_limit(const char *name) { return qo_option_int(qo_flags(), name); }

void qo_set_limit(const char *name, int64_t value) {
  char text[32];
  snprintf(text, sizeof text, "%" PRId64, value);
  qo_set_flag(&(qo_option_def){.name = name}, text);
}

qo_workspace *qo_limited_workspace(void) {
  qo_workspace *ws = qo_workspace_create();
  qo_workspace_set_max_tensor_bytes(ws, qo_limit("max-tensor-bytes"));
  return ws;
}

qo_exec_options qo_limited_exec_options(void) {
  return (qo_exec_options){.max_call_depth = qo_limit("max-call-depth"),
                           .max_loop_iterations = qo_limit("max-loop-iterations")};
}

void qo_warn_if_too_large(qo_builder *b, MlirValue constant) {
  MlirType type = qo_type(constant);
  int64_t limit = qo_limit("max-tensor-bytes");
  qo_dtype dtype;
  if (!qo_dtype_of(type, &dtype) || qo_element_count(type) <= limit / qo_dtype_size(dtype)) return;
  if (qo_builder_shared(b)->has_warned_of_size) return;
  qo_builder_shared(b)->has_warned_of_size = true;
  qo_diagnose(MlirDiagnosticWarning, qo_loc(qo_def(constant)),
              "%s is left alone: it is larger than the limit of %" PRId64
              " bytes, which --max-tensor-bytes raises",
              qo_type_text(type), limit);
}
