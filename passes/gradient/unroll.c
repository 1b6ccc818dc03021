#include "passes/gradient/unroll.h"

#include "lib/ir/limits.h"
#include "passes/gradient/lists.h"
#include "passes/gradient/rules.h"
#include "quant-opt/eval.h"
#include "quant-opt/func.h"

// Counters and indices are folded, but no weights.
enum { MAX_FOLDED_ELEMENTS = 16 };
// Calls that nest deeper stay calls.
enum { MAX_DEPTH = 256 };

typedef struct {
  qo_builder *b;
  qo_known_lists lists;
  int64_t ops_left, depth;
  qo_map running;    // The functions that are being inlined.
  bool drops_scales; // Within the regions of an op that was quantized.
} unroller;

static qo_values copy_op(unroller *u, qo_mapping *mapping, MlirOperation op, qo_values operands);

static qo_values mapped_operands(qo_builder *b, const qo_mapping *mapping, MlirOperation op) {
  MlirValue *values = QO_NEW(b->arena, MlirValue, qo_operand_count(op));
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    values[i] = qo_mapping_get(mapping, qo_operand(op, i));
  return (qo_values){values, qo_operand_count(op)};
}

static qo_values copy_block(unroller *u, qo_mapping *mapping, MlirBlock block,
                            qo_values arguments) {
  for (int64_t i = 0; i < arguments.count; ++i)
    qo_mapping_set(u->b, mapping, qo_argument(block, i), arguments.at[i]);
  MlirOperation terminator = qo_last_op(block);
  QO_FOR_EACH_OP(op, block) {
    if (QO_SAME(op, terminator)) break;
    u->b->loc = qo_loc(op);
    qo_values results = copy_op(u, mapping, op, mapped_operands(u->b, mapping, op));
    for (int64_t i = 0; i < qo_result_count(op); ++i)
      qo_mapping_set(u->b, mapping, qo_result(op, i), results.at[i]);
  }
  --u->ops_left;
  return mapped_operands(u->b, mapping, terminator);
}

static qo_values one_value(qo_builder *b, MlirValue value) {
  return qo_values_concat(b->arena, QO_VALUES(value), QO_NO_VALUES);
}

//===--- Ops that stay ------------------------------------------------------------------------===//

static qo_types types_of(const unroller *u, qo_values values) {
  MlirType *types = QO_NEW(u->b->arena, MlirType, values.count);
  for (int64_t i = 0; i < values.count; ++i)
    types[i] = u->drops_scales ? qo_expressed_type(qo_type(values.at[i])) : qo_type(values.at[i]);
  return (qo_types){types, values.count};
}

static MlirOperation rebuild(unroller *u, qo_mapping *mapping, MlirOperation op,
                             qo_values operands) {
  qo_builder *b = u->b;
  qo_types types = types_of(u, qo_results(b->arena, op));
  int64_t regions = mlirOperationGetNumRegions(op);
  b->loc = qo_loc(op);
  if (regions == 0) return qo_rebuild(b, op, types, operands);
  MlirOperation copy = qo_create_with_regions(b, qo_written_name(op), types, operands,
                                              qo_op_attrs(b->arena, op), regions);
  for (int64_t i = 0; i < regions; ++i) {
    MlirBlock block = qo_block(op, i);
    if (QO_IS_NULL(block)) continue;
    MlirBlock own = qo_add_block(b, copy, i, types_of(u, qo_arguments(b->arena, block)));
    qo_rebuild(b, qo_last_op(block), QO_NO_TYPES,
               copy_block(u, mapping, block, qo_arguments(b->arena, own)));
  }
  qo_insert_after(b, copy);
  return copy;
}

// The constant that the only result of `op` is, if it is small. Else null.
static MlirValue fold(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  if (qo_result_count(op) != 1 || qo_operand_count(op) == 0 || !qo_has_static_shape(type) ||
      qo_element_count(type) > MAX_FOLDED_ELEMENTS || !qo_is_pure(op))
    return (MlirValue){0};
  if (qo_is(op, "stablehlo.get_dimension_size")) {
    int64_t size = qo_dim(qo_operand_type(op, 0), qo_attr_int(op, "dimension"));
    if (size != QO_DYNAMIC) return qo_emit_scalar(b, type, (double)size);
  }
  MlirAttribute *constants = QO_NEW(b->arena, MlirAttribute, qo_operand_count(op));
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    constants[i] = qo_constant(qo_operand(op, i));
    if (QO_IS_NULL(constants[i])) return (MlirValue){0};
  }
  qo_folded result = {0};
  return qo_in_dialect(op, "stablehlo") && qo_fold_by_evaluating(op, constants, &result)
             ? qo_emit_constant(b, result.constant)
             : (MlirValue){0};
}

static qo_values keep(unroller *u, qo_mapping *mapping, MlirOperation op, qo_values operands) {
  MlirOperation copy = rebuild(u, mapping, op, operands);
  MlirValue known =
      qo_in_dialect(op, "tf") ? qo_follow_lists(u->b, &u->lists, copy) : fold(u->b, copy);
  if (QO_IS_NULL(known)) return qo_results(u->b->arena, copy);
  qo_erase(u->b, copy);
  return one_value(u->b, known);
}

