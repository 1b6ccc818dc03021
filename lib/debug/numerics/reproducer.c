// Writes a failing case as a lit test, which passes once the pass is mended.
#include "lib/debug/numerics/check.h"
#include "lib/ir/files.h"
#include "lib/ir/registry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// One word for lit and the shell behind it. A RUN line cannot hold a line break, so white space
// becomes a blank.
static void print_flag(FILE *out, const char *name, const char *value) {
  fprintf(out, " \\\n// RUN:   --%s='", name);
  for (; *value; ++value) {
    if (*value == '\'')
      fputs("'\\''", out);
    else if (*value == '%')
      fputs("%%", out);
    else
      fputc(isspace((unsigned char)*value) ? ' ' : *value, out);
  }
  fputc('\'', out);
}

static void print_command(FILE *out, qo_arena *arena, qo_test_case test) {
  fputs("// RUN: quant-opt %s --verify-numerics -o /dev/null", out);
  if (mlirContextGetAllowUnregisteredDialects(qo_context(test.module)))
    fputs(" --allow-unregistered-dialect", out);
  const qo_options *flags = qo_flags(qo_context(test.module));
  const char *plugin;
  for (int64_t i = 0; (plugin = qo_registered_plugin(i)); ++i) {
    char *absolute = realpath(plugin, NULL);
    print_flag(out, "load-pass-plugin", absolute ? absolute : plugin);
    free(absolute);
  }
  for (const char *const *name = QO_NAMES("numerics-min-sqnr", "disable-pattern"); *name; ++name)
    for (const char *const *value = qo_option_list(flags, *name); *value; ++value)
      print_flag(out, *name, *value);
  if (!qo_str_eq(test.function, "main") || !qo_is_public(qo_find_function(test.module, "main")))
    print_flag(out, "numerics-entry", test.function);
  print_flag(out, "pass-pipeline",
             qo_arena_printf(arena, "builtin.module(%s)", test.pass->pipeline));
  // lit reads no further, so no name in the module can pass for a command.
  fputs("\n// END.\n", out);
}

static MlirWalkResult find_resource(MlirOperation op, void *is_found) {
  MlirAttribute value = qo_attr(op, "value");
  *(bool *)is_found |= !QO_IS_NULL(value) && mlirAttributeIsADenseResourceElements(value);
  return MlirWalkResultAdvance;
}

static void write_piece(MlirStringRef piece, void *out) {
  fwrite(piece.data, 1, piece.length, out);
}

static void print_reproducer(FILE *out, qo_test_case test, const char *summary) {
  qo_arena arena = {0};
  print_command(out, &arena, test);
  qo_arena_clear(&arena);
  fprintf(out, "\n// %s.\n", summary);

  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
  // That puts the layers' names beside their ops, but leaves out the blobs of resources.
  bool has_resources = false;
  mlirOperationWalk(test.module, find_resource, &has_resources, MlirWalkPreOrder);
  if (!has_resources) mlirOpPrintingFlagsUseLocalScope(flags);
  // Whatever the command line elides in the output, the test needs all of its numbers.
  mlirOpPrintingFlagsElideLargeElementsAttrs(flags, INTPTR_MAX);
  mlirOperationPrintWithFlags(test.module, flags, write_piece, out);
  mlirOpPrintingFlagsDestroy(flags);
  fputc('\n', out);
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
