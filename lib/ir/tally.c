#include "lib/ir/tally.h"

#include "lib/bridge/help.h"
#include "lib/support/printable.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const qo_option_def qo_tally_flags[] = {
    {"trace-patterns", QO_OPTION_BOOL,
     .help = "Print a line for each rewrite, with its location, its pass and its pattern"},
    {0},
};

typedef struct {
  const char *pass, *pattern;
  int64_t rewrites;
} count;

typedef struct {
  qo_arena arena;
  QO_LIST(count) all;
} counts;

struct qo_tally {
  bool traces, reports;
  counts total;
};

typedef struct running_pass {
  qo_tally *tally;
  const char *name;
  counts own;
  struct running_pass *outer;
} running_pass;

// Under -canonicalize, nothing else leads from a pattern to its pass.
static _Thread_local running_pass *running;

static void add(counts *c, count more) {
  for (int64_t i = 0; i < c->all.count; ++i)
    if (qo_str_eq(c->all.at[i].pattern, more.pattern) && qo_str_eq(c->all.at[i].pass, more.pass)) {
      c->all.at[i].rewrites += more.rewrites;
      return;
    }
  more.pass = qo_arena_printf(&c->arena, "%s", more.pass);
  QO_PUSH(&c->arena, &c->all, more);
}

qo_tally *qo_tally_create(MlirContext context) {
  qo_tally wanted = {qo_option_bool(qo_flags(context), "trace-patterns"),
                     qo_bridge_switch_is_on("mlir-pass-statistics")};
  if (!wanted.traces && !wanted.reports) return NULL;
  if (wanted.traces) mlirContextEnableMultithreading(context, false);
  qo_tally *tally = qo_alloc(1, sizeof *tally);
  *tally = wanted;
  return tally;
}

void qo_tally_enter(qo_tally *tally, const char *pass) {
  running_pass *inner = qo_alloc(1, sizeof *inner);
  *inner = (running_pass){.tally = tally, .outer = running};
  inner->name = qo_arena_copy(&inner->own.arena, pass, strcspn(pass, "{"));
  running = inner;
}

void qo_tally_leave(void) {
  running_pass *inner = running;
  running = inner->outer;
  for (int64_t i = 0; i < inner->own.all.count; ++i)
    add(&inner->tally->total, inner->own.all.at[i]);
  qo_arena_clear(&inner->own.arena);
  free(inner);
}

// As a compiler starts a message, where the location allows.
static const char *spell_place(qo_arena *arena, MlirLocation loc) {
  if (!mlirLocationIsAFileLineColRange(loc)) return qo_loc_text(loc);
  return qo_arena_printf(arena, "%s:%d:%d",
                         mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(loc)).data,
                         mlirLocationFileLineColRangeGetStartLine(loc),
                         mlirLocationFileLineColRangeGetStartColumn(loc));
}

void qo_tally_rewrite(const char *pattern, MlirIdentifier root, MlirLocation loc) {
  if (!running) return;
  add(&running->own, (count){running->name, pattern, 1});
  if (!running->tally->traces) return;
  QO_SCRATCH(arena);
  const char *line = qo_arena_printf(&arena, "%s: -%s: %s rewrote '%s'", spell_place(&arena, loc),
                                     running->name, pattern, mlirIdentifierStr(root).data);
  fprintf(stderr, "%s\n", qo_printable(&arena, line));
}

static int compare_names(const void *a, const void *b) {
  const count *x = a, *y = b;
  int order = strcmp(x->pass, y->pass);
  return order ? order : strcmp(x->pattern, y->pattern);
}

// Debian builds MLIR without statistics, so its report is only the heading for this.
static void print_counts(counts *c) {
  if (c->all.count) qsort(c->all.at, (size_t)c->all.count, sizeof(count), compare_names);
  for (int64_t i = 0; i < c->all.count; ++i) {
    const count *n = &c->all.at[i];
    if (i == 0 || !qo_str_eq(n->pass, n[-1].pass)) fprintf(stderr, "%s\n", n->pass);
    fprintf(stderr, "  (S) %6" PRId64 " %s\n", n->rewrites, n->pattern);
  }
}

void qo_tally_finish(qo_tally *tally) {
  if (!tally) return;
  if (tally->reports) print_counts(&tally->total);
  qo_arena_clear(&tally->total.arena);
  free(tally);
}
