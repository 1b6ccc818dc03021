// Running a pass or expanding a pipeline from its row.
#include "quant-opt/pass.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/callbacks.h"
#include "lib/ir/internal.h"
#include "lib/ir/options.h"

#include <stdio.h>
#include <string.h>

static const qo_options *read_options(qo_arena *arena, const qo_pass_def *def,
                                      const char *const *values, qo_error *error) {
  const qo_options *options = qo_options_create(arena, def->options, values, error);
  if (!options) qo_fail(error, "-%s: the option %s\n", def->name, error->message);
  return options;
}

bool qo_check_options(const qo_pass_def *def, const char *const *values, qo_error *error) {
  qo_arena arena = {0};
  bool valid = read_options(&arena, def, values, error);
  qo_arena_clear(&arena);
  return valid;
}

// On this thread. What a pass runs is its own work, and gets no watch of its own.
static _Thread_local int64_t running_passes;

bool qo_run_pass(const qo_pass_def *def, const char *const *values, void *pass,
                 MlirOperation anchor) {
  qo_builder *b = qo_builder_create_for(def, qo_context(anchor));
  qo_error error;
  b->options = read_options(b->arena, def, values, &error); // qo_check_options passed them.
  b->loc = qo_loc(anchor);
  b->internals->bridge_pass = pass;
  ++running_passes;
  bool ok = def->run ? def->run(b, anchor) : qo_apply_patterns(b, anchor, def->patterns, 0);
  --running_passes;
  ok = ok && !b->internals->aborted;
  qo_builder_destroy(b);
  // What a pass has printed comes before the module, which bypasses this buffer.
  fflush(stdout);
  return ok;
}

const char *qo_expand_pipeline(qo_arena *arena, const qo_pass_def *def, const char *const *values,
                               qo_error *error) {
  const qo_options *options = read_options(arena, def, values, error);
  if (!options) return NULL;
  qo_string pipeline = {0};
  if (def->expand(arena, options, &pipeline, error)) return pipeline.text ? pipeline.text : "";
  qo_fail(error, "-%s: %s\n", def->name, error->message);
  return NULL;
}

bool qo_run_pipeline(qo_builder *b, MlirOperation op, const char *pipeline) {
  qo_pass_watch *watch = NULL;
  bool ok = (running_passes || qo_pass_watch_create(b->context, &watch)) &&
            qo_bridge_run_pipeline(b->internals->bridge_pass, watch, op, pipeline);
  qo_symbols_forget_all(b);
  mlirRewriterBaseClearInsertionPoint(b->rewriter);
  return ok;
}

void qo_pipeline_option(qo_arena *arena, qo_string *pipeline, const char *name, const char *value) {
  // MLIR's options have no escapes, only three kinds of brackets.
  const char *format = " %s={%s}";
  if (*value && !strpbrk(value, " \t\r\n,'\"{}()[]"))
    format = " %s=%s";
  else if (!strchr(value, '"'))
    format = " %s=\"%s\"";
  else if (!strchr(value, '\''))
    format = " %s='%s'";
  qo_string_printf(arena, pipeline, format, name, value);
}
