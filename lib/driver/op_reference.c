#include "lib/driver/op_reference.h"

#include "lib/ir/registry.h"
#include "lib/ir/suggestion.h"
#include "lib/support/arguments.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void print_values(FILE *out, const char *heading, const qo_value_def *value) {
  static const char *const arities[] = {
      [QO_SINGLE] = "", [QO_AT_MOST_ONE] = "; optional", [QO_VARIADIC] = "; any number of them"};
  if (value && value->name) fprintf(out, "\n%s:\n", heading);
  for (; value && value->name; ++value)
    fprintf(out, "  %-24s %s%s\n", value->name, value->kind ? value->kind->summary : "of any type",
            arities[value->arity]);
}

static void print_attrs(FILE *out, qo_arena *arena, const qo_inherent_def *attr) {
  if (attr && attr->name) fputs("\nAttributes:\n", out);
  for (; attr && attr->name; ++attr) {
    fprintf(out, "  %-24s ", attr->name);
    if (attr->one_of)
      fprintf(out, "one of \"%s\"", qo_str_join(arena, attr->one_of, "\", \""));
    else
      fputs(attr->kind ? attr->kind->summary : "any attribute", out);
    if (attr->default_value)
      fprintf(out, "; by default %s", attr->default_value);
    else if (attr->presence != QO_REQUIRED)
      fputs("; optional", out);
    fputs("\n", out);
  }
}

static void print_facts(FILE *out, const qo_op_def *row) {
  const struct {
    bool holds;
    const char *text;
  } facts[] = {
      {row->traits & QO_PURE, "has no side effects"},
      {row->traits & QO_READS_MEMORY, "only reads memory"},
      {row->traits & QO_ALLOCATES, "allocates its results"},
      {row->traits & QO_EFFECTS_OF_BODY, "has the side effects of its regions"},
      {row->traits & QO_CONSTANT, "is a constant"},
      {row->traits & QO_COMMUTATIVE, "is commutative"},
      {row->traits & QO_TERMINATOR, "ends a block"},
      {row->traits & QO_ISOLATED, "uses no outer value in its regions"},
      {row->traits & QO_SYMBOL, "defines a symbol"},
      {row->callee, "is a call"},
      {row->parse, "has a syntax of its own"},
      {row->infer, "infers its result types"},
      {row->evaluate, "executes"},
      {!row->evaluate && !(row->traits & QO_TERMINATOR), "does not execute"},
  };
  fputs("\n", out);
  for (int64_t i = 0; i < QO_COUNT(facts); ++i)
    if (facts[i].holds) fprintf(out, "It %s.\n", facts[i].text);
  if (row->regions)
    fprintf(out, "It has %s%" PRId64 " region%s.\n",
            row->traits & QO_VARIADIC_REGIONS ? "at least " : "", row->regions,
            row->regions == 1 ? "" : "s");
}

static void print_patterns(FILE *out, const char **heading, qo_pattern_set set, const char *pass,
                           const qo_op_def *row) {
  for (; set && *set; ++set) {
    if (qo_str_index(row->name, (*set)->roots) < 0) continue;
    fprintf(out, "%s  %-44s -%s\n", *heading, (*set)->name, pass);
    *heading = "";
  }
}

static void print_rewrites(FILE *out, const qo_op_def *row) {
  const char *heading = "\nPatterns that start from it:\n";
  for (qo_pattern_set set = row->canonicalize; set && *set; ++set, heading = "")
    fprintf(out, "%s  %-44s -canonicalize\n", heading, (*set)->name);
  const qo_dialect_def *dialect;
  for (int64_t i = 0; (dialect = qo_registered_dialect(i)); ++i)
    for (const qo_pattern_set *set = dialect->canonicalize; set && *set; ++set)
      print_patterns(out, &heading, *set, "canonicalize", row);
  const qo_pass_def *pass;
  for (int64_t i = 0; (pass = qo_registered_pass(i)); ++i)
    for (const qo_pattern_set *set = pass->patterns; set && *set; ++set)
      print_patterns(out, &heading, *set, pass->name, row);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The ops with rows of the dialect `only`, or of all for NULL. Sorted, and followed by a NULL.
static qo_words list_ops(qo_arena *arena, const char *only) {
  qo_words names = {0};
  const qo_dialect_def *dialect;
  for (int64_t i = 0; (dialect = qo_registered_dialect(i)); ++i) {
    if (only && !qo_str_eq(dialect->name, only)) continue;
    for (const qo_op_def *const *table = dialect->op_tables; table && *table; ++table)
      for (const qo_op_def *row = *table; row->name; ++row)
        QO_PUSH(arena, &names,
                qo_arena_printf(arena, "%s%s", dialect->name, strchr(row->name, '.')));
  }
  QO_PUSH(arena, &names, NULL);
  qsort(names.at, (size_t)--names.count, sizeof *names.at, compare_names);
  return names;
}

static bool is_mlirs(MlirContext context, const char *name) {
  mlirContextGetOrLoadDialect(context, mlirStringRefCreate(name, strcspn(name, ".")));
  return mlirContextIsRegisteredOperation(context, qo_ref(name));
}

static bool print_op(FILE *out, qo_arena *arena, MlirContext context, const char *name,
                     qo_error *error) {
  const qo_op_def *row = qo_find_row(name, false), *hooks = qo_find_row(name, true);
  if (!row && !is_mlirs(context, name))
    return qo_fail(error, "no dialect defines '%s'%s", name,
                   qo_suggest_name(arena, name, list_ops(arena, NULL).at));
  fprintf(out, "%s\n", name);
  if (!row) {
    fprintf(out, "\nIt is one of MLIR's own ops, and %s.\n",
            hooks && hooks->evaluate ? "executes" : "does not execute");
    return true;
  }
  print_values(out, "Operands", row->operands);
  print_values(out, "Results", row->results);
  print_attrs(out, arena, row->attrs);
  print_facts(out, row);
  print_rewrites(out, row);
  return true;
}

bool qo_print_op_reference(FILE *out, MlirContext context, const char *name, qo_error *error) {
  qo_arena arena = {0};
  qo_words ops = list_ops(&arena, name);
  for (int64_t i = 0; i < ops.count; ++i) fprintf(out, "%s\n", ops.at[i]);
  bool ok = ops.count > 0 || print_op(out, &arena, context, name, error);
  qo_arena_clear(&arena);
  return ok;
}
