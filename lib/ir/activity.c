#include "lib/ir/activity.h"

#include "lib/ir/validity.h"

#include <stdlib.h>
#include <string.h>

enum { RECENT_REWRITES = 64 };
// The ops are counted only once a pass has made that many rewrites.
enum { UNSUSPICIOUS_REWRITES = 1 << 14, REWRITES_PER_OP = 64 };

// An op, which may be gone, and the rewrite that touched it.
typedef struct {
  MlirOperation op;
  MlirLocation loc; // Tells it from a later op at the same address.
  qo_rewrite rewrite;
  bool keeps_types; // It only got another operand of the same type.
} footprint;

typedef struct activity {
  qo_arena arena;
  MlirOperation anchor;
  const char *pass;
  qo_rewrite_observer *observer;
  qo_rewrite attempt;
  MlirOperation root;
  int64_t depth; // Of attempts. The inner ones count as the outermost one's work.
  qo_rewrite recent[RECENT_REWRITES];
  int64_t applied_count, unbounded_count, unbounded_limit;
  QO_LIST(footprint) footprints;
  bool has_not_converged;
  bool has_given_up; // It, or a pass that it ran, has reported a failure.
  struct activity *outer;
} activity;

// Under -canonicalize, nothing else leads from a pattern to its pass.
static _Thread_local activity *running;

const char *qo_rewrite_text(qo_arena *arena, qo_rewrite rewrite) {
  return rewrite.is_fold ? qo_arena_printf(arena, "the fold of '%s'", rewrite.pattern)
                         : qo_arena_printf(arena, "the pattern %s", rewrite.pattern);
}

qo_doing qo_activity_now(void) {
  const activity *a = running;
  return a ? (qo_doing){a->pass, a->depth ? &a->attempt : NULL} : (qo_doing){0};
}

//===--- Endless rewriting --------------------------------------------------------------------===//

const char *qo_describe_endless_rewriting(qo_arena *arena, const char *pass) {
  QO_LIST(const char *) names = {0};
  for (int64_t i = 0; running && i < QO_MIN(running->applied_count, RECENT_REWRITES); ++i) {
    const char *name = qo_rewrite_text(arena, running->recent[i]);
    int64_t known = 0;
    while (known < names.count && !qo_str_eq(names.at[known], name)) ++known;
    if (known == names.count) QO_PUSH(arena, &names, name);
  }
  if (names.count == 0) return qo_arena_printf(arena, "the patterns of -%s undo each other", pass);
  const char *verb = names.count == 1 ? "applies again and again" : "undo each other";
  QO_PUSH(arena, &names, NULL);
  return qo_arena_printf(arena, "in -%s, %s %s", pass, qo_str_join(arena, names.at, " and "), verb);
}

void qo_note_endless_rewriting(void) {
  if (running) running->has_not_converged = true;
}

static bool is_endless(const activity *a) { return a->unbounded_count > a->unbounded_limit; }

static void count_unbounded_rewrite(activity *a) {
  if (++a->unbounded_count == UNSUSPICIOUS_REWRITES)
    a->unbounded_limit += REWRITES_PER_OP * qo_collect(&a->arena, a->anchor, NULL).count;
}

//===--- Attempts -----------------------------------------------------------------------------===//

void qo_note(qo_touch touch, MlirOperation op) {
  activity *a = running;
  if (!a || !a->depth) return;
  if (QO_IS_NULL(op)) touch = QO_LOST_TRACK;
  if (touch == QO_CREATED || touch == QO_WILL_CHANGE)
    QO_PUSH(&a->arena, &a->footprints, (footprint){op, qo_loc(op), a->attempt});
  if (!a->observer) return;
  running = NULL;
  a->observer->touch(a->observer, touch, op);
  running = a;
}

static void leave_footprints(activity *a, MlirValue from, MlirValue to) {
  bool keeps_types = QO_IS_NULL(to) || QO_SAME(qo_type(from), qo_type(to));
  QO_FOR_EACH_USER(user, from)
    QO_PUSH(&a->arena, &a->footprints, (footprint){user, qo_loc(user), a->attempt, keeps_types});
}

