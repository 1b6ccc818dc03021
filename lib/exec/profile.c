#include "lib/exec/profile.h"

#include "lib/exec/executor.h"

#include <inttypes.h>
#include <stdlib.h>

// An op without multiply-adds is listed if it takes one part in this many of the time.
enum { LISTED_SHARE = 200 };

qo_profile *qo_executor_profile(qo_executor *executor) {
  if (!executor->profile) executor->profile = QO_NEW(&executor->arena, qo_profile, 1);
  return executor->profile;
}

qo_profile_row *qo_profile_add(qo_arena *arena, qo_profile *profile, MlirOperation op) {
  qo_profile_row *row = QO_NEW(arena, qo_profile_row, 1);
  row->op = op;
  QO_PUSH(arena, &profile->rows, row);
  return row;
}

void qo_profile_end_run(qo_arena *arena, qo_profile *profile) {
  int64_t total = profile->copying.nanoseconds;
  for (int64_t i = 0; i < profile->rows.count; ++i) {
    qo_profile_row *row = profile->rows.at[i];
    if (row->is_folded) row->current = (qo_account){0};
    if (!profile->is_replay)
      row->stepped = row->current;
    else if (row->stepped.nanoseconds)
      row->current = (qo_account){QO_MAX(row->current.nanoseconds, 1), row->stepped.multiply_adds};
    int64_t time = row->current.nanoseconds, best = row->fastest.nanoseconds;
    if (time > 0 && (best == 0 || time < best)) row->fastest = row->current;
    row->current = (qo_account){0};
    total += time;
  }
  QO_PUSH(arena, &profile->run_nanoseconds, total);
  profile->copying = (qo_account){0};
  profile->is_replay = false;
}

//===--- Printing -----------------------------------------------------------------------------===//

// Some ops together.
typedef struct {
  const char *name;
  int64_t count;
  qo_account cost;
} tally;

static void add_to(tally *sum, const qo_profile_row *row) {
  if (!row->is_folded) ++sum->count;
  sum->cost.nanoseconds += row->fastest.nanoseconds;
  sum->cost.multiply_adds += row->fastest.multiply_adds;
}

static void print_header(FILE *stream, const char *subject) {
  fprintf(stream, "\n%9s %6s %13s %7s  %s\n", "ms", "share", "multiply-adds", "per ns", subject);
}

static void print_cost(FILE *stream, qo_account cost, const tally *all) {
  double time = (double)cost.nanoseconds;
  fprintf(stream, "%9.3f %5.1f%% ", time * 1e-6,
          100 * time / (double)QO_MAX(all->cost.nanoseconds, 1));
  if (cost.multiply_adds)
    fprintf(stream, "%13" PRId64 " %7.1f  ", cost.multiply_adds,
            (double)cost.multiply_adds / QO_MAX(time, 1));
  else
    fprintf(stream, "%13s %7s  ", "", "");
}

static void print_tally(FILE *stream, const tally *sum, const tally *all) {
  print_cost(stream, sum->cost, all);
  fprintf(stream, "%s (%" PRId64 ")\n", sum->name, sum->count);
}

static bool is_listed(qo_account cost, const tally *all) {
  return cost.multiply_adds || cost.nanoseconds * LISTED_SHARE >= all->cost.nanoseconds;
}

static void print_layers(FILE *stream, const qo_profile *profile, const tally *all) {
  print_header(stream, "layer");
  tally rest = {"others"};
  for (int64_t i = 0; i < profile->rows.count; ++i) {
    const qo_profile_row *row = profile->rows.at[i];
    if (!is_listed(row->fastest, all)) {
      add_to(&rest, row);
      continue;
    }
    const char *name = qo_loc_name(qo_loc(row->op));
    print_cost(stream, row->fastest, all);
    fprintf(stream, "%s %s %s\n", qo_name(row->op), qo_dims_format(row->shape).text,
            name ? name : qo_loc_text(qo_loc(row->op)));
  }
  if (rest.count) print_tally(stream, &rest, all);
}

static int slowest_first(const void *a, const void *b) {
  int64_t x = ((const tally *)a)->cost.nanoseconds, y = ((const tally *)b)->cost.nanoseconds;
  return x > y ? -1 : x < y ? 1 : 0;
}

static void print_kinds(FILE *stream, const qo_profile *profile, const tally *all) {
  qo_arena arena = {0};
  tally *kinds = QO_NEW(&arena, tally, profile->rows.count + 1), *end = kinds;
  for (int64_t i = 0; i < profile->rows.count; ++i) {
    const char *name = qo_name(profile->rows.at[i]->op);
    tally *kind = kinds;
    while (kind < end && !qo_str_eq(kind->name, name)) ++kind;
    if (kind == end) (end++)->name = name;
    add_to(kind, profile->rows.at[i]);
  }
  qsort(kinds, (size_t)(end - kinds), sizeof *kinds, slowest_first);
  print_header(stream, "op (count)");
  for (const tally *kind = kinds; kind < end; ++kind)
    if (is_listed(kind->cost, all)) print_tally(stream, kind, all);
  qo_arena_clear(&arena);
}

static int shortest_first(const void *a, const void *b) {
  int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
  return x < y ? -1 : x > y ? 1 : 0;
}

static void print_heading(FILE *stream, qo_profile *profile) {
  int64_t count = profile->run_nanoseconds.count, *times = profile->run_nanoseconds.at;
  qsort(times, (size_t)count, sizeof *times, shortest_first);
  int64_t median = times[(count - 1) / 2];
  if (count > 1)
    fprintf(stream,
            "The median sample takes %.3f ms. Each op's least time in %" PRId64 " samples:\n",
            (double)median * 1e-6, count);
  else
    fputs("The times of one sample. They include packing weights, which a second would not.\n",
          stream);
}

void qo_profile_print(FILE *stream, qo_profile *profile) {
  tally all = {"all"};
  for (int64_t i = 0; i < profile->rows.count; ++i) add_to(&all, profile->rows.at[i]);
  print_heading(stream, profile);
  print_layers(stream, profile, &all);
  print_kinds(stream, profile, &all);
  print_tally(stream, &all, &all);
}
