#include "quant-opt/builder.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/activity.h"
#include "lib/ir/context.h"
#include "lib/ir/explain.h"
#include "lib/ir/internal.h"
#include "lib/ir/limits.h"
#include "lib/ir/registry.h"
#include "quant-opt/pass.h"

#include <stdlib.h>

qo_builder *qo_builder_create_for(const qo_pass_def *pass, MlirContext context) {
  qo_load_needed_dialects(context, pass);
  qo_builder *b = qo_alloc(1, sizeof *b);
  b->context = context;
  b->loc = mlirLocationUnknownGet(context);
  b->rewriter = mlirIRRewriterCreate(context);
  b->internals = qo_alloc(1, sizeof *b->internals);
  b->internals->pass = pass;
  b->arena = &b->internals->arena;
  return b;
}

qo_builder *qo_builder_create(MlirContext context) { return qo_builder_create_for(NULL, context); }

struct qo_builder_internals *qo_builder_shared(qo_builder *b) {
  while (b->internals->parent) b = b->internals->parent;
  return b->internals;
}

void qo_builder_release(qo_builder *b) {
  qo_workspace_destroy(b->internals->workspace);
  qo_symbols_destroy(b->internals->symbols);
  qo_arena_clear(&b->internals->arena);
}

void qo_builder_destroy(qo_builder *b) {
  if (!b) return;
  qo_builder_release(b);
  mlirIRRewriterDestroy(b->rewriter);
  free(b->internals);
  free(b);
}

qo_workspace *qo_builder_workspace(qo_builder *b) {
  if (!b->internals->workspace) b->internals->workspace = qo_limited_workspace(b->context);
  return b->internals->workspace;
}

static qo_typed_state *find_state(qo_builder *b, const char *type, size_t size) {
  qo_typed_state *state = b->internals->states;
  while (state && !(state->size == size && qo_str_eq(state->type, type))) state = state->next;
  return state;
}

void qo_builder_set_state(qo_builder *b, const char *type, size_t size, const void *pointer) {
  qo_typed_state *state = find_state(b, type, size);
  if (!state) {
    state = QO_NEW(b->arena, qo_typed_state, 1);
    *state = (qo_typed_state){.type = type, .size = size, .next = b->internals->states};
    b->internals->states = state;
  }
  state->pointer = pointer;
}

void *qo_builder_state(qo_builder *b, const char *type, size_t size) {
  qo_builder *owner = b;
  const qo_typed_state *state;
  while (!(state = find_state(owner, type, size)) && owner->internals->parent)
    owner = owner->internals->parent;
  if (state) return (void *)state->pointer;
  qo_report_mistake(b->loc, "%s asks for a state of the type %s, which its pass has not set",
                    qo_running_name(b), type);
  return qo_arena_alloc(b->arena, 1, size);
}

void *qo_caller_state(qo_builder *b, const char *type, size_t size) {
  for (; b; b = b->internals->caller) {
    const qo_typed_state *state = find_state(b, type, size);
    if (state) return (void *)state->pointer;
  }
  return NULL;
}

void qo_insert_before(qo_builder *b, MlirOperation op) {
  mlirRewriterBaseSetInsertionPointBefore(b->rewriter, op);
  b->loc = qo_loc(op);
}

void qo_insert_after(qo_builder *b, MlirOperation op) {
  mlirRewriterBaseSetInsertionPointAfter(b->rewriter, op);
  b->loc = qo_loc(op);
}

void qo_insert_after_value(qo_builder *b, MlirValue value) {
  mlirRewriterBaseSetInsertionPointAfterValue(b->rewriter, value);
}

void qo_insert_at_start(qo_builder *b, MlirBlock block) {
  mlirRewriterBaseSetInsertionPointToStart(b->rewriter, block);
}

void qo_insert_at_end(qo_builder *b, MlirBlock block) {
  mlirRewriterBaseSetInsertionPointToEnd(b->rewriter, block);
}

