#include "passes/stablehlo_transforms/refinement.h"

#include "dialects/stablehlo/checks.h"
#include "passes/stablehlo_transforms/static_forms.h"
#include "quant-opt/emit.h"
#include "quant-opt/func.h"

bool qo_find_refined_function(MlirOperation module, MlirOperation *out_func) {
  int64_t count = 0;
  MlirOperation entry = {0};
  *out_func = entry;
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (!qo_is(op, "func.func")) continue;
    ++count;
    *out_func = op;
    if (qo_str_eq(qo_symbol_name(op), "main")) entry = op;
  }
  if (count == 0) return true;
  if (count > 1) *out_func = entry;
  if (QO_IS_NULL(*out_func))
    return qo_error_at(qo_loc(module), "the module has several functions, but no @main to refine");
  MlirBlock body = qo_block(*out_func, 0);
  return (!QO_IS_NULL(body) && QO_IS_NULL(mlirBlockGetNextInRegion(body))) ||
         qo_op_error(*out_func, "must have one block to be refined");
}

//===--- Types --------------------------------------------------------------------------------===//

// `type` with what `known` says about its shape; within tuples too.
static MlirType refined(qo_arena *arena, MlirType type, MlirType known) {
  if (qo_is_tensor(type) && qo_is_tensor(known))
    return qo_hlo_shapes_fit(type, known) ? qo_hlo_refine(type, known) : type;
  if (!mlirTypeIsATuple(type) || !qo_hlo_types_fit(type, known)) return type;
  int64_t count = mlirTupleTypeGetNumTypes(type);
  MlirType *elements = QO_NEW(arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i)
    elements[i] = refined(arena, mlirTupleTypeGetType(type, i), mlirTupleTypeGetType(known, i));
  return mlirTupleTypeGet(mlirTypeGetContext(type), count, elements);
}

static bool accepts_refinement(MlirOperation user) {
  return qo_in_dialect(user, "stablehlo") || qo_in_dialect(user, "chlo") ||
         QO_IS_ANY(user, "func.return", "func.call", "sdy.sharding_constraint", "sdy.reshard",
                   "sdy.sharding_group");
}

static bool users_accept_refinement(MlirValue value) {
  QO_FOR_EACH_USER(user, value)
    if (!accepts_refinement(user)) return false;
  return true;
}

bool qo_refine_value(qo_builder *b, MlirValue value, MlirType known) {
  MlirType old = qo_type(value), type = refined(b->arena, old, known);
  if (QO_SAME(type, old)) return false;
  qo_set_type(b, value, type);
  if (users_accept_refinement(value)) return true;
  qo_ops users = qo_users(b->arena, value);
  qo_insert_after_value(b, value);
  MlirValue converted = qo_emit_as(b, value, old);
  for (const MlirOperation *user = users.at; user < users.at + users.count; ++user)
    for (int64_t i = 0; !accepts_refinement(*user) && i < qo_operand_count(*user); ++i)
      if (QO_SAME(qo_operand(*user, i), value)) qo_set_operand(b, *user, i, converted);
  return true;
}

static bool refine_result(qo_builder *b, MlirOperation op, int64_t index, MlirType known) {
  MlirValue result = qo_result(op, index);
  if (QO_SAME(refined(b->arena, qo_type(result), known), qo_type(result))) return false;
  if (!users_accept_refinement(result)) return qo_decline(b, "an op of another dialect uses it");
  return qo_refine_value(b, result, known);
}

static bool refine_results(qo_builder *b, MlirOperation op, const MlirType *known) {
  bool changed = false;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (refine_result(b, op, i, known[i])) changed = true;
  return changed;
}

static bool refine_to_shape(qo_builder *b, MlirOperation op, int64_t index, qo_dims shape) {
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (shape.at[axis] < 0 && shape.at[axis] != QO_DYNAMIC)
      return qo_decline(b, "a size is negative");
  return refine_result(b, op, index,
                       qo_tensor_type(shape, qo_element_type(qo_result_type(op, index))));
}

//===--- Custom calls -------------------------------------------------------------------------===//

// The tensors within the results take their shapes in order.
typedef struct {
  qo_arena *arena;
  MlirOperation op;
  MlirAttribute indices;
  int64_t next;
  qo_error *error;
} shape_operands;

