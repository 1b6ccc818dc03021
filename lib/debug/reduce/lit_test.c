#include "lib/debug/reduce/lit_test.h"

#include "lib/ir/registry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *qo_flag_for_any_folder(qo_arena *arena, const char *name, const char *value) {
  bool is_path = qo_str_index(name, QO_NAMES("load-pass-plugin", "composite-library")) >= 0;
  char *absolute = is_path ? realpath(value, NULL) : NULL;
  const char *flag = qo_arena_printf(arena, "--%s=%s", name, absolute ? absolute : value);
  free(absolute);
  return flag;
}

qo_words qo_plugin_flags(qo_arena *arena) {
  qo_words flags = {0};
  for (const char *plugin; (plugin = qo_registered_plugin(flags.count));)
    QO_PUSH(arena, &flags, qo_flag_for_any_folder(arena, "load-pass-plugin", plugin));
  return flags;
}

// A RUN line cannot hold a line break, so white space becomes a blank.
const char *qo_lit_word(qo_arena *arena, const char *text) {
  const char *rest = text;
  while (isalnum((unsigned char)*rest) || (*rest && strchr("-_./", *rest))) ++rest;
  if (!*rest && *text) return text;
  rest = *text == '-' && *rest == '=' ? rest + 1 : text;
  qo_string word = {0};
  qo_string_printf(arena, &word, "%.*s'", (int)(rest - text), text);
  for (; *rest; ++rest) {
    if (*rest == '\'')
      qo_string_printf(arena, &word, "'\\''");
    else if (*rest == '%')
      qo_string_printf(arena, &word, "%%%%");
    else
      qo_string_append(arena, &word, isspace((unsigned char)*rest) ? " " : rest, 1);
  }
  qo_string_append(arena, &word, "'", 1);
  return word.text;
}

static MlirWalkResult find_resource(MlirOperation op, void *is_found) {
  MlirAttribute value = qo_attr(op, "value");
  *(bool *)is_found |= !QO_IS_NULL(value) && mlirAttributeIsADenseResourceElements(value);
  return MlirWalkResultAdvance;
}

static void write_piece(MlirStringRef piece, void *out) {
  fwrite(piece.data, 1, piece.length, out);
}

void qo_print_whole_module(FILE *out, MlirOperation module) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
  // That puts the layers' names beside their ops, but leaves out the blobs of resources.
  bool has_resources = false;
  mlirOperationWalk(module, find_resource, &has_resources, MlirWalkPreOrder);
  if (!has_resources) mlirOpPrintingFlagsUseLocalScope(flags);
  mlirOpPrintingFlagsElideLargeElementsAttrs(flags, INTPTR_MAX);
  mlirOperationPrintWithFlags(module, flags, write_piece, out);
  mlirOpPrintingFlagsDestroy(flags);
  fputc('\n', out);
}

void qo_print_lit_test(FILE *out, const char *command, qo_words flags, const char *summary,
                       MlirOperation module) {
  qo_arena arena = {0};
  fprintf(out, "// RUN: %s", command);
  for (int64_t i = 0; i < flags.count; ++i)
    fprintf(out, " \\\n// RUN:   %s", qo_lit_word(&arena, flags.at[i]));
  qo_arena_clear(&arena);
  // lit reads no further, so no name in the module can pass for a command.
  fprintf(out, "\n// END.\n\n// %s.\n", summary);
  qo_print_whole_module(out, module);
}
