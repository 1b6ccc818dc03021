// Writes a failing case as a lit test, which passes once the pass is mended.
#include "lib/debug/numerics/check.h"
#include "lib/debug/reduce/lit_test.h"
#include "lib/ir/files.h"

static qo_words list_flags(qo_arena *arena, qo_test_case test) {
  qo_words words = qo_plugin_flags(arena);
  if (mlirContextGetAllowUnregisteredDialects(qo_context(test.module)))
    QO_PUSH(arena, &words, "--allow-unregistered-dialect");
  const qo_options *flags = qo_flags(qo_context(test.module));
  for (const char *const *name =
           QO_NAMES("numerics-min-sqnr", "numerics-seed", "disable-pattern", "composite-library");
       *name; ++name)
    for (const char *const *value = qo_option_list(flags, *name); *value; ++value)
      QO_PUSH(arena, &words, qo_flag_for_any_folder(arena, *name, *value));
  if (qo_option_bool(flags, "numerics-strict")) QO_PUSH(arena, &words, "--numerics-strict");
  if (!qo_str_eq(test.function, "main") || !qo_is_public(qo_find_function(test.module, "main")))
    QO_PUSH(arena, &words, qo_arena_printf(arena, "--numerics-entry=%s", test.function));
  QO_PUSH(arena, &words,
          qo_arena_printf(arena, "--pass-pipeline=builtin.module(%s)", test.pass->pipeline));
  return words;
}

static void print_reproducer(FILE *out, qo_test_case test, const char *summary) {
  qo_arena arena = {0};
  qo_print_lit_test(out, "quant-opt %s --verify-numerics -o /dev/null", list_flags(&arena, test),
                    summary, test.module);
  qo_arena_clear(&arena);
}

bool qo_write_reproducer(qo_test_case test, const char *summary, const char *path,
                         qo_error *error) {
  qo_run_files *files = qo_run_files_begin(qo_context_files(qo_context(test.module)));
  qo_output *output = qo_output_open(files, path, "the reproducer", error);
  if (output) print_reproducer(qo_output_stream(output), test, summary);
  bool ok = output && qo_output_publish(output, error);
  qo_run_files_end(files);
  return ok;
}