static bool take_shape(shape_operands *s, MlirType type, MlirType *out_type) {
  *out_type = type;
  if (mlirTypeIsATuple(type)) {
    int64_t count = mlirTupleTypeGetNumTypes(type);
    MlirType *elements = QO_NEW(s->arena, MlirType, count);
    for (int64_t i = 0; i < count; ++i)
      if (!take_shape(s, mlirTupleTypeGetType(type, i), &elements[i])) return false;
    *out_type = mlirTupleTypeGet(qo_context(s->op), count, elements);
    return true;
  }
  if (s->next >= qo_list_size(s->indices)) return qo_fail(s->error, "has too few shape operands");
  int64_t index = qo_int_at(s->indices, s->next++);
  if (index < 0 || index >= qo_operand_count(s->op))
    return qo_fail(s->error, "has no operand %" PRId64 " to take a shape from", index);
  qo_dims shape;
  if (!qo_is_tensor(type) || !qo_known_dims(qo_operand(s->op, index), &shape)) return true;
  bool fits = !qo_has_rank(type) || qo_dims_compatible(shape, qo_shape(type));
  for (int64_t axis = 0; axis < shape.count; ++axis)
    fits = fits && (shape.at[axis] >= 0 || shape.at[axis] == QO_DYNAMIC);
  if (!fits)
    return qo_fail(s->error, "is given the shape %s for a %s", QO_HLO_TEXT(shape),
                   qo_type_text(type));
  *out_type = qo_hlo_refine(type, qo_tensor_type(shape, qo_element_type(type)));
  return true;
}

bool qo_custom_call_types(qo_arena *arena, MlirOperation op, MlirType *out_types, qo_error *error) {
  shape_operands s = {arena, op, qo_attr(op, QO_SHAPE_OPERANDS_ATTR), 0, error};
  if (!qo_hlo_table_kind.holds(s.indices) || qo_rank(mlirAttributeGetType(s.indices)) != 1)
    return qo_fail(error, "needs a dense vector of i64 as its " QO_SHAPE_OPERANDS_ATTR);
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!take_shape(&s, qo_result_type(op, i), &out_types[i])) return false;
  return s.next == qo_list_size(s.indices) ||
         qo_fail(error, "has more shape operands than results");
}

static bool refine_custom_call(qo_builder *b, MlirOperation op) {
  if (!qo_has_attr(op, QO_SHAPE_OPERANDS_ATTR)) return false;
  MlirType *types = QO_NEW(b->arena, MlirType, qo_result_count(op));
  qo_error error;
  if (!qo_custom_call_types(b->arena, op, types, &error))
    return qo_abort_pass(b, op, "%s", error.message);
  return refine_results(b, op, types);
}

// An op that only forgets what its operand's type says -> that operand
static bool remove_shape_cast(qo_builder *b, MlirOperation op) {
  bool is_cast = qo_is(op, "stablehlo.custom_call")
                     ? qo_attr_is(op, "call_target_name", QO_OPERAND_WRAPPER)
                     : qo_operand_count(op) == 1;
  if (!is_cast || !qo_operand_count(op) || qo_result_count(op) != 1) return false;
  MlirType from = qo_operand_type(op, 0), to = qo_result_type(op, 0);
  if (!qo_is_tensor(from) || !QO_SAME(refined(b->arena, to, from), from)) return false;
  if (users_accept_refinement(qo_result(op, 0))) return qo_replace(b, op, qo_operand(op, 0));
  if (!qo_is(op, "stablehlo.custom_call") || !qo_hlo_plain_tensor.holds(to)) return false;
  return qo_replace_converting(b, op, QO_VALUES(qo_operand(op, 0)));
}

//===--- Ops without regions ------------------------------------------------------------------===//

// By the op's own `infer` hook. An op whose operands contradict each other is left to the verifier.
static bool refine_by_inference(qo_builder *b, MlirOperation op) {
  if (!accepts_refinement(op) || !qo_row(op) || !qo_row(op)->infer) return false;
  qo_error error;
  MlirType *types = qo_infer_result_types(b->arena, op, &error);
  return types ? refine_results(b, op, types) : qo_decline(b, "%s", error.message);
}

static bool refine_by_shape_operand(qo_builder *b, MlirOperation op) {
  qo_dims shape;
  return qo_known_dims(qo_operand(op, qo_operand_count(op) - 1), &shape) &&
         refine_to_shape(b, op, 0, shape);
}

