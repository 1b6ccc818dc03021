// Looking at ops, values and constants.
#include "quant-opt/ir.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/activity.h"
#include "quant-opt/op.h"

#include <string.h>

qo_values qo_values_slice(qo_values values, int64_t first, int64_t end) {
  end = QO_MIN(end, values.count);
  return first < end ? (qo_values){values.at + first, end - first} : QO_NO_VALUES;
}

qo_values qo_values_concat(qo_arena *arena, qo_values a, qo_values b) {
  MlirValue *values = QO_NEW(arena, MlirValue, a.count + b.count);
  for (int64_t i = 0; i < a.count; ++i) values[i] = a.at[i];
  for (int64_t i = 0; i < b.count; ++i) values[a.count + i] = b.at[i];
  return (qo_values){values, a.count + b.count};
}

qo_types qo_types_of(qo_arena *arena, qo_values values) {
  MlirType *types = QO_NEW(arena, MlirType, values.count);
  for (int64_t i = 0; i < values.count; ++i) types[i] = qo_type(values.at[i]);
  return (qo_types){types, values.count};
}

qo_types qo_map_types(qo_arena *arena, qo_types types, MlirType (*change)(MlirType type)) {
  MlirType *changed = QO_NEW(arena, MlirType, types.count);
  for (int64_t i = 0; i < types.count; ++i) changed[i] = change(types.at[i]);
  return (qo_types){changed, types.count};
}

bool qo_any_has_type(qo_values values, bool (*holds)(MlirType type)) {
  for (int64_t i = 0; i < values.count; ++i)
    if (holds(qo_type(values.at[i]))) return true;
  return false;
}

bool qo_touches_type(MlirOperation op, bool (*holds)(MlirType type)) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (holds(qo_operand_type(op, i))) return true;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (holds(qo_result_type(op, i))) return true;
  return false;
}

const char *qo_name(MlirOperation op) {
  if (QO_IS_NULL(op)) return NULL;
  const qo_op_def *row = qo_bridge_row(op);
  return row ? row->name : qo_written_name(op);
}

const char *qo_written_name(MlirOperation op) {
  return QO_IS_NULL(op) ? NULL : mlirIdentifierStr(mlirOperationGetName(op)).data;
}

bool qo_is(MlirOperation op, const char *name) { return qo_str_eq(qo_name(op), name); }

bool qo_is_one_of(MlirOperation op, const char *const *names) {
  return qo_str_index(qo_name(op), names) >= 0;
}

bool qo_in_dialect(MlirOperation op, const char *dialect) {
  const char *name = qo_name(op);
  return qo_str_starts_with(name, dialect) && name[strlen(dialect)] == '.';
}

int64_t qo_operand_count(MlirOperation op) {
  return QO_IS_NULL(op) ? 0 : mlirOperationGetNumOperands(op);
}

int64_t qo_result_count(MlirOperation op) {
  return QO_IS_NULL(op) ? 0 : mlirOperationGetNumResults(op);
}

MlirValue qo_operand(MlirOperation op, int64_t index) {
  if (index < 0 || index >= qo_operand_count(op)) return (MlirValue){0};
  return mlirOperationGetOperand(op, index);
}

MlirValue qo_result(MlirOperation op, int64_t index) {
  if (index < 0 || index >= qo_result_count(op)) return (MlirValue){0};
  return mlirOperationGetResult(op, index);
}

static qo_values list_values(qo_arena *arena, MlirOperation op, int64_t count,
                             MlirValue (*get)(MlirOperation, intptr_t)) {
  MlirValue *values = QO_NEW(arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) values[i] = get(op, i);
  return (qo_values){values, count};
}

qo_values qo_operands(qo_arena *arena, MlirOperation op) {
  return list_values(arena, op, qo_operand_count(op), mlirOperationGetOperand);
}

qo_values qo_results(qo_arena *arena, MlirOperation op) {
  return list_values(arena, op, qo_result_count(op), mlirOperationGetResult);
}

qo_values qo_operands_and_results(qo_arena *arena, MlirOperation op) {
  return qo_values_concat(arena, qo_operands(arena, op), qo_results(arena, op));
}

MlirType qo_type(MlirValue value) {
  return QO_IS_NULL(value) ? (MlirType){0} : mlirValueGetType(value);
}

MlirType qo_operand_type(MlirOperation op, int64_t index) { return qo_type(qo_operand(op, index)); }

