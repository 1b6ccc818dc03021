// Passes that fail in each of the ways that quant-reduce knows.
#include "quant-opt/driver.h"
#include "quant-opt/pass.h"

#include <stdlib.h>
#include <unistd.h>

typedef enum { CRASH, ERROR, INVALID_IR, HANG } failure;

static bool is_wanted(qo_builder *b, MlirOperation op) {
  const char *around = qo_option_string(b->options, "within");
  return qo_is(op, qo_option_string(b->options, "at")) &&
         (!*around || !QO_IS_NULL(qo_ancestor(op, around)));
}

static bool fail(qo_builder *b, MlirOperation op) {
  switch ((failure)qo_option_choice(b->options, "how")) {
  case CRASH: abort();
  case ERROR: return qo_op_error(op, "is not welcome");
  case INVALID_IR: qo_set_operands(b, op, QO_NO_VALUES); return true;
  case HANG: pause();
  }
  return true;
}

static bool run(qo_builder *b, MlirOperation func) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  for (int64_t i = 0; i < ops.count; ++i)
    if (is_wanted(b, ops.at[i])) return fail(b, ops.at[i]);
  return true;
}

static const qo_pass_def pass = {
    .name = "fail",
    .summary = "Fail at an op",
    .anchor = "func.func",
    .options = QO_OPTIONS({"how", QO_OPTION_CHOICE, "crash", "In which way",
                           QO_NAMES("crash", "error", "invalid-ir", "hang")},
                          {"at", QO_OPTION_STRING, .help = "The name of the op"},
                          {"within", QO_OPTION_STRING, .help = "Only within an op of this name"}),
    .run = run,
};

void qo_plugin_register(void) { qo_register_pass(&pass); }
