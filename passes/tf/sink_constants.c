// A frozen model passes its weights to a loop or a branch, where the quantizer would take them for
// activations.
#include "dialects/tf/control_flow.h"
#include "dialects/tf/emit.h"
#include "lib/ir/references.h"
#include "passes/spelling/calls.h"
#include "quant-opt/description.h"
#include "quant-opt/func.h"
#include "quant-opt/pass.h"

// Whether `op` is a constant, or converts or rearranges constants in a few steps.
static bool gives_constant(MlirOperation op, int64_t steps) {
  if (qo_is_constant_op(op)) return true;
  qo_role role = qo_role_of(op);
  if (steps == 0 || qo_result_count(op) != 1 ||
      (role != QO_ROLE_MOVE && role != QO_ROLE_COPY &&
       !QO_IS_ANY(op, "tf.Cast", "tf.TensorListFromTensor", "stablehlo.convert")))
    return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!gives_constant(qo_def(qo_operand(op, i)), i == 0 ? steps - 1 : QO_MIN(steps - 1, 1)))
      return false;
  return true;
}
enum { MAX_STEPS = 6 };

//===--- Loops with regions -------------------------------------------------------------------===//

static void erase_operand(qo_builder *b, MlirOperation op, int64_t index) {
  qo_values all = qo_operands(b->arena, op);
  qo_set_operands(b, op,
                  qo_values_concat(b->arena, qo_values_slice(all, 0, index),
                                   qo_values_slice(all, index + 1, all.count)));
}

// A region can use the constant where it is.
static void bypass_loop(qo_builder *b, MlirOperation loop) {
  MlirBlock blocks[] = {qo_block(loop, 0), qo_block(loop, 1)};
  MlirOperation end = qo_last_op(blocks[1]);
  if (qo_operand_count(qo_last_op(blocks[0])) != 1) return;
  QO_LIST(MlirValue) kept = {0};
  for (int64_t result = 0; result < qo_result_count(loop); ++result) {
    int64_t i = kept.count;
    MlirValue x = qo_operand(loop, i), argument = qo_argument(blocks[1], i);
    if (!gives_constant(qo_def(x), MAX_STEPS) || !QO_SAME(qo_operand(end, i), argument) ||
        !QO_SAME(qo_type(x), qo_type(argument)) ||
        !QO_SAME(qo_type(x), qo_result_type(loop, result))) {
      QO_PUSH(b->arena, &kept, qo_result(loop, result));
      continue;
    }
    qo_replace_uses(b, qo_result(loop, result), x);
    erase_operand(b, loop, i);
    erase_operand(b, end, i);
    for (int64_t part = 0; part < QO_COUNT(blocks); ++part) {
      qo_replace_uses(b, qo_argument(blocks[part], i), x);
      mlirBlockEraseArgument(blocks[part], (unsigned)i);
    }
  }
  if (kept.count == qo_result_count(loop)) return;
  qo_insert_before(b, loop);
  MlirOperation smaller =
      qo_create(b, qo_name(loop), qo_types_of(b->arena, (qo_values){kept.at, kept.count}),
                qo_operands(b->arena, loop), qo_op_attrs(b->arena, loop));
  for (int64_t part = 0; part < QO_COUNT(blocks); ++part)
    mlirRegionTakeBody(mlirOperationGetRegion(smaller, part), mlirOperationGetRegion(loop, part));
  for (int64_t i = 0; i < kept.count; ++i) qo_replace_uses(b, kept.at[i], qo_result(smaller, i));
  qo_erase(b, loop);
}

//===--- Ops with functions -------------------------------------------------------------------===//

static bool is_call(MlirOperation op) {
  return QO_IS_ANY(op, "func.call", "tf.PartitionedCall", "tf.StatefulPartitionedCall");
}

static int64_t part_count(MlirOperation op) { return is_call(op) ? 1 : qo_tf_part_count(op); }

static MlirOperation part_of(qo_builder *b, MlirOperation op, int64_t part) {
  return is_call(op) ? qo_callee(b, op) : qo_lookup(b, op, qo_tf_part_function(op, part));
}

// A branch's first operand picks it, and is no argument.
static int64_t first_argument_operand(MlirOperation op) {
  return QO_IS_ANY(op, "tf.If", "tf.Case") ? 1 : 0;
}

static bool has_own_functions(qo_builder *b, const qo_references *references, MlirOperation op) {
  for (int64_t part = 0; part < part_count(op); ++part) {
    MlirOperation func = part_of(b, op, part);
    if (QO_IS_NULL(qo_straight_body(func)) || qo_is_public(func) || qo_is_layer_body(func) ||
        qo_reference_count(references, func) != 1)
      return false;
  }
  return true;
}

// The op that makes an argument's value, if that is the same constant in every run. Else null.
static MlirOperation constant_for(qo_builder *b, MlirOperation op, int64_t argument) {
  MlirOperation constant =
      qo_def(qo_tf_skip_identities(qo_operand(op, first_argument_operand(op) + argument)));
  if (!gives_constant(constant, MAX_STEPS)) return (MlirOperation){0};
  if (!qo_is(op, "tf.While")) return constant;
  MlirBlock body = qo_block(part_of(b, op, 1), 0);
  MlirValue next = qo_tf_skip_identities(qo_operand(qo_last_op(body), argument));
  return QO_SAME(next, qo_argument(body, argument)) ? constant : (MlirOperation){0};
}

