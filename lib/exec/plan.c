#include "lib/exec/plan.h"

#include "lib/ir/registry.h"

#include <string.h>

qo_declared qo_declared_of(qo_arena *arena, MlirType type) {
  qo_declared declared = {.has_rank = qo_has_rank(type), .is_quantized = qo_is_quantized(type)};
  declared.has_dtype = qo_dtype_of(type, &declared.dtype);
  // A bare number is held as a scalar.
  declared.has_rank |= declared.has_dtype && !qo_is_tensor(type);
  qo_dims shape = qo_shape(type);
  declared.rank = shape.count;
  declared.sizes = memcpy(QO_NEW(arena, int64_t, shape.count), shape.at,
                          (size_t)shape.count * sizeof shape.at[0]);
  return declared;
}

bool qo_declared_admits(const qo_declared *declared, const qo_tensor *tensor) {
  if (!declared->has_dtype) return true;
  if (tensor->dtype != declared->dtype) return false;
  if (declared->has_rank && tensor->shape.count != declared->rank) return false;
  for (int64_t axis = 0; axis < declared->rank; ++axis)
    if (!qo_sizes_compatible(declared->sizes[axis], tensor->shape.at[axis])) return false;
  return true;
}

static bool evaluate_constant(qo_eval *e, MlirOperation op) {
  qo_tensor *value = qo_attr_tensor(e->ws, qo_attr(op, "value"));
  // Stored values may be written with another sign or width than their quantized type has.
  if (qo_is_quantized(qo_result_type(op, 0)))
    value = qo_convert(e->ws, value, qo_output_dtype(e, 0));
  return qo_return(e, value);
}

static bool has_one_element_type(MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!QO_SAME(qo_element_type(qo_operand_type(op, i)), qo_element_type(qo_result_type(op, 0))))
      return false;
  return true;
}

static bool sees_storage(MlirOperation op, const qo_op_def *row) {
  return !row || (row->traits & QO_SEES_STORAGE) || row->callee || qo_is_constant_op(op) ||
         mlirOperationGetNumRegions(op) > 0 ||
         ((row->traits & QO_PICKS_ELEMENTS) && has_one_element_type(op));
}

const qo_op_def *qo_executing_row(MlirOperation op) {
  const qo_op_def *row = qo_row(op);
  if ((row && row->evaluate) || qo_is_constant_op(op)) return row;
  const qo_dialect_def *dialect;
  for (int64_t i = 0; (dialect = qo_registered_dialect(i)); ++i)
    if (dialect->lend_row && dialect->lend_row(op)) return dialect->lend_row(op);
  return row;
}

qo_step qo_step_of(qo_arena *arena, MlirOperation op) {
  const qo_op_def *row = qo_executing_row(op);
  bool is_constant = qo_is_constant_op(op);
  qo_step step = {.op = op,
                  .evaluate = row && row->evaluate ? row->evaluate
                              : is_constant        ? evaluate_constant
                                                   : NULL,
                  .is_pure = qo_is_pure(op),
                  .operand_count = qo_operand_count(op),
                  .input_count = qo_operand_count(op),
                  .output_count = qo_result_count(op)};
  step.outputs = QO_NEW(arena, qo_declared, step.output_count);
  for (int64_t i = 0; i < step.output_count; ++i) {
    step.outputs[i] = qo_declared_of(arena, qo_result_type(op, i));
    step.dequantizes |= step.outputs[i].is_quantized;
  }
  for (int64_t i = 0; i < step.operand_count; ++i)
    step.dequantizes |= qo_is_quantized(qo_operand_type(op, i));
  if (step.dequantizes && sees_storage(op, row)) step.dequantizes = false;
  return step;
}

//===--- Slots --------------------------------------------------------------------------------===//

int64_t qo_plan_slot(const qo_plan *plan, MlirValue value) {
  const int64_t *slot = qo_map_get(&plan->slots, value.ptr);
  return slot ? *slot : -1;
}

static int64_t add_slot(qo_arena *arena, qo_plan *plan, MlirValue value) {
  int64_t *slot = QO_NEW(arena, int64_t, 1);
  *slot = plan->slot_count++;
  qo_map_set(arena, &plan->slots, value.ptr, slot);
  return *slot;
}

