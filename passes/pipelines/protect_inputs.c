#include "lib/exec/dataset.h"
#include "lib/ir/files.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module QO_UNUSED) {
  const char *options = qo_option_string(b->options, "options");
  if (*options && !qo_add_input_file(b->loc, options, "the options")) return false;
  qo_error error;
  return qo_dataset_protect(qo_context_files(b->context), qo_option_list(b->options, "data"),
                            &error) ||
         qo_error_at(b->loc, "%s", error.message);
}

const qo_pass_def qo_protect_inputs_pass = {
    .name = "quant-protect-inputs",
    .summary = "Keep the outputs of this run from replacing the files that a pipeline was given",
    .description = "A pass does that itself for the files that it reads. `-quant-ptq` begins with "
                   "this one, since it reads its options before any pass runs, and may have no use "
                   "for its data.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"data", QO_OPTION_LIST, NULL, "Data sets, which must exist"},
                          {"options", QO_OPTION_STRING, NULL, "A file of options"}),
    .run = run,
};
