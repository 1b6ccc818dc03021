#include "dialects/tfr/library.h"
#include "quant-opt/pass.h"

static bool replace_ops(qo_builder *b, qo_composite_library *library, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, NULL)) {
    qo_composite composite;
    qo_error error;
    if (qo_as_composite(b->arena, op, &composite) && qo_composite_is_defined(library, composite) &&
        !qo_composite_replace(b, library, composite, &error))
      return qo_op_error(op, "cannot be expanded: %s", error.message);
  }
  return true;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_composite_library *library = qo_composite_library_open(b->context);
  bool ok = library;
  qo_ops funcs = qo_collect(b->arena, module, QO_FUNC);
  for (int64_t i = 0; ok && i < funcs.count; ++i) ok = replace_ops(b, library, funcs.at[i]);
  qo_composite_library_close(library);
  if (!ok) return false;
  QO_FOR_EACH_OF(definition, qo_collect(b->arena, module, "tfr.func")) qo_erase(b, definition);
  return true;
}

const qo_pass_def qo_expand_composite_ops_pass = {
    .name = "quant-expand-composite-ops",
    .summary = "Replace each composite op with TF ops that have shapes",
    .description = "Does the work of `-tfr-decompose` and `-tfr-raise-to-tf` for one op at a time, "
                   "and removes the module's `tfr.func` ops. It fails unless nothing of the `tfr` "
                   "dialect is left of an op. See [Composite ops](composite-ops.md).",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
