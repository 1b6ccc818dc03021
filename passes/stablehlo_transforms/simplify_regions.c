// Reductions, sorts and loops.
#include "dialects/stablehlo/scalar_regions.h"
#include "passes/stablehlo_transforms/replace.h"
#include "passes/stablehlo_transforms/simplification.h"
#include "quant-opt/emit.h"

// In this file, `keeps` has a flag for each result of an op. Its operands, and the arguments and
// results of its regions, come in groups of as many, or for a sort in pairs.
static qo_values kept_values(qo_builder *b, MlirOperation op, qo_values values, const bool *keeps) {
  int64_t count = qo_result_count(op);
  bool is_paired = qo_is(op, "stablehlo.sort") && values.count == 2 * count;
  MlirValue *kept = QO_NEW(b->arena, MlirValue, values.count);
  int64_t length = 0;
  for (int64_t i = 0; i < values.count; ++i)
    if (keeps[is_paired ? i / 2 : i % count]) kept[length++] = values.at[i];
  return (qo_values){kept, length};
}

static void erase_unused_ops(qo_builder *b, MlirOperation owner, int64_t region) {
  qo_ops ops = qo_ops_in(b->arena, qo_block(owner, region));
  for (int64_t i = ops.count - 2; i >= 0; --i)
    if (qo_is_pure(ops.at[i]) && !qo_has_used_result(ops.at[i])) qo_erase(b, ops.at[i]);
}

// Nothing that stays may use what is dropped. Returns false if all is kept.
static bool keep_only(qo_builder *b, MlirOperation op, const bool *keeps) {
  qo_values results = kept_values(b, op, qo_results(b->arena, op), keeps);
  if (results.count == qo_result_count(op)) return false;
  qo_insert_before(b, op);
  MlirOperation smaller =
      qo_create(b, qo_name(op), qo_types_of(b->arena, results),
                kept_values(b, op, qo_operands(b->arena, op), keeps), qo_op_attrs(b->arena, op));
  for (int64_t region = 0; region < mlirOperationGetNumRegions(op); ++region) {
    MlirBlock body = qo_block(op, region);
    MlirOperation end = qo_last_op(body);
    bool returns_verdict = region == 0 && !qo_is(op, "stablehlo.reduce");
    if (!returns_verdict)
      qo_set_operands(b, end, kept_values(b, op, qo_operands(b->arena, end), keeps));
    erase_unused_ops(b, op, region);
    qo_values arguments = kept_values(b, op, qo_arguments(b->arena, body), keeps);
    MlirBlock block = qo_add_block(b, smaller, region, qo_types_of(b->arena, arguments));
    for (int64_t i = 0; i < arguments.count; ++i)
      qo_replace_uses(b, arguments.at[i], qo_argument(block, i));
    while (!QO_IS_NULL(qo_first_op(body))) qo_move_here(b, qo_first_op(body));
  }
  for (int64_t i = 0; i < results.count; ++i)
    qo_replace_uses(b, results.at[i], qo_result(smaller, i));
  return qo_erase(b, op);
}

//===--- Reductions ---------------------------------------------------------------------------===//

// reduce(x, identity) across no axis -> x
static bool reduce_across_nothing(qo_builder *b, MlirOperation op) {
  qo_binary_op kernel;
  if (qo_attr_dims(op, "dimensions").count || !qo_hlo_body_kernel(qo_block(op, 0), &kernel) ||
      kernel == QO_REPLACE || qo_is_quantized(qo_result_type(op, 0)))
    return false;
  qo_tensor *init = qo_const_tensor(b, qo_operand(op, 1));
  qo_workspace *ws = qo_builder_workspace(b);
  if (!init || !qo_is_true(qo_compute(
                   ws, qo_compare(ws, QO_EQ, init, qo_identity_of(ws, kernel, init->dtype)))))
    return qo_decline(b, "its initial value may change the elements");
  return qo_forward(b, op, qo_operand(op, 0));
}

// Each result is one of `scalars`, repeated.
static bool become_broadcasts(qo_builder *b, MlirOperation op, qo_values scalars) {
  for (int64_t i = 0; i < scalars.count; ++i)
    if (!qo_has_static_shape(qo_result_type(op, i)) || qo_value_rank(scalars.at[i]) != 0 ||
        !QO_SAME(qo_element_type(qo_type(scalars.at[i])), qo_element_type(qo_result_type(op, i))))
      return qo_decline(b, "a result is dynamic, or of another type");
  MlirValue *results = QO_NEW(b->arena, MlirValue, scalars.count);
  for (int64_t i = 0; i < scalars.count; ++i)
    results[i] =
        qo_emit_broadcast(b, scalars.at[i], QO_NO_DIMS, qo_result_type(op, i), (MlirValue){0});
  return qo_replace_all(b, op, (qo_values){results, scalars.count});
}

// reduce([], init) -> broadcast(init) and reduce(x, init) { return y } -> broadcast(y)
static bool reduce_without_inputs(qo_builder *b, MlirOperation op) {
  int64_t count = qo_result_count(op);
  MlirType input = qo_operand_type(op, 0);
  if (qo_dims_contains(qo_shape(input), 0))
    return become_broadcasts(b, op, qo_values_slice(qo_operands(b->arena, op), count, 2 * count));
  MlirBlock body = qo_block(op, 0);
  qo_values returned = qo_operands(b->arena, qo_last_op(body));
  for (int64_t i = 0; i < count; ++i)
    if (QO_SAME(qo_home_block(returned.at[i]), body)) return false;
  return qo_has_static_shape(input) && qo_is_pure(op) && become_broadcasts(b, op, returned);
}