static int64_t use(qo_arena *arena, qo_plan *plan, MlirValue value) {
  int64_t slot = qo_plan_slot(plan, value);
  if (slot >= 0) return slot;
  QO_PUSH(arena, &plan->captures, value);
  return add_slot(arena, plan, value);
}

static void find_inputs(qo_planner *planner, qo_plan *plan, qo_step *step) {
  qo_arena *arena = &planner->arena;
  int64_t regions = mlirOperationGetNumRegions(step->op), count = 0;
  for (int64_t i = 0; i < regions; ++i)
    step->input_count += qo_plan_of(planner, mlirOperationGetRegion(step->op, i))->captures.count;
  step->inputs = QO_NEW(arena, int64_t, step->input_count);
  step->is_last_use = QO_NEW(arena, bool, step->input_count);
  for (int64_t i = 0; i < step->operand_count; ++i)
    step->inputs[count++] = use(arena, plan, qo_operand(step->op, i));
  for (int64_t i = 0; i < regions; ++i) {
    const qo_plan *inner = qo_plan_of(planner, mlirOperationGetRegion(step->op, i));
    for (int64_t k = 0; k < inner->captures.count; ++k)
      step->inputs[count++] = use(arena, plan, inner->captures.at[k]);
  }
}

static qo_step *step_at(qo_plan *plan, qo_block_plan *block, int64_t index) {
  return index < block->end_step ? &plan->steps.at[index] : &block->terminator;
}

// A value that is used outside of its block has no last use, since a branch may lead there again.
static void mark_shared_values(qo_plan *plan) {
  for (int64_t n = 0; n < plan->blocks.count; ++n) {
    qo_block_plan *block = &plan->blocks.at[n];
    int64_t end = n + 1 < plan->blocks.count ? block[1].first_argument : plan->first_capture;
    for (int64_t i = block->first_step; i <= block->end_step; ++i) {
      const qo_step *step = step_at(plan, block, i);
      for (const int64_t *slot = step->inputs; slot < step->inputs + step->input_count; ++slot)
        plan->is_used[*slot] |= *slot < block->first_argument || *slot >= end;
    }
  }
}

static void find_last_uses(qo_plan *plan, qo_block_plan *block) {
  for (int64_t i = block->end_step; i >= block->first_step; --i) {
    qo_step *step = step_at(plan, block, i);
    for (int64_t k = step->input_count - 1; k >= 0; --k) {
      step->is_last_use[k] = !plan->is_used[step->inputs[k]];
      plan->is_used[step->inputs[k]] = true;
    }
  }
}

//===--- Graph regions ------------------------------------------------------------------------===//

// Orders the steps so that each follows those whose results it uses, and otherwise keeps the order
// of the text. The search keeps its own stack, since a graph can be a chain of any length.
static void sort_steps(qo_arena *arena, qo_plan *plan) {
  qo_arena scratch = {0};
  int64_t count = plan->steps.count, sorted_count = 0;
  int64_t *definers = QO_NEW(&scratch, int64_t, plan->slot_count); // The step plus 1.
  for (int64_t i = 0; i < count; ++i)
    for (int64_t k = 0; k < plan->steps.at[i].output_count; ++k)
      definers[plan->steps.at[i].first_output + k] = i + 1;

  enum { NEW, OPEN, DONE };
  char *states = QO_NEW(&scratch, char, count);
  int64_t *stack = QO_NEW(&scratch, int64_t, count),
          *seen_inputs = QO_NEW(&scratch, int64_t, count);
  qo_step *sorted = QO_NEW(arena, qo_step, count);
  for (int64_t root = 0, depth = 0; root < count; ++root) {
    if (states[root] == NEW) stack[depth++] = root;
    while (depth) {
      int64_t top = stack[depth - 1];
      const qo_step *step = &plan->steps.at[top];
      states[top] = OPEN;
      if (seen_inputs[top] == step->input_count) {
        states[top] = DONE;
        sorted[sorted_count++] = *step;
        --depth;
        continue;
      }
      int64_t next = definers[step->inputs[seen_inputs[top]++]] - 1;
      if (next >= 0 && states[next] == OPEN) plan->defect = "holds a cycle of ops";
      if (next >= 0 && states[next] == NEW) stack[depth++] = next;
    }
  }
  plan->steps.at = sorted;
  qo_arena_clear(&scratch);
}

