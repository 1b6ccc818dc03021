// {_entry_function = @main_0, _original_entry_function = "f"} -> {_entry_function = @f}
#include "lib/ir/renaming.h"
#include "passes/quantize/layer.h"
#include "passes/stablehlo/entry_call.h"

static bool run(qo_builder *b, MlirOperation module) {
  // All entries are looked up first, since one may get the name that another has had.
  qo_ops calls = qo_collect(b->arena, module, "tf.XlaCallModule");
  MlirOperation *entries = QO_NEW(b->arena, MlirOperation, calls.count);
  for (int64_t i = 0; i < calls.count; ++i) entries[i] = qo_entry_function(b, calls.at[i]);

  qo_renaming renaming = {0};
  qo_map restored = {0};
  for (int64_t i = 0; i < calls.count; ++i) {
    const char *original = qo_attr_string(calls.at[i], QO_ORIGINAL_ENTRY_FUNCTION_ATTR);
    if (!original || !*original || QO_IS_NULL(entries[i]) ||
        !qo_map_add(b->arena, &restored, entries[i].ptr))
      continue;
    const char *name = qo_symbol_name(entries[i]);
    qo_renaming_add(b, &renaming, name, qo_symbol_rename(b, entries[i], original));
  }
  qo_renaming_apply(b, &renaming, module);
  return true;
}

const qo_pass_def qo_restore_function_name_pass = {
    .name = "stablehlo-restore-function-name",
    .aliases = QO_NAMES("tf-stablehlo-restore-function-name"),
    .summary = "Give lifted layers the names that they had before they were serialized",
    .description = "The entry of a `tf.XlaCallModule` is renamed to the op's "
                   "`_original_entry_function`, with a suffix if that name is taken.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
