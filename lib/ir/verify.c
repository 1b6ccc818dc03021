// Checks an op against the fields of its row, and finds its groups of operands and results.
#include "lib/ir/hooks.h"
#include "lib/ir/registry.h"
#include "lib/ir/validity.h"
#include "quant-opt/op.h"

#include <inttypes.h>

// The operands or the results of an op, with what its row says of them.
typedef struct {
  MlirOperation op;
  const char *noun;
  const qo_value_def *defs;
  int64_t count;
  MlirType (*type_at)(MlirOperation op, int64_t index);
  MlirAttribute sizes; // Of each group, if the op spells them out.
} value_list;

static value_list operands_of(MlirOperation op, const qo_op_def *row) {
  value_list list = {op, "operand", row->operands, qo_operand_count(op), qo_operand_type};
  if (qo_row_attr(row, "operandSegmentSizes")) list.sizes = qo_attr(op, "operandSegmentSizes");
  return list;
}

static value_list results_of(MlirOperation op, const qo_op_def *row) {
  return (value_list){op, "result", row->results, qo_result_count(op), qo_result_type};
}

static int64_t count_defs(const value_list *list, bool single) {
  int64_t count = 0;
  for (const qo_value_def *def = list->defs; def && def->name; ++def)
    count += (def->arity == QO_SINGLE) == single;
  return count;
}

static int64_t group_size(const value_list *list, const qo_value_def *def) {
  if (!QO_IS_NULL(list->sizes)) return qo_int_at(list->sizes, def - list->defs);
  if (def->arity == QO_SINGLE) return 1;
  return QO_MAX(list->count - count_defs(list, true), 0) / QO_MAX(count_defs(list, false), 1);
}

static qo_span find_group(value_list list, const char *name) {
  int64_t first = 0;
  for (const qo_value_def *def = list.defs; def && def->name; ++def) {
    int64_t size = group_size(&list, def);
    // The printer asks for the groups of ops that have not been verified.
    if (size < 0 || size > list.count - first) break;
    if (qo_str_eq(def->name, name)) return (qo_span){first, size};
    first += size;
  }
  return (qo_span){0};
}

qo_span qo_operand_group(MlirOperation op, const char *name) {
  const qo_op_def *row = qo_row(op);
  return row ? find_group(operands_of(op, row), name) : (qo_span){0};
}

qo_span qo_result_group(MlirOperation op, const char *name) {
  const qo_op_def *row = qo_row(op);
  return row ? find_group(results_of(op, row), name) : (qo_span){0};
}

static bool verify_count(const value_list *list) {
  int64_t singles = count_defs(list, true), groups = count_defs(list, false), total = 0;
  if (groups ? list->count < singles : list->count != singles)
    return qo_op_error(list->op, "needs %s%" PRId64 " %s%s, but has %" PRId64,
                       groups ? "at least " : "", singles, list->noun, singles == 1 ? "" : "s",
                       list->count);
  for (const qo_value_def *def = list->defs; def && def->name; ++def) {
    int64_t size = group_size(list, def);
    if (size < (def->arity == QO_SINGLE) || size > (def->arity == QO_VARIADIC ? list->count : 1))
      return qo_op_error(list->op, "cannot have %" PRId64 " values for its %s '%s'", size,
                         list->noun, def->name);
    total += size;
  }
  return total == list->count ||
         qo_op_error(list->op,
                     "has %" PRId64 " %ss, which do not divide into its %" PRId64 " groups",
                     list->count, list->noun, groups);
}

static bool verify_values(value_list list) {
  if (!verify_count(&list)) return false;
  int64_t index = 0;
  for (const qo_value_def *def = list.defs; def && def->name; ++def) {
    for (int64_t end = index + group_size(&list, def); index < end; ++index) {
      MlirType type = list.type_at(list.op, index);
      if (qo_rank(type) > QO_MAX_RANK)
        return qo_op_error(list.op, "%s '%s' has rank %" PRId64 ", but at most %d is supported",
                           list.noun, def->name, qo_rank(type), QO_MAX_RANK);
      if (def->kind && !def->kind->holds(type))
        return qo_op_error(list.op, "%s '%s' must be %s, but is %s", list.noun, def->name,
                           def->kind->summary, qo_type_text(type));
    }
  }
  return true;
}

static bool verify_attr(MlirOperation op, const qo_inherent_def *def) {
  MlirAttribute value = mlirOperationGetAttributeByName(op, qo_ref(def->name));
  if (QO_IS_NULL(value))
    return def->presence != QO_REQUIRED || qo_op_error(op, "needs the attribute '%s'", def->name);
  if (def->kind && !def->kind->holds(value))
    return qo_op_error(op, "attribute '%s' must be %s, but is %s", def->name, def->kind->summary,
                       qo_attr_text(value));
  if (!def->one_of || qo_str_index(qo_as_string(value), def->one_of) >= 0) return true;

  QO_SCRATCH(arena);
  return qo_op_error(op, "attribute '%s' must be one of %s, but is %s", def->name,
                     qo_str_join(&arena, def->one_of, ", "), qo_attr_text(value));
}

static bool verify_region_shapes(MlirOperation op, const qo_op_def *row) {
  int64_t count = mlirOperationGetNumRegions(op);
  bool variadic = row->traits & QO_VARIADIC_REGIONS;
  if (variadic ? count < row->regions : count != row->regions)
    return qo_op_error(op, "needs %s%" PRId64 " region%s, but has %" PRId64,
                       variadic ? "at least " : "", row->regions, row->regions == 1 ? "" : "s",
                       count);
  for (int64_t i = 0; i < count; ++i) {
    MlirBlock block = qo_block(op, i);
    if (!QO_IS_NULL(block) && !QO_IS_NULL(mlirBlockGetNextInRegion(block)))
      return qo_op_error(op, "region %" PRId64 " must have a single block", i);
    if (row->terminator && !qo_is(qo_last_op(block), row->terminator))
      return qo_op_error(op, "region %" PRId64 " must end in '%s'", i, row->terminator);
  }
  return true;
}

bool qo_fits_row(MlirOperation op, const qo_op_def *row) {
  if (mlirOperationGetNumSuccessors(op)) return qo_op_error(op, "cannot branch to other blocks");
  for (const qo_inherent_def *attr = row->attrs; attr && attr->name; ++attr)
    if (!verify_attr(op, attr)) return false;
  if ((row->traits & QO_SYMBOL) && !qo_attr_string(op, "sym_name"))
    return qo_op_error(op, "needs a name, in the attribute 'sym_name'");
  return verify_values(operands_of(op, row)) && verify_values(results_of(op, row)) &&
         verify_region_shapes(op, row);
}

bool qo_verify_op(MlirOperation op, const qo_op_def *row, const qo_dialect_def *dialect) {
  return qo_fits_row(op, row) && (!dialect->verify || dialect->verify(op)) &&
         (!row->verify || row->verify(op));
}