static MlirValue copy_of(qo_builder *b, MlirOperation op) {
  qo_mapping mapping = {0};
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    qo_mapping_set(b, &mapping, qo_operand(op, i), copy_of(b, qo_def(qo_operand(op, i))));
  return qo_result(qo_clone(b, op, &mapping), 0);
}

static void replace_by_copy(qo_builder *b, MlirValue value, MlirOperation constant) {
  if (qo_is_unused(value)) return;
  qo_insert_after_value(b, value);
  b->loc = qo_loc(constant);
  MlirValue copy = copy_of(b, constant);
  qo_replace_uses(b, value, qo_tf_cast_if_needed(b, copy, qo_type(value)));
}

// Those of `values` that no constant stands for. The first `skipped` have no entry in `constants`.
static qo_values remaining(qo_arena *arena, qo_values values, int64_t skipped,
                           const MlirOperation *constants) {
  QO_LIST(MlirValue) kept = {0};
  for (int64_t i = 0; i < values.count; ++i)
    if (i < skipped || QO_IS_NULL(constants[i - skipped])) QO_PUSH(arena, &kept, values.at[i]);
  return (qo_values){kept.at, kept.count};
}

static void drop_body_results(qo_builder *b, MlirOperation body, const MlirOperation *constants) {
  MlirOperation last = qo_last_op(qo_block(body, 0));
  qo_set_operands(b, last, remaining(b->arena, qo_operands(b->arena, last), 0, constants));
  qo_set_attr(b, body, "res_attrs", (MlirAttribute){0});
  qo_func_update_type(b, body);
}

static void sink(qo_builder *b, MlirOperation op, const MlirOperation *constants, int64_t count) {
  bool is_loop = qo_is(op, "tf.While");
  if (is_loop) drop_body_results(b, part_of(b, op, 1), constants);
  for (int64_t i = count - 1; i >= 0; --i) {
    if (QO_IS_NULL(constants[i])) continue;
    if (is_loop) replace_by_copy(b, qo_result(op, i), constants[i]);
    for (int64_t part = 0; part < part_count(op); ++part) {
      MlirOperation func = part_of(b, op, part);
      replace_by_copy(b, qo_argument(qo_block(func, 0), i), constants[i]);
      qo_func_erase_argument(b, func, i);
      qo_set_attr(b, func, "tf._input_shapes", (MlirAttribute){0});
    }
  }

  qo_values results = qo_results(b->arena, op);
  if (is_loop) results = remaining(b->arena, results, 0, constants);
  qo_values operands =
      remaining(b->arena, qo_operands(b->arena, op), first_argument_operand(op), constants);
  qo_insert_before(b, op);
  MlirOperation smaller = qo_create(b, qo_name(op), qo_types_of(b->arena, results), operands,
                                    qo_op_attrs(b->arena, op));
  // These notes go by position.
  for (const char *const *name = QO_NAMES("T", "Tin", "output_shapes", "_output_shapes",
                                          "_num_original_outputs", "_read_only_resource_inputs");
       *name; ++name)
    qo_set_attr(b, smaller, *name, (MlirAttribute){0});
  for (int64_t i = 0; i < results.count; ++i)
    qo_replace_uses(b, results.at[i], qo_result(smaller, i));
  qo_erase(b, op);
}

static bool sink_any(qo_builder *b, MlirOperation op) {
  int64_t count = qo_operand_count(op) - first_argument_operand(op);
  MlirOperation *constants = QO_NEW(b->arena, MlirOperation, count);
  bool has_any = false;
  for (int64_t i = 0; i < count; ++i) {
    constants[i] = constant_for(b, op, i);
    has_any |= !QO_IS_NULL(constants[i]);
  }
  if (has_any) sink(b, op, constants, count);
  return has_any;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_references references = qo_references_in(b, module);
  QO_LIST(MlirOperation) functions = {0};
  QO_FOR_EACH_OP(func, qo_block(module, 0)) QO_PUSH(b->arena, &functions, func);
  // A function that got constants comes up again, to pass them on.
  for (int64_t next = 0; next < functions.count; ++next) {
    QO_FOR_EACH_OF(op, qo_collect(b->arena, functions.at[next], NULL)) {
      if (QO_IS_ANY(op, "stablehlo.while", "tf.WhileRegion")) {
        bypass_loop(b, op);
        continue;
      }
      if ((!is_call(op) && !QO_IS_ANY(op, "tf.While", "tf.If", "tf.Case")) ||
          !has_own_functions(b, &references, op))
        continue;
      int64_t mark = functions.count;
      for (int64_t part = 0; part < part_count(op); ++part)
        QO_PUSH(b->arena, &functions, part_of(b, op, part));
      if (!sink_any(b, op)) functions.count = mark;
    }
  }
  return true;
}

const qo_pass_def qo_sink_constants_pass = {
    .name = "quant-sink-constants",
    .summary = "Move the constant operands of loops, branches and calls into their functions",
    .description = "For calls, `tf.If`, `tf.Case`, and the values that a TF or StableHLO loop "
                   "passes on unchanged. The weights of a recurrent layer are then constants where "
                   "they are used, and can be quantized as weights. An op stays as it is if one of "
                   "its functions is public or has another user.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
