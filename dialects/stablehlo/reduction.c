// Ops that apply a region to single elements: reductions, map and sort.
#include "dialects/stablehlo/checks.h"

//===--- Constraints -------------------------------------------------------------------------===//

static bool check_inputs(MlirOperation op, int count_rule, int shape_rule, qo_error *error) {
  int64_t count = qo_operand_count(op) / 2;
  if (!count || qo_result_count(op) != count)
    return qo_hlo_violates(error, count_rule,
                           "needs one or more inputs, and as many initial values and results");
  return qo_hlo_check_same_shapes(op, 0, count, shape_rule, error);
}

static MlirType accumulator(MlirOperation op, int64_t index) {
  return qo_hlo_accumulator(op, 0, index, qo_operand_type(op, qo_result_count(op) + index));
}

static bool check_body(MlirOperation op, int rule, qo_error *error) {
  int64_t count = qo_result_count(op);
  qo_hlo_reducer reducer = {
      .count = count, .inits = count, .max_shape = qo_shape(qo_result_type(op, 0))};
  return qo_hlo_check_reducer(op, reducer, rule, error);
}

static bool infer_reduce(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims axes = qo_attr_dims(op, "dimensions");
  if (!check_inputs(op, 3, 1, error)) return false;
  int64_t rank = qo_rank(qo_operand_type(op, 0));
  if (!qo_hlo_check_axes("dimensions", axes, rank, 4, error) ||
      !qo_hlo_check_unique("dimensions", axes, 5, error))
    return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    types[i] = qo_hlo_pick_axes(qo_operand_type(op, i), qo_dims_complement(axes, rank),
                                accumulator(op, i));
  return true;
}

static bool check_reduce(MlirOperation op, qo_error *error) { return check_body(op, 6, error); }

// The rules up to C7 are those of select_and_scatter too.
static bool count_windows(MlirOperation op, int padding_rule, qo_dims *out_counts,
                          qo_error *error) {
  qo_dims shape = qo_hlo_operand_shape(op, 0);
  qo_window window = qo_hlo_window_of(op);
  return qo_hlo_check_count("window_dimensions", window.sizes, shape.count, 4, error) &&
         qo_hlo_check_at_least("window_dimensions", window.sizes, 1, 5, error) &&
         qo_hlo_check_window_list(op, "window_strides", shape.count, 6, error) &&
         qo_hlo_check_window_list(op, "base_dilations", shape.count, 8, error) &&
         qo_hlo_check_window_list(op, "window_dilations", shape.count, 10, error) &&
         qo_hlo_check_padding(op, shape.count, padding_rule, error) &&
         qo_hlo_count_windows(&window, shape, out_counts, error);
}

static bool infer_reduce_window(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  if (!check_inputs(op, 1, 2, error) || !count_windows(op, 12, &shape, error)) return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    types[i] = qo_tensor_type(shape, accumulator(op, i));
  return true;
}

static bool check_reduce_window(MlirOperation op, qo_error *error) {
  return check_body(op, 13, error);
}

static bool infer_select_and_scatter(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0);
  qo_dims counts, source = qo_hlo_operand_shape(op, 1);
  if (!qo_hlo_check_same_baselines(op, 0, 2, 1, error) || !count_windows(op, 8, &counts, error))
    return false;
  if (!qo_dims_compatible(counts, source))
    return qo_hlo_violates(error, 2, "the source must have an element for each window, %s, not %s",
                           QO_HLO_TEXT(counts), QO_HLO_TEXT(source));
  types[0] = qo_with_element_type(operand, qo_hlo_accumulator(op, 1, 0, operand));
  return true;
}

static bool check_select_and_scatter(MlirOperation op, qo_error *error) {
  qo_hlo_reducer scatter = {.region = 1, .count = 1, .inputs = 1, .inits = 2};
  return qo_hlo_check_scalar_arguments(op, 0, 1, 2, 9, error) &&
         qo_hlo_check_returns_predicate(op, 0, 9, error) &&
         qo_hlo_check_reducer(op, scatter, 10, error);
}

static bool infer_map(MlirOperation op, MlirType *types, qo_error *error) {
  if (!qo_operand_count(op)) return qo_hlo_violates(error, 2, "needs at least one input");
  if (!qo_hlo_check_same_shapes(op, 0, qo_operand_count(op), 1, error)) return false;
  MlirType input = qo_operand_type(op, 0);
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

//===--- Rows --------------------------------------------------------------------------------===//

#define INPUTS {"inputs", &qo_hlo_tensor, QO_VARIADIC}
#define INIT_VALUES {"init_values", &qo_hlo_tensor, QO_VARIADIC}

const qo_op_def qo_hlo_reduction_ops[] = {
    {"stablehlo.map", QO_EFFECTS_OF_BODY, QO_OPERANDS(INPUTS), QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"dimensions", &qo_dims_kind}), QO_HLO_REGIONS(1), .infer = infer_map,
     QO_HLO_DETAILS(.check = check_map)},
    {"stablehlo.reduce", QO_EFFECTS_OF_BODY, QO_OPERANDS(INPUTS, INIT_VALUES),
     QO_HLO_RESULTS(qo_hlo_tensor), QO_INHERENT({"dimensions", &qo_dims_kind}), QO_HLO_REGIONS(1),
     .infer = infer_reduce, .parse = qo_hlo_parse_reduce, .print = qo_hlo_print_reduce,
     QO_HLO_DETAILS(.check = check_reduce)},
    {"stablehlo.reduce_window", QO_EFFECTS_OF_BODY, QO_OPERANDS(INPUTS, INIT_VALUES),
     QO_HLO_RESULTS(qo_hlo_tensor),
     QO_INHERENT({"window_dimensions", &qo_dims_kind},
                 {"window_strides", &qo_dims_kind, QO_OPTIONAL},
                 {"base_dilations", &qo_dims_kind, QO_OPTIONAL},
                 {"window_dilations", &qo_dims_kind, QO_OPTIONAL},
                 {"padding", &qo_hlo_table_kind, QO_OPTIONAL}),
     QO_HLO_REGIONS(1), .infer = infer_reduce_window, QO_HLO_DETAILS(.check = check_reduce_window)},
    {"stablehlo.select_and_scatter", QO_EFFECTS_OF_BODY,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"source", &qo_hlo_tensor},
                 {"init_value", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"window_dimensions", &qo_dims_kind, QO_OPTIONAL},
                 {"window_strides", &qo_dims_kind, QO_OPTIONAL},
                 {"padding", &qo_hlo_table_kind, QO_OPTIONAL}),
     QO_HLO_REGIONS(2), .infer = infer_select_and_scatter,
     QO_HLO_DETAILS(.check = check_select_and_scatter)},
    {"stablehlo.sort", QO_EFFECTS_OF_BODY, QO_OPERANDS(INPUTS), QO_HLO_RESULTS(qo_hlo_tensor),
     QO_INHERENT({"dimension", &qo_i64_kind, QO_OPTIONAL, "-1 : i64"},
                 {"is_stable", &qo_bool_kind, QO_OPTIONAL, "false"}),
     QO_HLO_REGIONS(1), .infer = infer_sort, QO_HLO_DETAILS(.check = check_sort)},
    {0},
};