void qo_note_replacement(MlirValue from, MlirValue to) {
  if (!running || !running->depth) return;
  leave_footprints(running, from, to);
  if (!running->observer) return;
  // The observer may copy a user, which adds a use for a moment.
  QO_SCRATCH(arena);
  QO_LIST(MlirOperation) users = {0};
  QO_FOR_EACH_USE(use, from) QO_PUSH(&arena, &users, mlirOpOperandGetOwner(use));
  for (int64_t i = 0; i < users.count; ++i) qo_note(QO_WILL_REWIRE, users.at[i]);
}

bool qo_attempt_begin(qo_rewrite rewrite, MlirOperation root) {
  activity *a = running;
  if (!a) return true;
  if (is_endless(a)) return false;
  qo_note(QO_LOST_TRACK, (MlirOperation){0});
  if (a->depth++) return true;
  a->attempt = rewrite;
  a->root = root;
  if (a->observer) a->observer->begin(a->observer, root);
  return true;
}

bool qo_attempt_is_observed(void) { return running && running->observer; }

void qo_attempt_end(bool has_applied, const qo_folded *folded, bool is_bounded) {
  activity *a = running;
  if (!a || --a->depth || !has_applied) return;
  a->recent[a->applied_count++ % RECENT_REWRITES] = a->attempt;
  if (!is_bounded) count_unbounded_rewrite(a);
  for (int64_t i = 0; folded && i < qo_result_count(a->root); ++i)
    leave_footprints(a, qo_result(a->root, i), folded[i].value);
  if (!a->observer) return;
  running = NULL;
  a->observer->applied(a->observer, a->attempt, folded);
  running = a;
}

//===--- Invalid IR ---------------------------------------------------------------------------===//

// The latest rewrite that made or changed an op at `loc`, or else one that gave it an operand.
static const footprint *find_footprint(activity *a, MlirLocation loc) {
  qo_map is_there = {0};
  QO_FOR_EACH_OF(op, qo_collect(&a->arena, a->anchor, NULL))
    if (QO_SAME(qo_loc(op), loc)) qo_map_add(&a->arena, &is_there, op.ptr);
  const footprint *found = NULL;
  for (int64_t i = 0; i < a->footprints.count; ++i) {
    const footprint *f = &a->footprints.at[i];
    if (QO_SAME(f->loc, loc) && qo_map_get(&is_there, f->op.ptr) &&
        (!found || found->keeps_types || !f->keeps_types))
      found = f;
  }
  return found;
}

static bool check_validity(activity *a) {
  MlirLocation loc = qo_find_invalid(a->anchor);
  if (QO_IS_NULL(loc)) return true;
  const footprint *last = find_footprint(a, loc);
  if (!last) return qo_error_at(loc, "-%s made invalid IR", a->pass);
  return qo_error_at(last->rewrite.loc, "-%s made invalid IR through %s, applied to this '%s'",
                     a->pass, qo_rewrite_text(&a->arena, last->rewrite),
                     mlirIdentifierStr(last->rewrite.root).data);
}

//===--- Passes -------------------------------------------------------------------------------===//

void qo_activity_begin(MlirOperation anchor, const char *pass, qo_rewrite_observer *observer) {
  qo_note(QO_LOST_TRACK, (MlirOperation){0});
  activity *a = qo_alloc(1, sizeof *a);
  a->anchor = anchor;
  a->pass = qo_arena_copy(&a->arena, pass, strlen(pass));
  a->observer = observer;
  a->unbounded_limit = UNSUSPICIOUS_REWRITES;
  a->outer = running;
  running = a;
}

bool qo_activity_end(bool has_failed) {
  activity *a = running;
  bool ok = !is_endless(a) || qo_op_error(a->anchor, "was rewritten without end: %s",
                                          qo_describe_endless_rewriting(&a->arena, a->pass));
  // A pass that gives up by itself may well leave its work half done.
  if (has_failed && !a->has_given_up && *a->pass) ok &= check_validity(a);
  ok &= !a->has_not_converged;
  running = a->outer;
  if (running) running->has_given_up |= has_failed;
  qo_arena_clear(&a->arena);
  free(a);
  return ok;
}

void qo_note_failure(void) {
  if (running) running->has_given_up = true;
}

void qo_note_loss(void) {
  if (running && running->observer) running->observer->is_lossy = true;
}
