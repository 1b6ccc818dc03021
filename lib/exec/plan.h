// A region as a list of steps over numbered slots. Plans do not change once they are made.
#ifndef QO_LIB_EXEC_PLAN_H
#define QO_LIB_EXEC_PLAN_H

#include "quant-opt/eval.h"

// What a type says about the tensors that it admits.
typedef struct {
  bool has_dtype, has_rank, is_quantized;
  qo_dtype dtype;
  int64_t rank;
  const int64_t *sizes;
} qo_declared;

qo_declared qo_declared_of(qo_arena *arena, MlirType type);
bool qo_declared_admits(const qo_declared *declared, const qo_tensor *tensor);

typedef struct {
  MlirOperation op;
  bool (*evaluate)(qo_eval *e, MlirOperation op); // NULL if the op cannot run.
  bool is_pure;
  bool dequantizes; // It has quantized types, which its hook does not see.

  // The operands, and then the values from outside that the op's regions use.
  int64_t operand_count, input_count;
  int64_t *inputs;
  bool *is_last_use;
  int64_t first_output, output_count;
  qo_declared *outputs;
} qo_step;

typedef struct {
  int64_t first_argument, argument_count; // Slots.
  int64_t first_step, end_step;
  qo_step terminator;
  int64_t successor_count;
  int64_t *successors; // Blocks.
} qo_block_plan;

typedef struct {
  int64_t argument_count;      // They have the first slots.
  QO_LIST(MlirValue) captures; // The values that it uses from outside.
  int64_t first_capture, slot_count;
  bool *is_used; // For each slot.
  qo_map slots;  // From values.
  QO_LIST(qo_step) steps;
  QO_LIST(qo_block_plan) blocks; // At least one.
  const char *defect;            // Why the region cannot run, or NULL.
} qo_plan;

// The plans of regions, each made when it is first needed. Start from {0}, and clear the arena.
typedef struct {
  qo_arena arena;
  qo_map plans;
} qo_planner;

const qo_plan *qo_plan_of(qo_planner *planner, MlirRegion region);
// -1 if the plan neither defines nor uses `value`.
int64_t qo_plan_slot(const qo_plan *plan, MlirValue value);
// The op's own row, unless a dialect lends it one. May be NULL.
const qo_op_def *qo_executing_row(MlirOperation op);
// A step without slots, whose inputs are its operands.
qo_step qo_step_of(qo_arena *arena, MlirOperation op);

#endif