qo_position qo_position_get(qo_builder *b) {
  MlirBlock block = mlirRewriterBaseGetInsertionBlock(b->rewriter);
  if (QO_IS_NULL(block)) return (qo_position){.loc = b->loc};
  return (qo_position){block, mlirRewriterBaseGetOperationAfterInsertion(b->rewriter), b->loc};
}

void qo_position_set(qo_builder *b, qo_position position) {
  if (!QO_IS_NULL(position.before))
    qo_insert_before(b, position.before);
  else if (!QO_IS_NULL(position.block))
    qo_insert_at_end(b, position.block);
  else
    mlirRewriterBaseClearInsertionPoint(b->rewriter);
  b->loc = position.loc;
}

static MlirOperation insert(qo_builder *b, MlirOperation op) {
  qo_note(QO_CREATED, op);
  return mlirRewriterBaseInsert(b->rewriter, op);
}

// Replaces each QO_INFER among `requested`, for which `op` has a guess so far.
static void infer_results(qo_builder *b, MlirOperation op, qo_types requested) {
  qo_error error;
  const MlirType *types = qo_infer_result_types(b->arena, op, &error);
  if (!types) return; // The verifier will say why.
  for (int64_t i = 0; i < requested.count; ++i)
    if (QO_IS_NULL(requested.at[i])) mlirValueSetType(qo_result(op, i), types[i]);
}

// Adds the operands and attributes to `state`, and makes the op.
static MlirOperation create_from(MlirOperationState *state, qo_values operands, qo_attrs attrs) {
  if (operands.count) mlirOperationStateAddOperands(state, operands.count, operands.at);
  MlirOperation op = mlirOperationCreate(state);
  for (int64_t i = 0; i < attrs.count; ++i)
    if (!QO_IS_NULL(attrs.at[i].value))
      mlirOperationSetAttributeByName(op, qo_ref(attrs.at[i].name), attrs.at[i].value);
  return op;
}

MlirOperation qo_create_detached(MlirLocation loc, const char *name, qo_types results,
                                 qo_values operands, qo_attrs attrs) {
  MlirOperationState state = mlirOperationStateGet(qo_ref(name), loc);
  if (results.count) mlirOperationStateAddResults(&state, results.count, results.at);
  return create_from(&state, operands, attrs);
}

MlirOperation qo_create_with_regions(qo_builder *b, const char *name, qo_types results,
                                     qo_values operands, qo_attrs attrs, int64_t regions) {
  MlirOperationState state = mlirOperationStateGet(qo_ref(name), b->loc);
  MlirType guess = operands.count ? qo_type(operands.at[0]) : mlirNoneTypeGet(b->context);
  bool guessed = false;
  for (int64_t i = 0; i < results.count; ++i) {
    guessed |= QO_IS_NULL(results.at[i]);
    mlirOperationStateAddResults(&state, 1, QO_IS_NULL(results.at[i]) ? &guess : &results.at[i]);
  }
  for (int64_t i = 0; i < regions; ++i)
    mlirOperationStateAddOwnedRegions(&state, 1, (MlirRegion[]){mlirRegionCreate()});
  MlirOperation op = create_from(&state, operands, attrs);
  if (guessed) infer_results(b, op, results);
  return insert(b, op);
}

MlirOperation qo_create(qo_builder *b, const char *name, qo_types results, qo_values operands,
                        qo_attrs attrs) {
  const qo_op_def *row = qo_bridge_row_named(b->context, qo_ref(name));
  return qo_create_with_regions(b, name, results, operands, attrs, row ? row->regions : 0);
}

MlirValue qo_build(qo_builder *b, const char *name, MlirType type, qo_values operands,
                   qo_attrs attrs) {
  return qo_result(qo_create(b, name, QO_TYPES(type), operands, attrs), 0);
}

MlirValue qo_build_unary(qo_builder *b, const char *name, MlirValue x) {
  return qo_build(b, name, QO_INFER, QO_VALUES(x), QO_NO_ATTRS);
}

