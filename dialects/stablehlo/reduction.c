// Ops that combine elements through a region.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "dialects/stablehlo/scalar_regions.h"
#include "quant-opt/description.h"

//===--- Constraints --------------------------------------------------------------------------===//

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

static bool check_body(MlirOperation op, qo_dims max_shape, int rule, qo_error *error) {
  int64_t count = qo_result_count(op);
  qo_hlo_reducer reducer = {.count = count, .inits = count, .max_shape = max_shape};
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

static bool check_reduce(MlirOperation op, qo_error *error) {
  return check_body(op, qo_shape(qo_result_type(op, 0)), 6, error);
}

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
  return check_body(op, qo_attr_dims(op, "window_dimensions"), 13, error);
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

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool has_reducing_kernel(MlirRegion body, qo_binary_op *out_kernel) {
  return qo_hlo_body_kernel(mlirRegionGetFirstBlock(body), out_kernel) && *out_kernel != QO_REPLACE;
}

// The inputs and the initial values, as the body takes them.
static bool read_inputs(qo_eval *e, MlirOperation op, qo_tensors *out_inputs,
                        qo_tensors *out_inits) {
  *out_inputs = qo_hlo_cast_to_results(e, op, 0, e->output_count);
  *out_inits = qo_hlo_cast_to_results(e, op, e->output_count, e->output_count);
  for (int64_t i = 0; i < out_inits->count; ++i)
    if (out_inits->at[i]->shape.count)
      return qo_eval_error(e, "its initial values must be scalars");
  return out_inputs->count && out_inits->count;
}

// Turns the `count` matrices at the front of `values` into ones of half the width, by applying the
// body to neighbouring columns. `values` has room for the body's arguments.
static bool halve(qo_eval *e, MlirOperation returned, int64_t count, qo_tensor **values) {
  int64_t rows = values[0]->shape.at[0], width = values[0]->shape.at[1];
  qo_dims limits = QO_DIMS(rows, width - width % 2), strides = QO_DIMS(1, 2);
  qo_tensor **rests = values + 2 * count;
  for (int64_t i = 0; i < count; ++i) {
    rests[i] = qo_slice_axis(e->ws, values[i], 1, limits.at[1], width);
    values[count + i] = qo_slice(e->ws, values[i], QO_DIMS(0, 1), limits, strides);
    values[i] = qo_slice(e->ws, values[i], QO_DIMS(0, 0), limits, strides);
  }
  if (!qo_hlo_apply_body(e, returned, (qo_tensors){values, 2 * count}, e->outputs)) return false;
  for (int64_t i = 0; i < count; ++i)
    values[i] = qo_concat(e->ws, 2, (qo_tensor *[]){e->outputs[i], rests[i]}, 1);
  return !qo_workspace_error(e->ws);
}

// The specification allows any tree that keeps the elements in order. A balanced one runs the body
// once for each level.
static bool reduce_in_pairs(qo_eval *e, MlirOperation returned, qo_tensors inputs, qo_tensors inits,
                            qo_dims axes) {
  qo_dims kept = qo_dims_complement(axes, inputs.at[0]->shape.count);
  qo_dims order = qo_dims_concat(kept, qo_dims_complement(kept, inputs.at[0]->shape.count));
  qo_dims shape = qo_dims_pick(inputs.at[0]->shape, kept);
  QO_SCRATCH(arena);
  qo_tensor **values = QO_NEW(&arena, qo_tensor *, 3 * inputs.count);
  for (int64_t i = 0; i < inputs.count; ++i)
    values[i] = qo_reshape(e->ws, qo_transpose(e->ws, inputs.at[i], order),
                           QO_DIMS(qo_dims_product(shape), QO_DYNAMIC));
  bool succeeded = !qo_workspace_error(e->ws);
  while (succeeded && values[0]->shape.at[1] > 1)
    succeeded = halve(e, returned, inputs.count, values);
  for (int64_t i = 0; i < inputs.count; ++i) {
    values[inputs.count + i] = qo_reshape(e->ws, values[i], shape);
    values[i] = qo_broadcast_to(e->ws, inits.at[i], shape);
  }
  return qo_hlo_apply_body(e, returned, (qo_tensors){values, 2 * inputs.count}, e->outputs);
}

static bool evaluate_reduce(qo_eval *e, MlirOperation op) {
  // Up to this size the elements are taken one after the other, as by the reference interpreter.
  enum { MAX_SEQUENTIAL = 512 };
  MlirRegion body = mlirOperationGetRegion(op, 0);
  qo_dims axes = qo_attr_dims(op, "dimensions");
  qo_tensors inputs, inits;
  qo_binary_op kernel;
  if (!read_inputs(e, op, &inputs, &inits) || !qo_hlo_expect_one_shape(e)) return false;
  if (has_reducing_kernel(body, &kernel))
    return qo_return(
        e, qo_binary(e->ws, kernel, qo_reduce(e->ws, kernel, inputs.at[0], axes), inits.at[0]));
  if (inputs.at[0]->count > MAX_SEQUENTIAL && qo_hlo_is_elementwise_body(qo_block(op, 0)))
    return reduce_in_pairs(e, qo_last_op(qo_block(op, 0)), inputs, inits, axes);
  return qo_reduce_with(e->ws, qo_eval_body(e, body), inputs.count, inputs.at, inits.at, axes,
                        e->outputs);
}

bool qo_hlo_return_reduced_windows(qo_eval *e, MlirOperation op, MlirRegion body,
                                   const qo_window *window) {
  qo_tensors inputs, inits;
  qo_binary_op kernel;
  if (!read_inputs(e, op, &inputs, &inits)) return false;
  if (has_reducing_kernel(body, &kernel))
    return qo_return(e, qo_reduce_window(e->ws, kernel, inputs.at[0], inits.at[0], window));
  return qo_reduce_window_with(e->ws, qo_eval_body(e, body), inputs.count, inputs.at, inits.at,
                               window, e->outputs);
}

static bool evaluate_reduce_window(qo_eval *e, MlirOperation op) {
  qo_window window = qo_hlo_window_of(op);
  return qo_hlo_return_reduced_windows(e, op, mlirOperationGetRegion(op, 0), &window);
}

static bool evaluate_select_and_scatter(qo_eval *e, MlirOperation op) {
  qo_window window = qo_hlo_window_of(op);
  qo_tensors source = qo_hlo_cast_to_results(e, op, 1, 1),
             init = qo_hlo_cast_to_results(e, op, 2, 1);
  return source.count && init.count &&
         qo_return(e, qo_select_and_scatter(e->ws, qo_eval_body(e, mlirOperationGetRegion(op, 0)),
                                            qo_eval_body(e, mlirOperationGetRegion(op, 1)),
                                            qo_input(e, 0), source.at[0], init.at[0], &window));
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define INPUTS {"inputs", &qo_hlo_tensor, QO_VARIADIC}
#define INIT_VALUES {"init_values", &qo_hlo_tensor, QO_VARIADIC}

// A sum would leave the range of its operand.
static void describe_reducer(MlirOperation op, qo_description *description) {
  MlirOperation reducer = qo_hlo_reducing_op(op);
  if (QO_IS_ANY(reducer, "stablehlo.maximum", "stablehlo.minimum"))
    description->role = QO_ROLE_MAXIMUM;
  if (qo_is(reducer, "stablehlo.add"))
    *description = (qo_description){QO_ROLE_AVERAGE, .needs_floats = true};
}

const qo_op_def qo_hlo_reduction_ops[] = {
    {"stablehlo.reduce", QO_EFFECTS_OF_BODY, QO_OPERANDS(INPUTS, INIT_VALUES),
     QO_HLO_RESULTS(qo_hlo_tensor), QO_INHERENT({"dimensions", &qo_dims_kind}), QO_HLO_REGIONS(1),
     .infer = infer_reduce, .evaluate = evaluate_reduce, .parse = qo_hlo_parse_reduce,
     .print = qo_hlo_print_reduce, QO_HLO_DETAILS(.check = check_reduce),
     .description = QO_DESCRIBE(.refine = describe_reducer, .needs_floats = true)},
    {"stablehlo.reduce_window", QO_EFFECTS_OF_BODY, QO_OPERANDS(INPUTS, INIT_VALUES),
     QO_HLO_RESULTS(qo_hlo_tensor),
     QO_INHERENT({"window_dimensions", &qo_dims_kind},
                 {"window_strides", &qo_dims_kind, QO_OPTIONAL},
                 {"base_dilations", &qo_dims_kind, QO_OPTIONAL},
                 {"window_dilations", &qo_dims_kind, QO_OPTIONAL},
                 {"padding", &qo_hlo_table_kind, QO_OPTIONAL}),
     QO_HLO_REGIONS(1), .infer = infer_reduce_window, .evaluate = evaluate_reduce_window,
     QO_HLO_DETAILS(.check = check_reduce_window),
     .description = QO_DESCRIBE(.refine = describe_reducer)},
    {"stablehlo.select_and_scatter", QO_EFFECTS_OF_BODY,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"source", &qo_hlo_tensor},
                 {"init_value", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"window_dimensions", &qo_dims_kind, QO_OPTIONAL},
                 {"window_strides", &qo_dims_kind, QO_OPTIONAL},
                 {"padding", &qo_hlo_table_kind, QO_OPTIONAL}),
     QO_HLO_REGIONS(2), .infer = infer_select_and_scatter, .evaluate = evaluate_select_and_scatter,
     QO_HLO_DETAILS(.check = check_select_and_scatter)},
    {0},
};
