// Symbol tables that follow a builder's edits.
#include "quant-opt/func.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/hooks.h"
#include "lib/ir/internal.h"

#include <inttypes.h>
#include <stdlib.h>

// The keys of both maps are interned names.
typedef struct {
  qo_map symbols;
  qo_map next_suffix; // So that n symbols that want one name do not take n^2 tries.
} symbol_table;

struct qo_symbols {
  qo_arena arena;
  qo_map tables;         // By module.
  void *verifier_tables; // MLIR's cache, used instead while it verifies.
};

qo_symbols *qo_symbols_create(void) { return qo_alloc(1, sizeof(qo_symbols)); }

void qo_symbols_destroy(qo_symbols *symbols) {
  if (symbols) qo_arena_clear(&symbols->arena);
  free(symbols);
}

qo_symbols *qo_builder_symbols(qo_builder *b) {
  qo_symbols **symbols = &qo_builder_shared(b)->symbols;
  if (!*symbols) *symbols = qo_symbols_create();
  return *symbols;
}

const char *qo_symbol_name(MlirOperation symbol) { return qo_attr_string(symbol, "sym_name"); }

static const char *key_of(MlirOperation op, const char *name) {
  return qo_intern(qo_context(op), qo_ref(name));
}

// A table that is built now leaves out `newcomer`, whose name may be a duplicate still.
static symbol_table *table_of(qo_symbols *symbols, MlirOperation module, MlirOperation newcomer) {
  symbol_table *table = qo_map_get(&symbols->tables, module.ptr);
  if (table) return table;
  table = QO_NEW(&symbols->arena, symbol_table, 1);
  qo_map_set(&symbols->arena, &symbols->tables, module.ptr, table);
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (qo_symbol_name(op) && !QO_SAME(op, newcomer))
      qo_map_set(&symbols->arena, &table->symbols, key_of(op, qo_symbol_name(op)), op.ptr);
  return table;
}

MlirOperation qo_symbols_lookup(qo_symbols *symbols, MlirOperation from, const char *name) {
  MlirOperation module = qo_is(from, "builtin.module") ? from : qo_ancestor(from, "builtin.module");
  if (!name || QO_IS_NULL(module)) return (MlirOperation){0};
  if (symbols->verifier_tables)
    return qo_bridge_lookup_symbol(symbols->verifier_tables, module, qo_ref(name));
  symbol_table *table = table_of(symbols, module, (MlirOperation){0});
  return (MlirOperation){qo_map_get(&table->symbols, key_of(module, name))};
}

MlirOperation qo_lookup(qo_builder *b, MlirOperation from, const char *name) {
  return qo_symbols_lookup(qo_builder_symbols(b), from, name);
}

bool qo_verify_symbols(MlirOperation op, const qo_op_def *row, void *tables) {
  return row->verify_symbols(op, &(qo_symbols){.verifier_tables = tables});
}

bool qo_is_public(MlirOperation symbol) {
  return !qo_has_attr(symbol, "sym_visibility") || qo_attr_is(symbol, "sym_visibility", "public");
}

void qo_set_public(qo_builder *b, MlirOperation symbol, bool is_public) {
  qo_set_attr(b, symbol, "sym_visibility",
              is_public ? (MlirAttribute){0} : qo_string_attr(b->context, "private"));
}

static const char *free_name(qo_builder *b, symbol_table *table, MlirOperation symbol,
                             const char *wanted) {
  qo_arena *arena = &qo_builder_symbols(b)->arena;
  const char *base = key_of(symbol, wanted), *name = base;
  while (qo_map_get(&table->symbols, name) && qo_map_get(&table->symbols, name) != symbol.ptr) {
    int64_t *suffix = QO_MAP_SLOT(arena, &table->next_suffix, base, int64_t);
    name = key_of(symbol, qo_arena_printf(b->arena, "%s_%" PRId64, base, (*suffix)++));
  }
  return name;
}

static void remove_name(qo_symbols *symbols, MlirOperation symbol) {
  symbol_table *table = qo_map_get(&symbols->tables, qo_parent(symbol).ptr);
  if (!table || !qo_symbol_name(symbol)) return;
  const char *key = key_of(symbol, qo_symbol_name(symbol));
  if (qo_map_get(&table->symbols, key) == symbol.ptr)
    qo_map_set(&symbols->arena, &table->symbols, key, NULL);
}

const char *qo_symbol_rename(qo_builder *b, MlirOperation symbol, const char *name) {
  MlirOperation module = qo_parent(symbol);
  if (!QO_IS_NULL(module)) {
    qo_symbols *symbols = qo_builder_symbols(b);
    symbol_table *table = table_of(symbols, module, symbol);
    remove_name(symbols, symbol);
    name = free_name(b, table, symbol, name);
    qo_map_set(&symbols->arena, &table->symbols, name, symbol.ptr);
  }
  qo_set_attr(b, symbol, "sym_name", qo_string_attr(b->context, name));
  return qo_symbol_name(symbol);
}

const char *qo_symbol_insert(qo_builder *b, MlirOperation symbol) {
  return qo_symbol_rename(b, symbol, qo_symbol_name(symbol));
}

void qo_symbols_forget(qo_builder *b, MlirOperation op) {
  qo_symbols *symbols = qo_builder_shared(b)->symbols;
  if (!symbols) return;
  remove_name(symbols, op);
  if (qo_map_get(&symbols->tables, op.ptr))
    qo_map_set(&symbols->arena, &symbols->tables, op.ptr, NULL);
}

void qo_symbols_forget_all(qo_builder *b) {
  qo_symbols *symbols = qo_builder_shared(b)->symbols;
  if (symbols) symbols->tables = (qo_map){0};
}

typedef struct {
  qo_arena *arena;
  QO_LIST(const char *) names;
} reference_list;

static void add_reference(MlirStringRef name, void *data) {
  reference_list *found = data;
  QO_PUSH(found->arena, &found->names, name.length ? name.data : "");
}

static MlirWalkResult add_references(MlirOperation op, void *found) {
  qo_bridge_visit_symbol_references(op, add_reference, found);
  return MlirWalkResultAdvance;
}

const char *const *qo_symbol_references(qo_arena *arena, MlirOperation op) {
  reference_list found = {.arena = arena};
  mlirOperationWalk(op, add_references, &found, MlirWalkPreOrder);
  QO_PUSH(arena, &found.names, NULL);
  return found.names.at;
}