MlirValue qo_build_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y) {
  return qo_build(b, name, QO_INFER, QO_VALUES(x, y), QO_NO_ATTRS);
}

MlirValue qo_build_constant(qo_builder *b, const char *name, MlirAttribute value) {
  return qo_build(b, name, mlirAttributeGetType(value), QO_NO_VALUES, QO_ATTRS({"value", value}));
}

MlirOperation qo_rebuild(qo_builder *b, MlirOperation op, qo_types results, qo_values operands) {
  MlirType *types = QO_NEW(b->arena, MlirType, QO_MAX(results.count, qo_result_count(op)));
  int64_t count = results.count ? results.count : qo_result_count(op);
  bool guessed = false;
  for (int64_t i = 0; i < count; ++i) {
    types[i] = results.count ? results.at[i] : qo_result_type(op, i);
    if (!QO_IS_NULL(types[i])) continue;
    guessed = true;
    types[i] = operands.count ? qo_type(operands.at[0]) : qo_result_type(op, i);
  }
  MlirOperation copy = qo_bridge_clone_onto(op, (qo_types){types, count}, operands);
  if (guessed) infer_results(b, copy, results);
  return insert(b, copy);
}

MlirBlock qo_add_block(qo_builder *b, MlirOperation op, int64_t region, qo_types arguments) {
  qo_note(QO_WILL_CHANGE, op);
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  for (int64_t i = 0; i < arguments.count; ++i)
    mlirBlockAddArgument(block, arguments.at[i], b->loc);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(op, region), block);
  qo_insert_at_end(b, block);
  return block;
}

void qo_mapping_set(qo_builder *b, qo_mapping *mapping, MlirValue from, MlirValue to) {
  qo_map_set(b->arena, &mapping->values, from.ptr, (void *)to.ptr);
}

MlirValue qo_mapping_get(const qo_mapping *mapping, MlirValue value) {
  const void *mapped = qo_map_get(&mapping->values, value.ptr);
  return mapped ? (MlirValue){mapped} : value;
}

qo_mapping qo_mapping_of(qo_builder *b, qo_values from, qo_values to) {
  qo_mapping mapping = {0};
  for (int64_t i = 0; i < QO_MIN(from.count, to.count); ++i)
    qo_mapping_set(b, &mapping, from.at[i], to.at[i]);
  return mapping;
}

qo_values qo_mapped_values(qo_builder *b, const qo_mapping *mapping, qo_values values) {
  MlirValue *mapped = QO_NEW(b->arena, MlirValue, values.count);
  for (int64_t i = 0; i < values.count; ++i) mapped[i] = qo_mapping_get(mapping, values.at[i]);
  return (qo_values){mapped, values.count};
}

static MlirWalkResult remap_operands(MlirOperation op, void *mapping) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    mlirOperationSetOperand(op, i, qo_mapping_get(mapping, qo_operand(op, i)));
  return MlirWalkResultAdvance;
}

MlirOperation qo_clone(qo_builder *b, MlirOperation op, qo_mapping *mapping) {
  MlirOperation copy = mlirOperationClone(op);
  if (mapping) {
    mlirOperationWalk(copy, remap_operands, mapping, MlirWalkPreOrder);
    for (int64_t i = 0; i < qo_result_count(op); ++i)
      qo_mapping_set(b, mapping, qo_result(op, i), qo_result(copy, i));
  }
  return insert(b, copy);
}

qo_values qo_clone_ops(qo_builder *b, MlirBlock block, qo_mapping *mapping) {
  MlirOperation terminator = qo_last_op(block);
  QO_FOR_EACH_OP(op, block)
    if (!QO_SAME(op, terminator)) qo_clone(b, op, mapping);
  return qo_mapped_values(b, mapping, qo_operands(b->arena, terminator));
}

qo_values qo_clone_body(qo_builder *b, MlirBlock block, qo_values arguments) {
  qo_mapping mapping = qo_mapping_of(b, qo_arguments(b->arena, block), arguments);
  return qo_clone_ops(b, block, &mapping);
}
