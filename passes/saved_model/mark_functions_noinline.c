#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation func) {
  if (qo_str_index(qo_symbol_name(func), qo_option_list(b->options, "noinline-functions")) >= 0)
    qo_set_attr(b, func, "tf._noinline", qo_bool_attr(b->context, true));
  return true;
}

const qo_pass_def qo_mark_functions_noinline_pass = {
    .name = "mark-functions-noinline",
    .summary = "Keep the named functions from being inlined",
    .description = "Sets `tf._noinline = true` on them. A name that no function has is ignored.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"noinline-functions", QO_OPTION_LIST, NULL, "The functions' names"}),
    .run = run,
};
