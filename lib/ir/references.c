#include "lib/ir/references.h"

qo_references qo_references_in(qo_builder *b, MlirOperation module) {
  qo_references references = {0};
  for (const char *const *name = qo_symbol_references(b->arena, module); *name; ++name) {
    const char *key = qo_intern(b->context, qo_ref(*name));
    int64_t *count = qo_map_get(&references.counts, key);
    if (!count) qo_map_set(b->arena, &references.counts, key, count = QO_NEW(b->arena, int64_t, 1));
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