static bool computes_on_quantized(qo_builder *b, MlirOperation op) {
  if (!(qo_in_dialect(op, "stablehlo") || qo_in_dialect(op, "chlo")) ||
      QO_IS_ANY(op, "stablehlo.constant", "stablehlo.uniform_dequantize",
                "stablehlo.uniform_quantize", "stablehlo.bitcast_convert",
                "stablehlo.optimization_barrier", "stablehlo.custom_call", "stablehlo.tuple",
                "stablehlo.get_tuple_element", "stablehlo.while", "stablehlo.if", "stablehlo.case"))
    return false;
  qo_values values =
      qo_values_concat(b->arena, qo_operands(b->arena, op), qo_results(b->arena, op));
  for (int64_t i = 0; i < values.count; ++i)
    if (qo_is_quantized(qo_type(values.at[i]))) return true;
  return false;
}

// op(quantized) -> uniform_quantize(op(uniform_dequantize(quantized)))
static qo_values keep_in_floats(unroller *u, qo_mapping *mapping, MlirOperation op,
                                qo_values operands) {
  qo_builder *b = u->b;
  MlirValue *reals = QO_NEW(b->arena, MlirValue, operands.count);
  for (int64_t i = 0; i < operands.count; ++i) reals[i] = qo_emit_real_values(b, operands.at[i]);
  u->drops_scales = true;
  MlirOperation copy = rebuild(u, mapping, op, (qo_values){reals, operands.count});
  u->drops_scales = false;
  MlirValue *results = QO_NEW(b->arena, MlirValue, qo_result_count(op));
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    results[i] = qo_result(copy, i);
    if (qo_is_quantized(qo_result_type(op, i)))
      results[i] =
          qo_emit(b, "uniform_quantize", qo_result_type(op, i), QO_VALUES(results[i]), QO_NO_ATTRS);
  }
  return (qo_values){results, qo_result_count(op)};
}

//===--- Ops that go --------------------------------------------------------------------------===//

// What is left of a loop once its condition is no constant stays a loop.
static qo_values unroll_loop(unroller *u, qo_mapping *mapping, MlirOperation op, qo_values values) {
  int64_t goes_on;
  while (u->ops_left > 0) {
    qo_values verdict = copy_block(u, mapping, qo_block(op, 0), values);
    if (!qo_const_int(verdict.at[0], &goes_on)) break;
    if (verdict.count > 1) values = qo_values_slice(verdict, 1, verdict.count);
    if (!goes_on) return values;
    values = copy_block(u, mapping, qo_block(op, 1), values);
  }
  return keep(u, mapping, op, values);
}

static MlirBlock taken_branch(MlirOperation op, qo_values operands) {
  bool is_if = QO_IS_ANY(op, "stablehlo.if", "tf.IfRegion");
  int64_t choice, last = mlirOperationGetNumRegions(op) - 1;
  if (!(is_if || QO_IS_ANY(op, "stablehlo.case", "tf.CaseRegion")) ||
      !qo_const_int(operands.at[0], &choice))
    return (MlirBlock){0};
  if (is_if) return qo_block(op, choice ? 0 : 1);
  return qo_block(op, choice < 0 || choice > last ? last : choice);
}

static MlirOperation inlinable_callee(unroller *u, MlirOperation op) {
  MlirOperation callee = qo_is(op, "stablehlo.composite")
                             ? qo_lookup(u->b, op, qo_as_symbol(qo_attr(op, "decomposition")))
                             : qo_callee(u->b, op);
  MlirBlock body = qo_straight_body(callee);
  bool is_inlinable = !QO_IS_NULL(body) && u->ops_left > 0 && u->depth < MAX_DEPTH &&
                      !qo_map_get(&u->running, callee.ptr) &&
                      mlirBlockGetNumArguments(body) == qo_operand_count(op) &&
                      qo_operand_count(qo_last_op(body)) >= qo_result_count(op);
  return is_inlinable ? callee : (MlirOperation){0};
}

static qo_values inline_call(unroller *u, MlirOperation callee, qo_values operands) {
  qo_mapping own = {0};
  qo_map_set(u->b->arena, &u->running, callee.ptr, u);
  ++u->depth;
  qo_values results = copy_block(u, &own, qo_block(callee, 0), operands);
  --u->depth;
  qo_map_set(u->b->arena, &u->running, callee.ptr, NULL);
  return results;
}

static qo_values copy_op(unroller *u, qo_mapping *mapping, MlirOperation op, qo_values operands) {
  --u->ops_left;
  MlirOperation callee = inlinable_callee(u, op);
  if (!QO_IS_NULL(callee) && !qo_gradient_hook_of(op)) return inline_call(u, callee, operands);
  if (QO_IS_ANY(op, "stablehlo.while", "tf.WhileRegion"))
    return unroll_loop(u, mapping, op, operands);
  MlirBlock branch = taken_branch(op, operands);
  if (!QO_IS_NULL(branch)) return copy_block(u, mapping, branch, QO_NO_VALUES);
  if (qo_is(op, "tensor.cast") && qo_has_rank(qo_type(operands.at[0]))) return operands;
  if (qo_is(op, "stablehlo.get_tuple_element") && qo_is(qo_def(operands.at[0]), "stablehlo.tuple"))
    return one_value(u->b, qo_operand(qo_def(operands.at[0]), qo_attr_int(op, "index")));
  if (!u->drops_scales && computes_on_quantized(u->b, op))
    return keep_in_floats(u, mapping, op, operands);
  return keep(u, mapping, op, operands);
}

qo_values qo_unroll(qo_builder *b, MlirBlock block, qo_values arguments) {
  unroller u = {.b = b, .ops_left = qo_limit(b->context, QO_MAX_INLINED_OPS)};
  qo_mapping mapping = {0};
  return copy_block(&u, &mapping, block, arguments);
}
