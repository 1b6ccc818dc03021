// Copying and comparing modules.
#include "lib/bridge/bridge.h"
#include "lib/debug/numerics/check.h"

MlirOperation qo_empty_copy(MlirOperation module) {
  MlirOperation copy = mlirModuleGetOperation(mlirModuleCreateEmpty(qo_loc(module)));
  qo_arena arena = {0};
  qo_attrs attrs = qo_op_attrs(&arena, module);
  for (int64_t i = 0; i < attrs.count; ++i)
    mlirOperationSetAttributeByName(copy, qo_ref(attrs.at[i].name), attrs.at[i].value);
  qo_arena_clear(&arena);
  return copy;
}

MlirOperation qo_find_function(MlirOperation module, const char *name) {
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (qo_is(op, "func.func") && qo_str_eq(qo_symbol_name(op), name) &&
        !QO_IS_NULL(qo_block(op, 0)))
      return op;
  }
  return (MlirOperation){0};
}

//===--- Structure ----------------------------------------------------------------------------===//

// From the values of one op to those in the same places of the other.
typedef struct {
  qo_arena arena;
  qo_map values;
} correspondence;

static bool correspond(correspondence *c, qo_values a, qo_values b) {
  if (a.count != b.count) return false;
  for (int64_t i = 0; i < a.count; ++i) {
    if (!QO_SAME(qo_type(a.at[i]), qo_type(b.at[i]))) return false;
    qo_map_set(&c->arena, &c->values, a.at[i].ptr, (void *)b.at[i].ptr);
  }
  return true;
}

static bool same_op(correspondence *c, MlirOperation a, MlirOperation b);

static bool same_block(correspondence *c, MlirBlock a, MlirBlock b) {
  if (QO_IS_NULL(a) || QO_IS_NULL(b)) return QO_SAME(a, b);
  if (!correspond(c, qo_arguments(&c->arena, a), qo_arguments(&c->arena, b))) return false;
  MlirOperation other = qo_first_op(b);
  QO_FOR_EACH_OP(op, a) {
    if (QO_IS_NULL(other) || !same_op(c, op, other)) return false;
    other = mlirOperationGetNextInBlock(other);
  }
  return QO_IS_NULL(other) &&
         same_block(c, mlirBlockGetNextInRegion(a), mlirBlockGetNextInRegion(b));
}

// A use before its definition counts as a difference, which costs only a needless check.
static bool same_op(correspondence *c, MlirOperation a, MlirOperation b) {
  if (!mlirIdentifierEqual(mlirOperationGetName(a), mlirOperationGetName(b)) ||
      qo_operand_count(a) != qo_operand_count(b) ||
      mlirOperationGetNumRegions(a) != mlirOperationGetNumRegions(b) ||
      !QO_SAME(qo_bridge_attr_dictionary(a), qo_bridge_attr_dictionary(b)))
    return false;
  for (int64_t i = 0; i < qo_operand_count(a); ++i)
    if (qo_map_get(&c->values, qo_operand(a, i).ptr) != qo_operand(b, i).ptr) return false;
  for (int64_t i = 0; i < mlirOperationGetNumRegions(a); ++i)
    if (!same_block(c, qo_block(a, i), qo_block(b, i))) return false;
  return correspond(c, qo_results(&c->arena, a), qo_results(&c->arena, b));
}

bool qo_same_structure(MlirOperation a, MlirOperation b) {
  if (QO_IS_NULL(a) || QO_IS_NULL(b)) return QO_SAME(a, b);
  correspondence c = {0};
  bool is_same = same_op(&c, a, b);
  qo_arena_clear(&c.arena);
  return is_same;
}
