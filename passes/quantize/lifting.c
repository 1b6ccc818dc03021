#include "passes/quantize/lifting.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The builder's state while a module is lifted.
typedef struct {
  const qo_lifting_rules *rules;
  qo_arena *arena;
  qo_map numbers; // The last number given to each interned name.
} lifter;

typedef QO_LIST(qo_spot_input) input_list;
typedef QO_LIST(MlirOperation) op_list;

//===--- Matching -----------------------------------------------------------------------------===//

// Without an op in its fusion, unless the rules lift `op`.
static qo_spot lone_spot(const qo_lifting_rules *rules, MlirOperation op) {
  bool is_lifted = qo_has_composite_name(op) && !qo_in_dialect(op, rules->other_dialect);
  return (qo_spot){.fusion = {.op = is_lifted ? qo_name(op) : NULL}, .root = op, .main_op = op};
}

// activation(bias(product)), with one of the first two at least. Otherwise `root` alone.
static qo_spot match_spot(const qo_lifting_rules *rules, MlirOperation root) {
  if (!rules->match_activation) return lone_spot(rules, root);
  qo_spot spot = {.root = root, .main_op = root};
  MlirValue input = rules->match_activation(spot.main_op, &spot);
  if (!QO_IS_NULL(input)) spot.main_op = qo_def(input);
  input = rules->match_bias(spot.main_op, &spot);
  if (!QO_IS_NULL(input)) spot.main_op = qo_def(input);
  spot.fusion.op = lone_spot(rules, spot.main_op).fusion.op;
  return qo_role_of(spot.main_op) == QO_ROLE_WEIGHTED ? spot : lone_spot(rules, root);
}

//===--- Outlining ----------------------------------------------------------------------------===//

static input_list inputs_of(qo_arena *arena, const qo_spot *spot) {
  input_list inputs = {0};
  for (int64_t i = 0; i < qo_operand_count(spot->main_op); ++i)
    QO_PUSH(arena, &inputs, (qo_spot_input){spot->main_op, i});
  if (!QO_IS_NULL(spot->bias.op)) QO_PUSH(arena, &inputs, spot->bias);
  if (!QO_IS_NULL(spot->shape.op)) QO_PUSH(arena, &inputs, spot->shape);
  return inputs;
}

static bool is_input(const input_list *inputs, MlirOperation op, int64_t index) {
  for (int64_t i = 0; i < inputs->count; ++i)
    if (QO_SAME(inputs->at[i].op, op) && inputs->at[i].index == index) return true;
  return false;
}

// The ops between the inputs and the root. Those farthest from the root come first, which puts
// each before its users.
static op_list body_of(qo_arena *arena, MlirOperation root, const input_list *inputs) {
  op_list reached = {0}, body = {0};
  QO_PUSH(arena, &reached, root);
  for (int64_t i = 0; i < reached.count; ++i) {
    MlirOperation op = reached.at[i];
    for (int64_t j = 0; j < qo_operand_count(op); ++j)
      if (!is_input(inputs, op, j)) QO_PUSH(arena, &reached, qo_def(qo_operand(op, j)));
  }
  qo_map listed = {0};
  for (int64_t i = reached.count - 1; i >= 0; --i) {
    if (qo_map_get(&listed, reached.at[i].ptr)) continue;
    qo_map_set(arena, &listed, reached.at[i].ptr, &listed);
    QO_PUSH(arena, &body, reached.at[i]);
  }
  return body;
}

// The main op comes first, so that its name is the layer's.
static MlirLocation fused_loc(const qo_spot *spot, const op_list *body) {
  MlirLocation loc = qo_loc(spot->main_op);
  for (int64_t i = 0; i < body->count; ++i)
    if (!qo_is_constant_op(body->at[i])) loc = qo_fuse_locs(loc, qo_loc(body->at[i]));
  return loc;
}

static const char *next_name(qo_builder *b, MlirOperation from, qo_fusion fusion) {
  lifter *state = QO_STATE(b, lifter);
  const char *stem =
                 qo_intern(b->context, qo_ref(qo_fusion_name(b->arena, "composite", fusion, NULL))),
             *name;
  int64_t *number = qo_map_get(&state->numbers, stem);
  if (!number)
    qo_map_set(state->arena, &state->numbers, stem, number = QO_NEW(state->arena, int64_t, 1));
  do name = qo_arena_printf(b->arena, "%s_%" PRId64, stem, ++*number);
  while (!QO_IS_NULL(qo_lookup(b, from, name)));
  return name;
}

