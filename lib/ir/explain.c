#include "lib/ir/explain.h"

#include "lib/ir/internal.h"
#include "lib/ir/replay.h"
#include "lib/support/regex.h"

#include <stdlib.h>

const qo_option_def qo_explain_flags[] = {
    {"explain", QO_OPTION_STRING, .may_be_bare = true,
     .help = "Print a remark for each rewrite that nearly applied, and for each doubtful choice; "
             "with a regular expression, only for the patterns and layers that it matches"},
    {0},
};

const char *qo_running_name(const qo_builder *b) {
  if (b->internals->pattern) return b->internals->pattern->name;
  return b->internals->pass ? b->internals->pass->name : "quant-opt";
}

//===--- Holding remarks ----------------------------------------------------------------------===//

typedef struct remark {
  const char *author, *text;
  MlirOperation op; // May be gone.
  MlirLocation loc;
  // Of a refusal: whether its pattern later applied to the same op, or to another at its location.
  bool applied_to_op, applied_at_loc;
  struct remark *earlier_refusal; // Of the same pattern at the same location.
} remark;

// The remarks of one pass.
typedef struct held_remarks {
  qo_arena arena;
  QO_LIST(remark *) all;
  qo_map refusals; // The latest for each qo_name_key() of a pattern and a location.
  struct held_remarks *outer;
} held_remarks;

// Under -canonicalize, nothing else leads from a pattern to its pass.
static _Thread_local held_remarks *held;

static remark *add_remark(qo_builder *b, MlirOperation op, const char *format, va_list arguments) {
  if (!held || QO_IS_NULL(op) || qo_running_replay()) return NULL;
  remark *r = QO_NEW(&held->arena, remark, 1);
  *r = (remark){qo_running_name(b), qo_arena_vprintf(&held->arena, format, arguments), op,
                qo_loc(op)};
  QO_PUSH(&held->arena, &held->all, r);
  return r;
}

static _Thread_local qo_pattern_listener listener;

void qo_listen_to_patterns(qo_pattern_listener chosen) { listener = chosen; }

void qo_tell_listener(const qo_pattern *pattern, const qo_reason *reason) {
  if (listener.hear && pattern && !qo_running_replay())
    listener.hear(listener.user, pattern, reason);
}

bool qo_decline_for(qo_builder *b, const qo_reason *reason, const char *format, ...) {
  qo_tell_listener(b->internals->pattern, reason);
  va_list arguments;
  va_start(arguments, format);
  remark *r = add_remark(b, b->internals->root, format, arguments);
  va_end(arguments);
  if (!r) return false;
  const void *key = qo_name_key(r->author, r->loc);
  r->earlier_refusal = qo_map_get(&held->refusals, key);
  qo_map_set(&held->arena, &held->refusals, key, r);
  return false;
}

void qo_explain(qo_builder *b, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_remark(b, op, format, arguments);
  va_end(arguments);
}

void qo_remarks_hold(void) {
  held_remarks *outer = held;
  held = qo_alloc(1, sizeof *held);
  held->outer = outer;
}

void qo_remarks_withdraw(const qo_pattern *pattern, MlirOperation root, MlirLocation loc) {
  if (!held || !held->all.count || qo_running_replay()) return;
  remark *r = qo_map_get(&held->refusals, qo_name_key(pattern->name, loc));
  for (; r; r = r->earlier_refusal) {
    r->applied_to_op |= QO_SAME(r->op, root);
    r->applied_at_loc = true;
  }
}

//===--- Printing them ------------------------------------------------------------------------===//

struct qo_explainer {
  qo_arena arena;
  const qo_regex *filter;
  qo_map printed; // By qo_name_key() of the message and its location.
};

static const qo_regex *compile_filter(qo_arena *arena, const qo_options *flags, qo_error *error) {
  return qo_regex_compile(arena, qo_option_string(flags, "explain"), QO_REGEX_PARTIAL, error);
}

bool qo_check_explain_flags(const qo_options *flags, qo_error *error) {
  if (!qo_option_is_set(flags, "explain")) return true;
  QO_SCRATCH(arena);
  return compile_filter(&arena, flags, error) || qo_fail(error, "--explain: %s", error->message);
}

qo_explainer *qo_explainer_create(const qo_options *flags) {
  qo_explainer *explainer = qo_alloc(1, sizeof *explainer);
  qo_error error;
  explainer->filter = compile_filter(&explainer->arena, flags, &error); // The flags were checked.
  return explainer;
}

void qo_explainer_destroy(qo_explainer *explainer) {
  if (explainer) qo_arena_clear(&explainer->arena);
  free(explainer);
}

// A filter that gives no answer hides nothing.
static bool selects(const qo_regex *filter, const char *name) {
  bool matches;
  qo_error error;
  return name && (!qo_regex_match(filter, name, &matches, &error) || matches);
}

static bool selects_layer(qo_arena *arena, const qo_regex *filter, MlirLocation loc) {
  QO_FOR_EACH_OF(part, qo_fused_locs(arena, loc))
    if (selects_layer(arena, filter, part)) return true;
  return selects(filter, qo_loc_name(loc));
}

static void print_remark(qo_explainer *explainer, const remark *r) {
  const char *message = qo_arena_printf(&held->arena, "%s: %s", r->author, r->text);
  const void *key = qo_name_key(message, r->loc);
  if (!qo_map_add(&explainer->arena, &explainer->printed, key)) return;
  if (selects(explainer->filter, r->author) ||
      selects_layer(&held->arena, explainer->filter, r->loc))
    qo_diagnose(MlirDiagnosticRemark, r->loc, "%s", message);
}

void qo_remarks_release(qo_explainer *explainer, MlirOperation anchor) {
  qo_map is_left = {0};
  QO_FOR_EACH_OF(op, held->all.count ? qo_collect(&held->arena, anchor, NULL) : (qo_ops){0})
    qo_map_add(&held->arena, &is_left, op.ptr);
  for (int64_t i = 0; i < held->all.count; ++i) {
    const remark *r = held->all.at[i];
    // An op that is gone was rebuilt, and the pattern applied to what took its place.
    bool applied = r->applied_to_op || (r->applied_at_loc && !qo_map_get(&is_left, r->op.ptr));
    if (!applied) print_remark(explainer, r);
  }
  held_remarks *outer = held->outer;
  qo_arena_clear(&held->arena);
  free(held);
  held = outer;
}