MlirType qo_result_type(MlirOperation op, int64_t index) { return qo_type(qo_result(op, index)); }

static MlirOperation producer_of(MlirValue value) {
  if (QO_IS_NULL(value) || !mlirValueIsAOpResult(value)) return (MlirOperation){0};
  return mlirOpResultGetOwner(value);
}

// The verifier checks a rewrite together with the ops that it has looked at.
static MlirOperation look_at(MlirOperation op) {
  if (!QO_IS_NULL(op)) qo_note(QO_LOOKED_AT, op);
  return op;
}

MlirOperation qo_def(MlirValue value) { return look_at(producer_of(value)); }

MlirOperation qo_match(MlirValue value, const char *name) {
  MlirOperation op = producer_of(value);
  return qo_is(op, name) ? look_at(op) : (MlirOperation){0};
}

bool qo_is_unused(MlirValue value) {
  return !QO_IS_NULL(value) && QO_IS_NULL(mlirValueGetFirstUse(value));
}

MlirType *qo_infer_result_types(qo_arena *arena, MlirOperation op, qo_error *error) {
  MlirType *types = QO_NEW(arena, MlirType, qo_result_count(op));
  for (int64_t i = 0; i < qo_result_count(op); ++i) types[i] = qo_result_type(op, i);
  const qo_op_def *row = qo_row(op);
  return !row || !row->infer || row->infer(op, types, error) ? types : NULL;
}

bool qo_has_used_result(MlirOperation op) {
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_is_unused(qo_result(op, i))) return true;
  return false;
}

bool qo_has_one_use(MlirValue value) {
  return !QO_IS_NULL(value) && !qo_is_unused(value) &&
         QO_IS_NULL(mlirOpOperandGetNextUse(mlirValueGetFirstUse(value)));
}

MlirOperation qo_only_user(MlirValue value) {
  if (!qo_has_one_use(value)) return (MlirOperation){0};
  return look_at(mlirOpOperandGetOwner(mlirValueGetFirstUse(value)));
}

qo_ops qo_users(qo_arena *arena, MlirValue value) {
  if (QO_IS_NULL(value)) return (qo_ops){0};
  QO_LIST(MlirOperation) users = {0};
  QO_FOR_EACH_USE(use, value) QO_PUSH(arena, &users, look_at(mlirOpOperandGetOwner(use)));
  return (qo_ops){users.at, users.count};
}

bool qo_is_constant_op(MlirOperation op) { return !QO_IS_NULL(op) && qo_bridge_is_constant(op); }

MlirAttribute qo_constant(MlirValue value) {
  MlirOperation op = producer_of(value);
  MlirAttribute attr = qo_is_constant_op(op) ? qo_attr(op, "value") : (MlirAttribute){0};
  return !QO_IS_NULL(attr) && mlirAttributeIsADenseElements(attr) ? attr : (MlirAttribute){0};
}

bool qo_const_splat(MlirValue value, double *out_number) {
  MlirAttribute constant = qo_constant(value);
  if (qo_list_size(constant) == 0 || !mlirDenseElementsAttrIsSplat(constant)) return false;
  *out_number = qo_float_at(constant, 0);
  return qo_is_int_list(constant) || qo_is_float(mlirAttributeGetType(constant));
}

bool qo_const_equals(MlirValue value, double number) {
  double splat;
  return qo_const_splat(value, &splat) && splat == number;
}

bool qo_const_int(MlirValue value, int64_t *out_number) {
  MlirAttribute constant = qo_constant(value);
  if (!qo_is_int_list(constant) || qo_list_size(constant) != 1) return false;
  *out_number = qo_int_at(constant, 0);
  return true;
}

bool qo_const_dims(MlirValue value, qo_dims *out_dims) {
  MlirAttribute constant = qo_constant(value);
  if (!qo_is_int_list(constant) || qo_list_size(constant) > QO_COUNT(out_dims->at)) return false;
  *out_dims = qo_as_dims(constant);
  return true;
}

bool qo_is_pure(MlirOperation op) { return !QO_IS_NULL(op) && qo_bridge_is_pure(op); }

MlirAttribute qo_attr(MlirOperation op, const char *name) {
  return QO_IS_NULL(op) ? (MlirAttribute){0} : qo_bridge_attr_or_default(op, qo_ref(name));
}

