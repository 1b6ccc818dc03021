#include "lib/ir/context.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/files.h"
#include "lib/ir/internal.h"
#include "lib/ir/options.h"
#include "lib/ir/registry.h"
#include "lib/ir/replay.h"
#include "lib/support/processors.h"
#include "quant-opt/pass.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  qo_arena arena;
  qo_options flags;
  bool distrusts_bytecode, expects_errors;
  _Atomic int64_t mistake_count;
  qo_run_files *files;
  // Stands in for standard output. Passes share only the stream, which has a lock of its own.
  struct {
    FILE *stream;
    char *text;
    size_t length;
  } reports;
} settings;

static void destroy(void *data) {
  settings *s = data;
  if (s->reports.stream) fclose(s->reports.stream);
  free(s->reports.text);
  qo_arena_clear(&s->arena);
  free(s);
}

static void report_unknown_flag(void *context, const char *name) {
  qo_report_mistake(mlirLocationUnknownGet((MlirContext){context}),
                    "the flag '%s' is read, but was never registered", name);
}

// A context that others made has no settings until one is changed.
static settings *settings_to_change(MlirContext context) {
  settings *s = qo_bridge_context_data(context);
  if (s) return s;
  s = qo_alloc(1, sizeof *s);
  const qo_options *defaults = qo_default_flags();
  for (int64_t i = 0; i < defaults->all.count; ++i)
    qo_options_add(&s->arena, &s->flags, defaults->all.at[i].def);
  s->flags.on_unknown = report_unknown_flag;
  s->flags.owner = context.ptr;
  qo_bridge_set_context_data(context, s, destroy);
  return s;
}

MlirContext qo_context_create(void) {
  MlirContext context = qo_bridge_create_context(qo_processor_count());
  settings_to_change(context);
  return context;
}

MlirContext qo_serial_context_create(void) {
  MlirContext context = qo_bridge_create_serial_context();
  settings_to_change(context);
  return context;
}

const qo_options *qo_flags(MlirContext context) {
  const settings *s = qo_bridge_context_data(context);
  return s ? &s->flags : qo_default_flags();
}

bool qo_set_flag(MlirContext context, const char *name, const char *value) {
  settings *s = settings_to_change(context);
  qo_error error;
  if (!qo_options_set(&s->arena, &s->flags, name, value, &error))
    return qo_error_at(mlirLocationUnknownGet(context), "the flag %s", error.message);
  qo_load_demanded_dialects(context);
  return true;
}

void qo_distrust_bytecode(MlirContext context) {
  settings_to_change(context)->distrusts_bytecode = true;
}

bool qo_distrusts_bytecode(MlirContext context) {
  const settings *s = qo_bridge_context_data(context);
  return s && s->distrusts_bytecode;
}

void qo_expect_errors(MlirContext context) { settings_to_change(context)->expects_errors = true; }

bool qo_expects_errors(MlirContext context) {
  const settings *s = qo_bridge_context_data(context);
  return s && s->expects_errors;
}

qo_run_files *qo_context_files(MlirContext context) {
  const settings *s = qo_bridge_context_data(context);
  return s ? s->files : NULL;
}

void qo_context_set_files(MlirContext context, qo_run_files *files) {
  settings_to_change(context)->files = files;
}

void qo_report_mistake(MlirLocation loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  qo_vdiagnose(MlirDiagnosticError, loc, (MlirOperation){0}, format, arguments);
  va_end(arguments);
  settings *s = qo_bridge_context_data(mlirLocationGetContext(loc));
  if (s) ++s->mistake_count;
}

int64_t qo_mistake_count(MlirContext context) {
  const settings *s = qo_bridge_context_data(context);
  return s ? s->mistake_count : 0;
}

//===--- Reports ------------------------------------------------------------------------------===//

void qo_hold_reports(MlirContext context) {
  settings *s = settings_to_change(context);
  s->reports.stream = open_memstream(&s->reports.text, &s->reports.length);
}

void qo_release_reports(MlirContext context, FILE *stream) {
  settings *s = settings_to_change(context);
  if (!s->reports.stream || fflush(s->reports.stream) != 0) return;
  fwrite(s->reports.text, 1, s->reports.length, stream);
  fflush(stream);
  fseek(s->reports.stream, 0, SEEK_SET);
}

void qo_print_report(MlirContext context, const char *text) {
  if (qo_running_replay()) return;
  const settings *s = qo_bridge_context_data(context);
  FILE *stream = s && s->reports.stream ? s->reports.stream : stdout;
  flockfile(stream);
  while (*text) {
    int length = (int)strcspn(text, "\n");
    // Right after the slashes or a blank, a rule of dashes would look like a split marker.
    const char *lead = *text == '-' ? "===" : " ";
    fprintf(stream, "//%s%.*s\n", length ? lead : "", length, text);
    text += length + (text[length] == '\n');
  }
  funlockfile(stream);
}