// Flags the inputs whose elements `value` is computed from.
static void find_inputs(qo_builder *b, MlirOperation reduce, MlirValue value, qo_map *seen,
                        bool *out_reads) {
  QO_LIST(MlirValue) waiting = {0};
  QO_PUSH(b->arena, &waiting, value);
  while (waiting.count) {
    value = waiting.at[--waiting.count];
    if (!QO_SAME(qo_home_block(value), qo_block(reduce, 0)) ||
        !qo_map_add(b->arena, seen, value.ptr))
      continue;
    if (mlirValueIsABlockArgument(value))
      out_reads[mlirBlockArgumentGetArgNumber(value) % qo_result_count(reduce)] = true;
    for (int64_t i = 0; i < qo_operand_count(qo_def(value)); ++i)
      QO_PUSH(b->arena, &waiting, qo_operand(qo_def(value), i));
  }
}

// reduce(x, y) -> reduce(x), if the used results read exactly their own inputs
static bool drop_unused_reductions(qo_builder *b, MlirOperation op) {
  int64_t count = qo_result_count(op);
  if (count == 1 || !qo_is_pure(op)) return false;
  QO_FOR_EACH_OP(inner, qo_block(op, 0))
    if (mlirOperationGetNumRegions(inner)) return qo_decline(b, "its body has regions");
  bool *reads = QO_NEW(b->arena, bool, count);
  qo_map seen = {0};
  for (int64_t i = 0; i < count; ++i)
    if (!qo_is_unused(qo_result(op, i)))
      find_inputs(b, op, qo_operand(qo_last_op(qo_block(op, 0)), i), &seen, reads);
  for (int64_t i = 0; i < count; ++i)
    if (reads[i] == qo_is_unused(qo_result(op, i)))
      return qo_decline(b, "its results depend on each other");
  return keep_only(b, op, reads);
}

//===--- Sorts --------------------------------------------------------------------------------===//

// sort(x, y) -> sort(x), if y is neither compared nor used
static bool drop_unused_sort_inputs(qo_builder *b, MlirOperation op) {
  MlirBlock comparator = qo_block(op, 0);
  bool *keeps = QO_NEW(b->arena, bool, qo_result_count(op)), keeps_any = false;
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    keeps[i] = !qo_is_unused(qo_result(op, i)) || !qo_is_unused(qo_argument(comparator, 2 * i)) ||
               !qo_is_unused(qo_argument(comparator, 2 * i + 1));
    keeps_any = keeps_any || keeps[i];
  }
  return keeps_any && keep_only(b, op, keeps);
}

// sort {dimension = -1} -> sort {dimension = rank - 1}
static bool count_sort_axis_from_the_front(qo_builder *b, MlirOperation op) {
  int64_t axis = qo_attr_int(op, "dimension");
  if (axis >= 0) return false;
  qo_set_attr(b, op, "dimension", qo_i64_attr(b->context, axis + qo_rank(qo_operand_type(op, 0))));
  return true;
}

//===--- Loops --------------------------------------------------------------------------------===//

// An empty result is left to the pattern that makes it a constant, first.
static bool is_invariant(MlirOperation loop, int64_t index) {
  MlirValue x = qo_operand(loop, index), result = qo_result(loop, index);
  MlirValue next = qo_operand(qo_last_op(qo_block(loop, 1)), index),
            current = qo_argument(qo_block(loop, 1), index);
  return (QO_SAME(next, current) || QO_SAME(next, x)) && QO_SAME(qo_type(x), qo_type(result)) &&
         QO_SAME(qo_type(x), qo_type(current)) &&
         QO_SAME(qo_type(x), qo_type(qo_argument(qo_block(loop, 0), index))) &&
         (!qo_is_empty(qo_type(x)) || qo_is_unused(result));
}

// A value that a loop only passes on is used from outside.
static bool capture_loop_invariants(qo_builder *b, MlirOperation loop) {
  bool *keeps = QO_NEW(b->arena, bool, qo_result_count(loop));
  for (int64_t i = 0; i < qo_result_count(loop); ++i) keeps[i] = !is_invariant(loop, i);
  for (int64_t i = 0; i < qo_result_count(loop); ++i) {
    if (keeps[i]) continue;
    qo_replace_uses(b, qo_result(loop, i), qo_operand(loop, i));
    for (int64_t region = 0; region < 2; ++region)
      qo_replace_uses(b, qo_argument(qo_block(loop, region), i), qo_operand(loop, i));
  }
  return keep_only(b, loop, keeps);
}

// The driver removes an unused loop unless it may have side effects, as any call may.
static bool drop_unused_loop_with_calls(qo_builder *b, MlirOperation loop) {
  if (!qo_option_bool(b->options, "assume-no-undeclared-side-effects")) return false;
  if (qo_has_used_result(loop)) return false;
  QO_FOR_EACH_OF(op, qo_collect(b->arena, loop, NULL))
    if (!qo_is_pure(op) && !qo_has_trait(op, QO_EFFECTS_OF_BODY) && !qo_is(op, "func.call"))
      return qo_decline(b, "it holds a %s", qo_name(op));
  return qo_erase(b, loop);
}

const qo_pattern *const qo_region_simplifications[] = {
    QO_PATTERN(reduce_across_nothing, "stablehlo.reduce"),
    QO_PATTERN(reduce_without_inputs, "stablehlo.reduce"),
    QO_PATTERN(drop_unused_reductions, "stablehlo.reduce"),
    QO_PATTERN(drop_unused_sort_inputs, "stablehlo.sort"),
    QO_PATTERN(count_sort_axis_from_the_front, "stablehlo.sort"),
    QO_PATTERN(capture_loop_invariants, "stablehlo.while"),
    NULL,
};

const qo_pattern *const qo_unused_loop_patterns[] = {
    QO_PATTERN(drop_unused_loop_with_calls, "stablehlo.while"), NULL};