static MlirOperation build_composite(qo_builder *b, const qo_spot *spot, const input_list *inputs,
                                     qo_values operands) {
  op_list body = body_of(b->arena, spot->root, inputs);
  qo_insert_after(b, qo_ancestor(spot->root, QO_FUNC));
  b->loc = fused_loc(spot, &body);
  MlirOperation composite =
      qo_func_create(b, next_name(b, spot->root, spot->fusion), qo_types_of(b->arena, operands),
                     QO_TYPES(qo_result_type(spot->root, 0)));

  qo_mapping mapping = {0};
  for (int64_t i = 0; i < body.count; ++i) {
    MlirOperation copy = qo_clone(b, body.at[i], &mapping);
    for (int64_t j = 0; j < inputs->count; ++j)
      if (QO_SAME(inputs->at[j].op, body.at[i]))
        qo_set_operand(b, copy, inputs->at[j].index, qo_argument(qo_block(composite, 0), j));
  }
  qo_func_return(b, QO_VALUES(qo_mapping_get(&mapping, qo_result(spot->root, 0))));
  return composite;
}

// Ops of the spot that have other users stay where they are, and may be lifted again.
static void outline(qo_builder *b, const qo_lifting_rules *rules, const qo_spot *spot) {
  input_list inputs = inputs_of(b->arena, spot);
  MlirValue *values = QO_NEW(b->arena, MlirValue, inputs.count);
  for (int64_t i = 0; i < inputs.count; ++i)
    values[i] = qo_operand(inputs.at[i].op, inputs.at[i].index);
  qo_values operands = {values, inputs.count};
  MlirOperation composite = build_composite(b, spot, &inputs, operands);

  qo_insert_before(b, spot->root);
  qo_unit unit;
  bool has_unit = qo_unit_from_loc(qo_loc(spot->main_op), &unit);
  b->loc = has_unit ? qo_unit_loc(b->context, unit) : qo_loc(composite);
  MlirOperation call =
      qo_build_lifted_call(b, rules->calls, composite, qo_layer_in(composite).main, operands);
  qo_replace(b, spot->root, qo_result(call, 0));
}

bool qo_lift_layer(qo_builder *b, MlirOperation root) {
  const qo_lifting_rules *rules = QO_STATE(b, lifter)->rules;
  if (qo_role_of(root) == QO_ROLE_NONE) return false;
  qo_spot spot = match_spot(rules, root);
  if (!spot.fusion.op || qo_is_in_composite(root)) return false;
  const char *reason = rules->refuse(b, &spot);
  if (reason) return qo_decline(b, "%s", reason);
  outline(b, rules, &spot);
  return true;
}

//===--- A module -----------------------------------------------------------------------------===//

static int compare_names(const void *a, const void *b) {
  return strcmp(qo_symbol_name(*(const MlirOperation *)a),
                qo_symbol_name(*(const MlirOperation *)b));
}

static op_list sorted_functions(qo_arena *arena, MlirOperation module) {
  op_list functions = {0};
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (qo_is(op, QO_FUNC)) QO_PUSH(arena, &functions, op);
  }
  if (functions.count)
    qsort(functions.at, (size_t)functions.count, sizeof(MlirOperation), compare_names);
  return functions;
}

static void note_products_left(qo_builder *b, const qo_lifting_rules *rules,
                               MlirOperation function) {
  if (qo_has_attr(function, QO_COMPOSITE_ATTR)) return;
  qo_ops ops = qo_collect(b->arena, function, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    if (qo_role_of(ops.at[i]) != QO_ROLE_WEIGHTED) continue;
    qo_spot spot = lone_spot(rules, ops.at[i]);
    const char *reason = spot.fusion.op ? rules->refuse(b, &spot) : NULL;
    if (reason) qo_note_float_reason(b, ops.at[i], reason);
  }
}

bool qo_lift_module(qo_builder *b, MlirOperation module, const qo_lifting_rules *rules,
                    const qo_pattern_set *patterns) {
  lifter *state = QO_NEW(b->arena, lifter, 1);
  *state = (lifter){rules, b->arena};
  QO_SET_STATE(b, lifter, state);
  op_list functions = sorted_functions(b->arena, module);
  for (int64_t i = 0; i < functions.count; ++i) {
    if (!qo_apply_patterns(b, functions.at[i], patterns, 0)) return false;
    note_products_left(b, rules, functions.at[i]);
  }
  return true;
}
