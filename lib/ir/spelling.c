// Names that no row has, which would otherwise match nothing or read as 0 without a word.
#include "lib/ir/context.h"
#include "lib/ir/hooks.h"
#include "lib/ir/registry.h"

#include <string.h>

static bool is_ours(MlirStringRef name) {
  const qo_dialect_def *dialect;
  for (int64_t i = 0; (dialect = qo_registered_dialect(i)); ++i)
    if (!dialect->is_foreign && mlirStringRefEqual(name, qo_ref(dialect->name))) return true;
  return false;
}

void qo_check_root(MlirContext context, const qo_pattern *pattern, const char *root) {
  if (qo_find_row(root, false) || mlirContextGetAllowUnregisteredDialects(context)) return;
  // One of MLIR's dialects tells its ops only once it is loaded.
  MlirStringRef dialect = {root, strcspn(root, ".")};
  if (!is_ours(dialect) && qo_bridge_is_unloaded(context, dialect)) return;
  qo_report_mistake(mlirLocationUnknownGet(context),
                    "the pattern %s has the root '%s', which no dialect defines", pattern->name,
                    root);
}

// One hook may serve ops that differ in their attributes, so any row will do.
static bool is_listed_anywhere(const char *name) {
  // Such hooks ask for the same few literals again and again.
  enum { CACHED_NAMES = 31 };
  static _Thread_local const char *cache[CACHED_NAMES];
  const char **cached = &cache[(uintptr_t)name % CACHED_NAMES];
  const qo_dialect_def *dialect;
  for (int64_t i = 0; *cached != name && (dialect = qo_registered_dialect(i)); ++i)
    for (const qo_op_def *const *table = dialect->op_tables; table && *table; ++table)
      for (const qo_op_def *row = *table; row->name; ++row)
        if (qo_row_attr(row, name)) *cached = name;
  return *cached == name;
}

MlirAttribute qo_checked_attr(MlirOperation op, const char *name) {
  MlirAttribute attr = qo_attr(op, name);
  if (!QO_IS_NULL(attr) || QO_IS_NULL(op) || *name == '_' || strchr(name, '.')) return attr;
  const qo_op_def *row = qo_bridge_row(op);
  if (row && !qo_row_attr(row, name) && !is_listed_anywhere(name))
    qo_report_mistake(qo_loc(op), "the attribute '%s' is read from '%s', but no op defines it",
                      name, row->name);
  return attr;
}
