#include "lib/debug/fuzz/census.h"

#include "lib/ir/registry.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Passes may list one function under several qo_patterns. NULL if there is no room.
static int64_t *applied_count(qo_census *census, const qo_pattern *pattern) {
  int64_t i = 0;
  while (i < census->pattern_count && census->patterns[i].pattern->rewrite != pattern->rewrite) ++i;
  if (i == QO_CENSUS_SIZE) return NULL;
  if (i == census->pattern_count) census->patterns[census->pattern_count++].pattern = pattern;
  return &census->patterns[i].applied;
}

static bool is_reached(const qo_census *census, const qo_reason *reason) {
  for (int64_t i = 0; i < census->reason_count; ++i)
    if (census->reasons[i] == reason) return true;
  return false;
}

void qo_census_add_pass(qo_census *census, const qo_pass_def *pass) {
  for (const qo_pattern_set *set = pass ? pass->patterns : NULL; set && *set; ++set)
    for (qo_pattern_set pattern = *set; *pattern; ++pattern) applied_count(census, *pattern);
}

static void hear(void *user, const qo_pattern *pattern, const qo_reason *reason) {
  qo_census *census = user;
  int64_t *applied = applied_count(census, pattern);
  if (!reason) {
    if (applied && (*applied)++ == 0) census->discoveries++;
  } else if (!is_reached(census, reason) && census->reason_count < QO_CENSUS_SIZE) {
    census->reasons[census->reason_count++] = reason;
    census->discoveries++;
  }
}

qo_pattern_listener qo_census_listener(qo_census *census) {
  return (qo_pattern_listener){hear, census};
}

//===--- The report ---------------------------------------------------------------------------===//

static bool names_a_pattern(const qo_census *census, const char *function) {
  for (int64_t i = 0; i < census->pattern_count; ++i)
    if (qo_str_eq(census->patterns[i].pattern->name, function)) return true;
  const qo_pass_def *pass;
  for (int64_t i = 0; (pass = qo_registered_pass(i)); ++i)
    for (const qo_pattern_set *set = pass->patterns; set && *set; ++set)
      for (qo_pattern_set pattern = *set; *pattern; ++pattern)
        if (qo_str_eq((*pattern)->name, function)) return true;
  return false;
}

static int by_line(const void *a, const void *b) {
  return QO_COMPARE((*(const qo_reason *const *)a)->line, (*(const qo_reason *const *)b)->line);
}

// Those in the pattern's own function, or else those in the other functions of its file.
static void print_unreached(const qo_census *census, const qo_pattern *pattern, bool of_helpers,
                            FILE *out) {
  qo_arena arena = {0};
  QO_LIST(const qo_reason *) unreached = {0};
  for (const qo_reason *const *at = pattern->reasons; at != pattern->reasons_end; ++at)
    if (qo_str_eq((*at)->file, pattern->file) && !is_reached(census, *at) &&
        (of_helpers ? !names_a_pattern(census, (*at)->function)
                    : qo_str_eq((*at)->function, pattern->name)))
      QO_PUSH(&arena, &unreached, *at);
  if (unreached.count)
    qsort((void *)unreached.at, (size_t)unreached.count, sizeof *unreached.at, by_line);
  for (int64_t i = 0; i < unreached.count; ++i) {
    const qo_reason *reason = unreached.at[i];
    const char *slash = strrchr(reason->file, '/');
    if (of_helpers && (i == 0 || !qo_str_eq(unreached.at[i - 1]->function, reason->function)))
      fprintf(out, "  %s, a helper\n", reason->function);
    fprintf(out, "    never declined at %s:%d: %s\n", slash ? slash + 1 : reason->file,
            reason->line, reason->text);
  }
  qo_arena_clear(&arena);
}

static bool is_first_of_its_file(const qo_census *census, int64_t index) {
  for (int64_t i = 0; i < index; ++i)
    if (qo_str_eq(census->patterns[i].pattern->file, census->patterns[index].pattern->file))
      return false;
  return true;
}

void qo_census_print(const qo_census *census, FILE *out) {
  for (int64_t i = 0; i < census->pattern_count; ++i) {
    const qo_pattern *pattern = census->patterns[i].pattern;
    int64_t applied = census->patterns[i].applied;
    fprintf(out, "  %s applied %" PRId64 " time%s\n", pattern->name, applied,
            applied == 1 ? "" : "s");
    print_unreached(census, pattern, false, out);
  }
  for (int64_t i = 0; i < census->pattern_count; ++i)
    if (is_first_of_its_file(census, i))
      print_unreached(census, census->patterns[i].pattern, true, out);
}
