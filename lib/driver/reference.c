#include "lib/driver/reference.h"

#include "lib/ir/options.h"
#include "lib/ir/registry.h"
#include "lib/reader/formats.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
  return strcmp((*(const qo_pass_def *const *)a)->name, (*(const qo_pass_def *const *)b)->name);
}

static void print_facts(FILE *out, qo_arena *arena, const qo_pass_def *pass) {
  static const char *const promises[] = {
      [QO_KEEPS_RESULTS] = "Keeps results.",
      [QO_LOSSY] = "Lossy.",
      [QO_NO_PROMISE] = "Makes no promise about results.",
  };
  if (pass->expand)
    fputs("A pipeline.", out);
  else
    fprintf(out, "Runs on %s. %s",
            qo_str_eq(pass->anchor, "func.func") ? "functions" : "the module",
            promises[pass->promise]);
  if (pass->aliases)
    fprintf(out, " Also spelled `-%s`.", qo_str_join(arena, pass->aliases, "`, `-"));
  fputs("\n", out);
}

static void print_options(FILE *out, qo_arena *arena, const char *dashes,
                          const qo_option_def *option) {
  if (option) fputs("\n", out);
  for (; option && option->name; ++option) {
    fprintf(out, "- `%s%s=<%s>`: %s", dashes, option->name, qo_option_placeholder(arena, option),
            option->help);
    if (option->default_value && *option->default_value)
      fprintf(out, " (default: `%s`)", option->default_value);
    fputs("\n", out);
  }
}

void qo_print_pass_section(FILE *out, const qo_pass_def *pass) {
  qo_arena arena = {0};
  fprintf(out, "## `-%s`\n\n%s.\n\n", pass->name, pass->summary);
  if (pass->description) fprintf(out, "%s\n\n", pass->description);
  print_facts(out, &arena, pass);
  print_options(out, &arena, "", pass->options);
  qo_arena_clear(&arena);
}

void qo_print_pass_reference(FILE *out) {
  qo_arena arena = {0};
  QO_LIST(const qo_pass_def *) passes = {0};
  for (const qo_pass_def *pass; (pass = qo_registered_pass(passes.count));)
    QO_PUSH(&arena, &passes, pass);
  if (passes.at) qsort(passes.at, (size_t)passes.count, sizeof(const qo_pass_def *), compare_names);

  fputs("# Passes\n\n"
        "`quant-opt --pass-reference` writes this page from the passes' own table rows. Options go "
        "after the\nname: `-name='first=1 second=2'`. MLIR's general passes, such as "
        "`-canonicalize`, `-cse`, `-inline` and\n`-symbol-dce`, are there too; `--help` lists "
        "them.\n",
        out);
  for (int64_t i = 0; i < passes.count; ++i) {
    fputs("\n", out);
    qo_print_pass_section(out, passes.at[i]);
  }
  qo_arena_clear(&arena);
}

void qo_print_format_reference(FILE *out) {
  qo_arena arena = {0};
  fputs("# Model formats\n\n"
        "`quant-opt --format-reference` writes this page from the formats' own table rows.\n"
        "[Model files](model-files.md) shows them at work.\n",
        out);
  const qo_format_def *format;
  for (int64_t i = 0; (format = qo_registered_format(i)); ++i) {
    fprintf(out, "\n## `%s`\n\n%s\n\n", format->name, format->description);
    fputs(format->read ? "Every tool reads it" : "No tool reads it", out);
    if (format->passes_after_reading) fprintf(out, ", and runs `%s`", format->passes_after_reading);
    fputs(".", out);
    if (format->write || format->write_folder) fprintf(out, " `--emit=%s` writes it", format->name);
    if (format->passes_before_writing) fprintf(out, ", after `%s`", format->passes_before_writing);
    fputs(format->write || format->write_folder ? ".\n" : "\n", out);
    print_options(out, &arena, "--", format->flags);
  }
  qo_arena_clear(&arena);
}
