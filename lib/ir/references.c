#include "lib/ir/references.h"

qo_references qo_references_in(qo_builder *b, MlirOperation module) {
  qo_references references = {0};
  for (const char *const *name = qo_symbol_references(b->arena, module); *name; ++name) {
    const char *key = qo_intern(b->context, qo_ref(*name));
    int64_t *count = QO_MAP_SLOT(b->arena, &references.counts, key, int64_t);
    ++*count;
  }
  return references;
}

static int64_t *count_of(const qo_references *references, MlirOperation symbol) {
  return qo_map_get(&references->counts,
                    qo_intern(qo_context(symbol), qo_ref(qo_symbol_name(symbol))));
}

int64_t qo_reference_count(const qo_references *references, MlirOperation symbol) {
  const int64_t *count = count_of(references, symbol);
  return count ? *count : 0;
}

void qo_reference_forget(qo_references *references, MlirOperation symbol) {
  int64_t *count = count_of(references, symbol);
  if (count) --*count;
}

qo_map qo_reached_symbols(qo_builder *b, MlirOperation module, const qo_map *candidates) {
  qo_map reached = {0};
  QO_LIST(MlirOperation) users = {0};
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (!qo_map_get(candidates, op.ptr)) QO_PUSH(b->arena, &users, op);
  for (int64_t next = 0; next < users.count; ++next) {
    for (const char *const *name = qo_symbol_references(b->arena, users.at[next]); *name; ++name) {
      MlirOperation func = qo_lookup(b, module, *name);
      if (QO_IS_NULL(func) || !qo_map_get(candidates, func.ptr) ||
          !qo_map_add(b->arena, &reached, func.ptr))
        continue;
      QO_PUSH(b->arena, &users, func);
    }
  }
  return reached;
}
