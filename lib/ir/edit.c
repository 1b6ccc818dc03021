// The part of builder.h that changes and erases ops.
#include "quant-opt/builder.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/activity.h"
#include "lib/ir/hooks.h"
#include "lib/ir/internal.h"

bool qo_replace(qo_builder *b, MlirOperation op, MlirValue value) {
  return qo_replace_all(b, op, QO_VALUES(value));
}

bool qo_replace_all(qo_builder *b, MlirOperation op, qo_values values) {
  for (int64_t i = 0; i < values.count && i < qo_result_count(op); ++i)
    qo_note_replacement(qo_result(op, i), values.at[i]);
  qo_note(QO_WILL_ERASE, op);
  qo_symbols_forget(b, op);
  mlirRewriterBaseReplaceOpWithValues(b->rewriter, op, values.count, values.at);
  return true;
}

bool qo_replace_with(qo_builder *b, MlirOperation op, const char *name, qo_values operands,
                     qo_attrs attrs) {
  MlirOperation other = qo_create(b, name, qo_result_types(b->arena, op), operands, attrs);
  qo_replace_all(b, op, qo_results(b->arena, other));
  return true;
}

bool qo_erase(qo_builder *b, MlirOperation op) {
  qo_note(QO_WILL_ERASE, op);
  qo_symbols_forget(b, op);
  mlirRewriterBaseEraseOp(b->rewriter, op);
  return true;
}

void qo_erase_if_dead(qo_builder *b, MlirOperation op) {
  QO_SCRATCH(arena);
  qo_map erased = {0}; // An op can wait in the list more than once.
  QO_LIST(MlirOperation) waiting = {0};
  QO_PUSH(&arena, &waiting, op);
  while (waiting.count) {
    op = waiting.at[--waiting.count];
    if (QO_IS_NULL(op) || qo_map_get(&erased, op.ptr) || !qo_bridge_is_trivially_dead(op)) continue;
    for (int64_t i = 0; i < qo_operand_count(op); ++i)
      QO_PUSH(&arena, &waiting, qo_def(qo_operand(op, i)));
    qo_map_add(&arena, &erased, op.ptr);
    qo_erase(b, op);
  }
}

void qo_replace_uses(qo_builder *b, MlirValue from, MlirValue to) {
  if (QO_SAME(from, to)) return;
  qo_note_replacement(from, to);
  mlirRewriterBaseReplaceAllUsesWith(b->rewriter, from, to);
}

void qo_replace_uses_except(qo_builder *b, MlirValue from, MlirValue to, MlirOperation user) {
  if (QO_SAME(from, to)) return;
  qo_note_replacement(from, to);
  mlirRewriterBaseReplaceAllUsesExcept(b->rewriter, from, to, user);
}

// The greedy driver only needs to hear of a change afterwards.
static void notify_changed(qo_builder *b, MlirOperation op) {
  mlirRewriterBaseStartOpModification(b->rewriter, op);
  mlirRewriterBaseFinalizeOpModification(b->rewriter, op);
}

void qo_set_operand(qo_builder *b, MlirOperation op, int64_t index, MlirValue value) {
  qo_note(QO_WILL_CHANGE, op);
  mlirOperationSetOperand(op, index, value);
  notify_changed(b, op);
}

void qo_set_operands(qo_builder *b, MlirOperation op, qo_values operands) {
  qo_note(QO_WILL_CHANGE, op);
  mlirOperationSetOperands(op, operands.count, operands.at);
  notify_changed(b, op);
}

void qo_set_type(qo_builder *b, MlirValue value, MlirType type) {
  qo_note(QO_WILL_CHANGE, mlirValueIsAOpResult(value)
                              ? mlirOpResultGetOwner(value)
                              : mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value)));
  mlirValueSetType(value, type);
  if (!QO_IS_NULL(qo_def(value))) notify_changed(b, qo_def(value));
  QO_FOR_EACH_USE(use, value) notify_changed(b, mlirOpOperandGetOwner(use));
}

void qo_set_loc(qo_builder *b, MlirOperation op, MlirLocation loc) {
  mlirOperationSetLocation(op, loc);
  notify_changed(b, op);
}

void qo_set_attr(qo_builder *b, MlirOperation op, const char *name, MlirAttribute value) {
  qo_note(QO_WILL_CHANGE, op);
  if (QO_IS_NULL(value))
    mlirOperationRemoveAttributeByName(op, qo_ref(name));
  else
    mlirOperationSetAttributeByName(op, qo_ref(name), value);
  notify_changed(b, op);
}

void qo_set_attrs(qo_builder *b, MlirOperation op, qo_attrs attrs) {
  for (int64_t i = 0; i < attrs.count; ++i) qo_set_attr(b, op, attrs.at[i].name, attrs.at[i].value);
}

static void write_defaults(MlirOperation op) {
  const qo_op_def *row = qo_row(op);
  for (const qo_inherent_def *attr = row ? row->attrs : NULL; attr && attr->name; ++attr) {
    MlirAttribute value = qo_attr(op, attr->name);
    if (!QO_IS_NULL(value)) mlirOperationSetAttributeByName(op, qo_ref(attr->name), value);
  }
}

void qo_write_defaults(qo_builder *b, MlirOperation op) {
  write_defaults(op);
  notify_changed(b, op);
}

MlirOperation qo_create_call_cast(const qo_dialect_def *dialect, MlirValue value, MlirType type,
                                  MlirLocation loc) {
  if (!dialect->cast_op || !qo_is_tensor(type) || !qo_is_tensor(qo_type(value)) ||
      !qo_shapes_compatible(qo_type(value), type))
    return (MlirOperation){0};
  MlirOperation cast =
      qo_create_detached(loc, dialect->cast_op, QO_TYPES(type), QO_VALUES(value), QO_NO_ATTRS);
  write_defaults(cast);
  return cast;
}

void qo_move_here(qo_builder *b, MlirOperation op) {
  MlirOperation next = mlirRewriterBaseGetOperationAfterInsertion(b->rewriter);
  if (QO_SAME(next, op)) {
    mlirRewriterBaseSetInsertionPointAfter(b->rewriter, op);
    return;
  }
  bool is_new = QO_IS_NULL(mlirOperationGetBlock(op));
  qo_note(is_new ? QO_CREATED : QO_WILL_CHANGE, op);
  if (!is_new) mlirOperationRemoveFromParent(op);
  mlirRewriterBaseInsert(b->rewriter, op);
}

void qo_set_bytecode_header(qo_builder *b, MlirOperation module, const char *producer,
                            int64_t version) {
  MlirAttribute header = {0};
  if (producer)
    header = qo_dict_attr(b->context, QO_ATTRS({"producer", qo_string_attr(b->context, producer)},
                                               {"version", qo_i64_attr(b->context, version)}));
  qo_set_attr(b, module, QO_BYTECODE_HEADER_ATTR, header);
}