//===--- Regions ------------------------------------------------------------------------------===//

static void add_block(qo_arena *arena, qo_plan *plan, MlirBlock block) {
  qo_block_plan added = {.first_argument = plan->slot_count,
                         .argument_count = mlirBlockGetNumArguments(block),
                         .first_step = plan->steps.count};
  for (int64_t i = 0; i < added.argument_count; ++i) add_slot(arena, plan, qo_argument(block, i));
  MlirOperation terminator = mlirBlockGetTerminator(block);
  QO_FOR_EACH_OP(op, block) {
    qo_step step = qo_step_of(arena, op);
    step.first_output = plan->slot_count;
    for (int64_t i = 0; i < step.output_count; ++i) add_slot(arena, plan, qo_result(op, i));
    if (QO_SAME(op, terminator))
      added.terminator = step;
    else
      QO_PUSH(arena, &plan->steps, step);
  }
  added.end_step = plan->steps.count;
  QO_PUSH(arena, &plan->blocks, added);
}

static void link_blocks(qo_arena *arena, qo_plan *plan, MlirRegion region) {
  qo_arena scratch = {0};
  qo_map plans = {0};
  MlirBlock block = mlirRegionGetFirstBlock(region);
  for (int64_t i = 0; i < plan->blocks.count; ++i, block = mlirBlockGetNextInRegion(block))
    qo_map_set(&scratch, &plans, block.ptr, &plan->blocks.at[i]);
  for (qo_block_plan *from = plan->blocks.at; from < plan->blocks.at + plan->blocks.count; ++from) {
    MlirOperation branch = from->terminator.op;
    if (QO_IS_NULL(branch)) continue;
    from->successor_count = mlirOperationGetNumSuccessors(branch);
    from->successors = QO_NEW(arena, int64_t, from->successor_count);
    for (int64_t i = 0; i < from->successor_count; ++i) {
      const qo_block_plan *to = qo_map_get(&plans, mlirOperationGetSuccessor(branch, i).ptr);
      from->successors[i] = to - plan->blocks.at;
    }
  }
  qo_arena_clear(&scratch);
}

static void make_plan(qo_planner *planner, MlirRegion region, qo_plan *plan) {
  qo_arena *arena = &planner->arena;
  MlirBlock entry = mlirRegionGetFirstBlock(region);
  for (MlirBlock block = entry; !QO_IS_NULL(block); block = mlirBlockGetNextInRegion(block))
    add_block(arena, plan, block);
  link_blocks(arena, plan, region);
  plan->argument_count = mlirBlockGetNumArguments(entry);
  plan->first_capture = plan->slot_count;
  qo_block_plan *first = plan->blocks.at, *end = first + plan->blocks.count;
  for (int64_t i = 0; i < plan->steps.count; ++i) find_inputs(planner, plan, &plan->steps.at[i]);
  for (qo_block_plan *block = first; block < end; ++block)
    if (!QO_IS_NULL(block->terminator.op)) find_inputs(planner, plan, &block->terminator);
  if (qo_has_trait(mlirBlockGetParentOperation(entry), QO_GRAPH_REGIONS)) sort_steps(arena, plan);
  plan->is_used = QO_NEW(arena, bool, plan->slot_count);
  if (plan->blocks.count > 1) mark_shared_values(plan);
  for (qo_block_plan *block = first; block < end; ++block) find_last_uses(plan, block);
}

const qo_plan *qo_plan_of(qo_planner *planner, MlirRegion region) {
  qo_plan *plan = qo_map_get(&planner->plans, region.ptr);
  if (plan) return plan;
  plan = QO_NEW(&planner->arena, qo_plan, 1);
  qo_map_set(&planner->arena, &planner->plans, region.ptr, plan);
  if (QO_IS_NULL(mlirRegionGetFirstBlock(region)))
    QO_PUSH(&planner->arena, &plan->blocks, (qo_block_plan){0});
  else
    make_plan(planner, region, plan);
  return plan;
}
