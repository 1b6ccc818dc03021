// map and sort, whose region takes an element of each input.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "dialects/stablehlo/scalar_regions.h"

//===--- Constraints --------------------------------------------------------------------------===//

static bool infer_map(MlirOperation op, MlirType *types, qo_error *error) {
  if (!qo_operand_count(op)) return qo_hlo_violates(error, 2, "needs at least one input");
  if (!qo_hlo_check_same_shapes(op, 0, qo_operand_count(op), 1, error)) return false;
  MlirType input = qo_operand_type(op, 0);
  for (int64_t i = 1; i < qo_operand_count(op); ++i)
    input = qo_hlo_refine(input, qo_operand_type(op, i));
  qo_dims axes = qo_attr_dims(op, "dimensions");
  if (!qo_dims_equal(axes, qo_dims_range(0, qo_rank(input))))
    return qo_hlo_violates(error, 3, "dimensions must list all axes in order, not %s",
                           QO_HLO_TEXT(axes));
  types[0] = qo_with_element_type(input, qo_hlo_accumulator(op, 0, 0, input));
  return true;
}

static bool check_map(MlirOperation op, qo_error *error) {
  return qo_hlo_check_scalar_arguments(op, 0, qo_operand_count(op), 1, 4, error) &&
         (qo_rank(qo_operand_type(qo_last_op(qo_block(op, 0)), 0)) == 0 ||
          qo_hlo_violates(error, 4, "the region must return a scalar"));
}

static bool infer_sort(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t count = qo_operand_count(op), axis = qo_attr_int(op, "dimension");
  if (!count || qo_result_count(op) != count)
    return qo_hlo_violates(error, 1, "needs one or more inputs, and as many results");
  if (!qo_hlo_check_same_shapes(op, 0, count, 3, error)) return false;
  int64_t rank = qo_rank(qo_operand_type(op, 0));
  if (axis < -rank || axis >= rank)
    return qo_hlo_violates(error, 4, "dimension is %" PRId64 ", but the rank is %" PRId64, axis,
                           rank);
  for (int64_t i = 0; i < count; ++i) types[i] = qo_operand_type(op, i);
  return true;
}

static bool check_sort(MlirOperation op, qo_error *error) {
  return qo_hlo_check_scalar_arguments(op, 0, qo_operand_count(op), 2, 5, error) &&
         qo_hlo_check_returns_predicate(op, 0, 5, error);
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool evaluate_map(qo_eval *e, MlirOperation op) {
  if (!qo_hlo_expect_one_shape(e)) return false;
  if (qo_hlo_is_elementwise_body(qo_block(op, 0)))
    return qo_hlo_apply_body(e, qo_last_op(qo_block(op, 0)), e->inputs, e->outputs);
  return qo_return(e, qo_map_with(e->ws, qo_eval_body(e, mlirOperationGetRegion(op, 0)),
                                  e->inputs.count, e->inputs.at, qo_output_dtype(e, 0)));
}

// The keys of the first input. The comparator gets each input twice.
static qo_tensor *sort_keys(qo_eval *e, MlirOperation comparison) {
  QO_SCRATCH(arena);
  qo_tensor **arguments = QO_NEW(&arena, qo_tensor *, 2 * e->inputs.count), *keys[2];
  for (int64_t i = 0; i < 2 * e->inputs.count; ++i) arguments[i] = e->inputs.at[i / 2];
  bool succeeded =
      qo_hlo_apply_body(e, comparison, (qo_tensors){arguments, 2 * e->inputs.count}, keys);
  return succeeded ? keys[0] : NULL;
}

static bool evaluate_sort(qo_eval *e, MlirOperation op) {
  int64_t axis = qo_attr_int(op, "dimension");
  if (axis < 0) axis += qo_input(e, 0)->shape.count;
  if (!qo_hlo_expect_one_shape(e)) return false;
  bool descending;
  MlirOperation comparison = qo_hlo_key_comparison(qo_block(op, 0), &descending);
  if (QO_IS_NULL(comparison))
    return qo_sort_with(e->ws, qo_eval_body(e, mlirOperationGetRegion(op, 0)), e->inputs.count,
                        e->inputs.at, axis, e->outputs);
  qo_tensor *positions = qo_arg_sort(e->ws, sort_keys(e, comparison), axis, descending);
  for (int64_t i = 0; i < e->output_count; ++i)
    e->outputs[i] = qo_take_along_axis(e->ws, qo_input(e, i), positions, axis);
  return !qo_workspace_error(e->ws);
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define INPUTS {"inputs", &qo_hlo_tensor, QO_VARIADIC}

const qo_op_def qo_hlo_mapping_ops[] = {
    {"stablehlo.map", QO_EFFECTS_OF_BODY, QO_OPERANDS(INPUTS), QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"dimensions", &qo_dims_kind}), QO_HLO_REGIONS(1), .infer = infer_map,
     .evaluate = evaluate_map, QO_HLO_DETAILS(.check = check_map)},
    {"stablehlo.sort", QO_EFFECTS_OF_BODY, QO_OPERANDS(INPUTS), QO_HLO_RESULTS(qo_hlo_tensor),
     QO_INHERENT({"dimension", &qo_i64_kind, QO_OPTIONAL, "-1 : i64"},
                 {"is_stable", &qo_bool_kind, QO_OPTIONAL, "false"}),
     QO_HLO_REGIONS(1), .infer = infer_sort, .evaluate = evaluate_sort,
     QO_HLO_DETAILS(.check = check_sort)},
    {0},
};