bool qo_has_attr(MlirOperation op, const char *name) {
  return !QO_IS_NULL(op) && !QO_IS_NULL(mlirOperationGetAttributeByName(op, qo_ref(name)));
}

qo_attrs qo_op_attrs(qo_arena *arena, MlirOperation op) {
  return qo_dict_entries(arena, qo_bridge_attr_dictionary(op));
}

qo_attrs qo_discardable_attrs(qo_arena *arena, MlirOperation op) {
  int64_t count = mlirOperationGetNumDiscardableAttributes(op);
  qo_named_attr *attrs = QO_NEW(arena, qo_named_attr, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirNamedAttribute attr = mlirOperationGetDiscardableAttribute(op, i);
    attrs[i] = (qo_named_attr){mlirIdentifierStr(attr.name).data, attr.attribute};
  }
  return (qo_attrs){attrs, count};
}

MlirOperation qo_ancestor(MlirOperation op, const char *name) {
  while (!QO_IS_NULL(op)) {
    op = qo_parent(op);
    if (qo_is(op, name)) break;
  }
  return op;
}

MlirBlock qo_block(MlirOperation op, int64_t region) {
  if (QO_IS_NULL(op) || region < 0 || region >= mlirOperationGetNumRegions(op))
    return (MlirBlock){0};
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region));
}

MlirBlock qo_home_block(MlirValue value) {
  MlirOperation op = qo_def(value);
  return QO_IS_NULL(op) ? mlirBlockArgumentGetOwner(value) : mlirOperationGetBlock(op);
}

static int64_t argument_count(MlirBlock block) {
  return QO_IS_NULL(block) ? 0 : mlirBlockGetNumArguments(block);
}

MlirValue qo_argument(MlirBlock block, int64_t index) {
  if (index < 0 || index >= argument_count(block)) return (MlirValue){0};
  return mlirBlockGetArgument(block, index);
}

qo_values qo_arguments(qo_arena *arena, MlirBlock block) {
  int64_t count = argument_count(block);
  MlirValue *values = QO_NEW(arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) values[i] = mlirBlockGetArgument(block, i);
  return (qo_values){values, count};
}

MlirOperation qo_first_op(MlirBlock block) {
  return QO_IS_NULL(block) ? (MlirOperation){0} : mlirBlockGetFirstOperation(block);
}

MlirOperation qo_last_op(MlirBlock block) {
  return QO_IS_NULL(block) ? (MlirOperation){0} : qo_bridge_last_op(block);
}

typedef struct {
  qo_arena *arena;
  MlirOperation root;
  const char *name;
  QO_LIST(MlirOperation) ops;
} collection;

static MlirWalkResult collect_op(MlirOperation op, void *data) {
  collection *found = data;
  if (!QO_SAME(op, found->root) && (!found->name || qo_is(op, found->name)))
    QO_PUSH(found->arena, &found->ops, op);
  return MlirWalkResultAdvance;
}

qo_ops qo_collect(qo_arena *arena, MlirOperation root, const char *name) {
  collection found = {.arena = arena, .root = root, .name = name};
  mlirOperationWalk(root, collect_op, &found, MlirWalkPreOrder);
  return (qo_ops){found.ops.at, found.ops.count};
}

qo_ops qo_ops_in(qo_arena *arena, MlirBlock block) {
  QO_LIST(MlirOperation) ops = {0};
  QO_FOR_EACH_OP(op, block) QO_PUSH(arena, &ops, op);
  return (qo_ops){ops.at, ops.count};
}

bool qo_holds_dialect(MlirOperation root, const char *dialect) {
  QO_SCRATCH(arena);
  QO_FOR_EACH_OF(op, qo_collect(&arena, root, NULL))
    if (qo_in_dialect(op, dialect)) return true;
  return false;
}

bool qo_has_user(MlirValue value, const char *name) {
  QO_FOR_EACH_USER(user, value)
    if (qo_is(user, name)) return true;
  return false;
}

bool qo_has_only_users(MlirValue value, const char *name) {
  QO_FOR_EACH_USER(user, value)
    if (!qo_is(user, name)) return false;
  return true;
}

bool qo_holds_signed(MlirValue value, int64_t bits) {
  return !QO_IS_NULL(value) && qo_is_integer_of_width(qo_type(value), bits) &&
         !qo_is_unsigned(qo_type(value));
}
