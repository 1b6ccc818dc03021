#include "lib/ir/dependencies.h"

qo_ops qo_dependencies(qo_arena *arena, qo_symbols *symbols, MlirOperation module,
                       MlirOperation func) {
  QO_LIST(MlirOperation) found = {0}, in_order = {0};
  qo_map is_found = {0};
  QO_PUSH(arena, &found, func);
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (!qo_is(op, "func.func")) QO_PUSH(arena, &found, op);
  for (int64_t i = 0; i < found.count; ++i)
    for (const char *const *name = qo_symbol_references(arena, found.at[i]); *name; ++name) {
      MlirOperation symbol = qo_symbols_lookup(symbols, module, *name);
      if (!qo_is(symbol, "func.func") || !qo_map_add(arena, &is_found, symbol.ptr)) continue;
      QO_PUSH(arena, &found, symbol);
    }
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (!QO_SAME(op, func) && (!qo_is(op, "func.func") || qo_map_get(&is_found, op.ptr)))
      QO_PUSH(arena, &in_order, op);
  return (qo_ops){in_order.at, in_order.count};
}
