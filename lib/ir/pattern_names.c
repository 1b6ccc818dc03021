#include "lib/ir/pattern_names.h"

#include "lib/ir/registry.h"

#include <stdlib.h>
#include <string.h>

const qo_option_def qo_pattern_flags[] = {
    {"disable-pattern", QO_OPTION_LIST, .help = "Turn off the pattern of this name"},
    {0},
};

typedef struct {
  const qo_pattern *pattern;
  const char *pass;
} use;
typedef QO_LIST(use) use_list;

static void add_set(qo_arena *arena, use_list *uses, qo_pattern_set set, const char *pass) {
  for (; set && *set; ++set) QO_PUSH(arena, uses, (use){*set, pass});
}

static void add_sets(qo_arena *arena, use_list *uses, const qo_pattern_set *sets,
                     const char *pass) {
  for (; sets && *sets; ++sets) add_set(arena, uses, *sets, pass);
}

static int compare_uses(const void *a, const void *b) {
  const use *x = a, *y = b;
  int order = strcmp(x->pattern->name, y->pattern->name);
  return order ? order : strcmp(x->pass, y->pass);
}

static use_list list_uses(qo_arena *arena) {
  use_list uses = {0};
  const qo_pass_def *pass;
  for (int64_t i = 0; (pass = qo_registered_pass(i)); ++i)
    add_sets(arena, &uses, pass->patterns, pass->name);
  const qo_dialect_def *dialect;
  for (int64_t i = 0; (dialect = qo_registered_dialect(i)); ++i) {
    add_sets(arena, &uses, dialect->canonicalize, "canonicalize");
    for (const qo_op_def *const *table = dialect->op_tables; table && *table; ++table)
      for (const qo_op_def *row = *table; row->name; ++row)
        add_set(arena, &uses, row->canonicalize, "canonicalize");
  }
  if (uses.at) qsort(uses.at, (size_t)uses.count, sizeof(use), compare_uses);
  return uses;
}

// Two patterns that share a name by mistake get a line each.
static bool is_same_pattern(const qo_pattern *a, const qo_pattern *b) {
  return qo_str_eq(a->name, b->name) && a->rewrite == b->rewrite;
}

void qo_print_patterns(FILE *out) {
  QO_SCRATCH(arena);
  use_list uses = list_uses(&arena);
  for (int64_t i = 0; i < uses.count; ++i) {
    const use *u = &uses.at[i];
    if (i == 0 || !is_same_pattern(u->pattern, u[-1].pattern))
      fprintf(out, "%s%-44s -%s", i ? "\n" : "", u->pattern->name, u->pass);
    else if (!qo_str_eq(u->pass, u[-1].pass))
      fprintf(out, " -%s", u->pass);
  }
  fputs("\n", out);
}

static bool exists(const char *name) {
  QO_SCRATCH(arena);
  use_list uses = list_uses(&arena);
  for (int64_t i = 0; i < uses.count; ++i)
    if (qo_str_eq(uses.at[i].pattern->name, name)) return true;
  return false;
}

bool qo_check_disabled_patterns(const qo_options *flags, qo_error *error) {
  for (const char *const *name = qo_option_list(flags, "disable-pattern"); *name; ++name)
    if (!exists(*name))
      return qo_fail(error, "there is no pattern '%s' to disable; --list-patterns names them all",
                     *name);
  return true;
}

bool qo_pattern_is_disabled(const qo_options *flags, const qo_pattern *pattern) {
  return qo_str_index(pattern->name, qo_option_list(flags, "disable-pattern")) >= 0;
}