static bool refine_like_operand(qo_builder *b, MlirOperation op) {
  return qo_bit_width(qo_operand_type(op, 0)) == qo_bit_width(qo_result_type(op, 0)) &&
         refine_result(b, op, 0, qo_operand_type(op, 0));
}

static bool refine_slice_of_known_size(qo_builder *b, MlirOperation op) {
  qo_dims sizes;
  return qo_known_slice_sizes(op, &sizes) && refine_to_shape(b, op, 0, sizes);
}

// The axis grows or shrinks by the size of a group.
static bool refine_collective(qo_builder *b, MlirOperation op) {
  if (qo_has_attr(op, "channel_handle") && !qo_has_attr(op, "use_global_device_ids"))
    return qo_decline(b, "the size of its groups depends on the number of partitions");
  MlirAttribute groups = qo_attr(op, "replica_groups");
  if (!qo_hlo_table_kind.holds(groups) || !qo_list_size(groups))
    return qo_decline(b, "its groups are not listed");
  int64_t members = qo_dim(mlirAttributeGetType(groups), 1);
  bool gathers = qo_is(op, "stablehlo.all_gather"), changed = false;
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    qo_dims shape = qo_hlo_operand_shape(op, i);
    int64_t *size = &shape.at[qo_attr_int(op, gathers ? "all_gather_dim" : "scatter_dimension")];
    if (*size != QO_DYNAMIC)
      *size = gathers ? qo_dims_product(QO_DIMS(*size, members)) : *size / members;
    if (refine_to_shape(b, op, i, shape)) changed = true;
  }
  return changed;
}

//===--- Control flow -------------------------------------------------------------------------===//

// Takes it that the values keep their shapes from one iteration to the next.
static bool refine_loop_regions(qo_builder *b, MlirOperation loop) {
  bool changed = false;
  for (int64_t region = 0; region < 2; ++region)
    for (int64_t i = 0; i < qo_operand_count(loop); ++i)
      if (qo_refine_value(b, qo_argument(qo_block(loop, region), i), qo_operand_type(loop, i)))
        changed = true;
  return changed;
}

// What all branches agree on.
static MlirType returned_type(MlirOperation op, int64_t index) {
  MlirType type = qo_operand_type(qo_last_op(qo_block(op, 0)), index);
  for (int64_t region = 1; region < mlirOperationGetNumRegions(op); ++region) {
    MlirType other = qo_operand_type(qo_last_op(qo_block(op, region)), index);
    if (QO_SAME(type, other)) continue;
    qo_dims shape = qo_shape(type);
    for (int64_t axis = 0; axis < shape.count; ++axis)
      if (shape.at[axis] != qo_dim(other, axis)) shape.at[axis] = QO_DYNAMIC;
    type = qo_has_rank(type) ? qo_tensor_type(shape, qo_element_type(type))
                             : qo_result_type(op, index);
  }
  return type;
}

// Tried on the ends of the branches, so that these are refined first.
static bool refine_branch_results(qo_builder *b, MlirOperation end) {
  MlirOperation op = qo_parent(end);
  if (!QO_IS_ANY(op, "stablehlo.if", "stablehlo.case")) return false;
  MlirType *types = QO_NEW(b->arena, MlirType, qo_result_count(op));
  for (int64_t i = 0; i < qo_result_count(op); ++i) types[i] = returned_type(op, i);
  return refine_results(b, op, types);
}

const qo_pattern *const qo_refinement_patterns[] = {
    QO_PATTERN(remove_shape_cast, "stablehlo.custom_call", "builtin.unrealized_conversion_cast"),
    QO_PATTERN(refine_custom_call, "stablehlo.custom_call"),
    QO_PATTERN(refine_by_shape_operand, "stablehlo.dynamic_broadcast_in_dim",
               "stablehlo.dynamic_iota", "stablehlo.dynamic_reshape", "stablehlo.rng"),
    QO_PATTERN(refine_like_operand, "stablehlo.bitcast_convert", "sdy.sharding_constraint",
               "sdy.reshard"),
    QO_PATTERN(refine_slice_of_known_size, "stablehlo.real_dynamic_slice"),
    QO_PATTERN(refine_collective, "stablehlo.all_gather", "stablehlo.reduce_scatter"),
    QO_PATTERN(refine_loop_regions, "stablehlo.while"),
    QO_PATTERN(refine_branch_results, "stablehlo.return"),
    QO_PATTERN_FOR_ANY_OP(refine_by_inference),
    NULL,
};
