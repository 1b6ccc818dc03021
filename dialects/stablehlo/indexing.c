// Ops that read or write at the positions that a tensor of indices gives.
#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "dialects/stablehlo/scalar_regions.h"
#include "lib/tensor/shapes.h"
#include "quant-opt/description.h"

//===--- Dimension numbers --------------------------------------------------------------------===//

// Gather and scatter have the same constraints under other numbers. A pair is numbered in a row.
typedef struct {
  int rank, vector_axis, vector_size;
  int window;    // Sorted, and in range.
  int dropped;   // Collapsed and batching axes are distinct.
  int collapsed; // Sorted, and in range.
  int batching;  // Sorted, and in range.
  int paired;    // The five rules on the batching axes of the indices.
  int map;       // Distinct, and in range.
} rules;

static const rules gather_rules = {.rank = 1,
                                   .vector_axis = 2,
                                   .vector_size = 3,
                                   .window = 4,
                                   .dropped = 6,
                                   .collapsed = 7,
                                   .batching = 10,
                                   .paired = 13,
                                   .map = 18};
static const rules scatter_rules = {.rank = 2,
                                    .vector_axis = 22,
                                    .vector_size = 19,
                                    .window = 7,
                                    .dropped = 9,
                                    .collapsed = 10,
                                    .batching = 12,
                                    .paired = 14,
                                    .map = 20};

static bool check_sorted_axes(const char *name, qo_dims axes, int64_t rank, int rule,
                              qo_error *error) {
  for (int64_t i = 1; i < axes.count; ++i)
    if (axes.at[i - 1] >= axes.at[i])
      return qo_hlo_violates(error, rule, "%s %s must be ascending", name, QO_HLO_TEXT(axes));
  return qo_hlo_check_axes(name, axes, rank, rule + 1, error);
}

static bool check_batching(const qo_indexing *numbers, const char *name, qo_dims operand,
                           qo_dims indices, int rule, qo_error *error) {
  qo_dims axes = numbers->indices_batching_axes;
  if (!qo_hlo_check_unique(name, axes, rule, error) ||
      !qo_hlo_check_axes(name, axes, indices.count, rule + 1, error))
    return false;
  if (qo_dims_contains(axes, numbers->index_vector_axis))
    return qo_hlo_violates(error, rule + 2, "%s must not hold index_vector_dim", name);
  if (!qo_hlo_check_count(name, axes, numbers->operand_batching_axes.count, rule + 3, error))
    return false;
  qo_dims ours = qo_dims_pick(operand, numbers->operand_batching_axes);
  qo_dims theirs = qo_dims_pick(indices, axes);
  return qo_dims_compatible(ours, theirs) ||
         qo_hlo_violates(error, rule + 4,
                         "the batch sizes are %s in the operand, but %s in the indices",
                         QO_HLO_TEXT(ours), QO_HLO_TEXT(theirs));
}

static bool check_numbers(MlirAttribute attr, qo_dims operand, qo_dims indices, qo_error *error) {
  if (QO_IS_NULL(attr)) return qo_fail(error, "has no dimension numbers");
  const rules *rule = qo_attr_row(attr) == &qo_hlo_gather_row ? &gather_rules : &scatter_rules;
  const qo_hlo_field *fields = ((const qo_hlo_record *)qo_attr_row(attr)->details)->fields;
  const char *window = fields[0].name, *collapsed = fields[1].name, *batching = fields[2].name;
  const char *paired = fields[3].name, *map = fields[4].name;
  qo_indexing numbers = qo_hlo_as_indexing(attr);

  qo_dims dropped = qo_dims_concat(numbers.collapsed_axes, numbers.operand_batching_axes);
  if (numbers.window_axes.count + dropped.count != operand.count)
    return qo_hlo_violates(error, rule->rank,
                           "%s, %s and %s must have %" PRId64 " entries together", window,
                           collapsed, batching, operand.count);
  int64_t vector_axis = numbers.index_vector_axis;
  if (vector_axis < 0 || vector_axis > indices.count)
    return qo_hlo_violates(error, rule->vector_axis,
                           "index_vector_dim must be from 0 to %" PRId64 ", not %" PRId64,
                           indices.count, vector_axis);
  int64_t vector_size = vector_axis < indices.count ? indices.at[vector_axis] : 1;
  int64_t windowed_rank = qo_indexing_batch(&numbers, indices).count + numbers.window_axes.count;
  return (vector_size == QO_DYNAMIC ||
          qo_hlo_check_count(map, numbers.index_map, vector_size, rule->vector_size, error)) &&
         check_sorted_axes(window, numbers.window_axes, windowed_rank, rule->window, error) &&
         qo_hlo_check_unique("the collapsed and batching axes", dropped, rule->dropped, error) &&
         check_sorted_axes(collapsed, numbers.collapsed_axes, operand.count, rule->collapsed,
                           error) &&
         check_sorted_axes(batching, numbers.operand_batching_axes, operand.count, rule->batching,
                           error) &&
         check_batching(&numbers, paired, operand, indices, rule->paired, error) &&
         qo_hlo_check_unique("the indexed and batching axes",
                             qo_dims_concat(numbers.index_map, numbers.operand_batching_axes),
                             rule->map, error) &&
         qo_hlo_check_axes(map, numbers.index_map, operand.count, rule->map + 1, error);
}

static qo_dims windowed_shape(const qo_indexing *numbers, qo_dims indices, qo_dims window) {
  return qo_indexing_shape(numbers, qo_indexing_batch(numbers, indices), window);
}

//===--- Constraints --------------------------------------------------------------------------===//

static bool check_slice_sizes(const qo_indexing *numbers, qo_dims sizes, qo_dims operand,
                              qo_error *error) {
  for (int64_t axis = 0; axis < sizes.count; ++axis) {
    if (sizes.at[axis] < 0 || (operand.at[axis] != QO_DYNAMIC && sizes.at[axis] > operand.at[axis]))
      return qo_hlo_violates(error, 21, "slice_sizes %s do not fit into %s", QO_HLO_TEXT(sizes),
                             QO_HLO_TEXT(operand));
    bool is_collapsed = qo_dims_contains(numbers->collapsed_axes, axis);
    if (sizes.at[axis] > 1 &&
        (is_collapsed || qo_dims_contains(numbers->operand_batching_axes, axis)))
      return qo_hlo_violates(error, is_collapsed ? 9 : 12,
                             "slice_sizes %s must be at most 1 at axis %" PRId64
                             ", which is dropped",
                             QO_HLO_TEXT(sizes), axis);
  }
  return true;
}

// For dynamic_gather too, whose errors cite the constraints of gather.
static bool infer_gather(MlirOperation op, MlirType *types, qo_error *error) {
  MlirAttribute attr = qo_attr(op, "dimension_numbers");
  qo_dims operand = qo_hlo_operand_shape(op, 0), indices = qo_hlo_operand_shape(op, 1);
  if (!check_numbers(attr, operand, indices, error)) return false;

  qo_indexing numbers = qo_hlo_as_indexing(attr);
  qo_dims sizes = qo_attr_dims(op, "slice_sizes");
  bool is_known = qo_operand_count(op) == 2 || qo_const_dims(qo_operand(op, 2), &sizes);
  if (!is_known) sizes = qo_dims_filled(qo_dim(qo_operand_type(op, 2), 0), QO_DYNAMIC);
  if (!qo_hlo_check_count("slice_sizes", sizes, operand.count, 20, error) ||
      (is_known && !check_slice_sizes(&numbers, sizes, operand, error)))
    return false;
  types[0] = qo_tensor_type(windowed_shape(&numbers, indices, qo_indexing_window(&numbers, sizes)),
                            qo_element_type(qo_operand_type(op, 0)));
  return true;
}

static bool check_updates(const qo_indexing *numbers, qo_dims input, qo_dims indices,
                          qo_dims updates, qo_error *error) {
  qo_dims most = qo_indexing_window(numbers, input);
  bool fits = qo_dims_compatible(
      updates, windowed_shape(numbers, indices, qo_dims_filled(most.count, QO_DYNAMIC)));
  for (int64_t i = 0; fits && i < most.count; ++i)
    fits = most.at[i] == QO_DYNAMIC || updates.at[numbers->window_axes.at[i]] <= most.at[i];
  return fits ||
         qo_hlo_violates(error, 4, "the updates must have the shape %s, or smaller windows, not %s",
                         QO_HLO_TEXT(windowed_shape(numbers, indices, most)), QO_HLO_TEXT(updates));
}

static bool infer_scatter(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t count = qo_operand_count(op) / 2;
  if (!count || qo_result_count(op) != count)
    return qo_hlo_violates(error, 5, "needs one or more inputs, and as many updates and results");
  MlirAttribute attr = qo_attr(op, "scatter_dimension_numbers");
  qo_indexing numbers = qo_hlo_as_indexing(attr);
  qo_dims input = qo_hlo_operand_shape(op, 0), indices = qo_hlo_operand_shape(op, count);
  if (!qo_hlo_check_same_shapes(op, 0, count, 1, error) ||
      !qo_hlo_check_same_shapes(op, count + 1, count, 3, error) ||
      !check_numbers(attr, input, indices, error) ||
      !check_updates(&numbers, input, indices, qo_hlo_operand_shape(op, count + 1), error))
    return false;
  for (int64_t i = 0; i < count; ++i) {
    MlirType type = qo_operand_type(op, i);
    types[i] = qo_with_element_type(type, qo_hlo_accumulator(op, 0, i, type));
  }
  return true;
}

static bool check_scatter(MlirOperation op, qo_error *error) {
  int64_t count = qo_result_count(op);
  qo_hlo_reducer of_inputs = {.count = count, .inits = -1}, of_updates = of_inputs;
  of_updates.inputs = count + 1;
  return qo_hlo_check_reducer(op, of_inputs, 23, error) &&
         qo_hlo_check_reducer(op, of_updates, 6, error);
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool evaluate_gather(qo_eval *e, MlirOperation op) {
  qo_indexing numbers = qo_hlo_indexing_of(op);
  qo_dims sizes = qo_attr_dims(op, "slice_sizes");
  if (e->inputs.count == 3 && !qo_input_dims(e, 2, &sizes)) return false;
  qo_tensor *slices = qo_gather(e->ws, qo_input(e, 0), qo_input(e, 1), &numbers, sizes);
  return qo_return(e, qo_hlo_cast(e, slices, qo_operand_type(op, 0), qo_result_type(op, 0)));
}

static bool evaluate_scatter(qo_eval *e, MlirOperation op) {
  qo_indexing numbers = qo_hlo_indexing_of(op);
  int64_t count = e->output_count;
  qo_tensors inputs = qo_hlo_cast_to_results(e, op, 0, count);
  qo_tensors updates = qo_hlo_cast_to_results(e, op, count + 1, count);
  if (!inputs.count || !updates.count) return false;
  qo_tensor *indices = qo_input(e, count);
  qo_binary_op kernel;
  if (qo_hlo_body_kernel(qo_block(op, 0), &kernel))
    return qo_return(e, qo_scatter(e->ws, kernel, inputs.at[0], indices, updates.at[0], &numbers));
  return qo_scatter_with(e->ws, qo_eval_body(e, mlirOperationGetRegion(op, 0)), count, inputs.at,
                         indices, updates.at, &numbers, e->outputs);
}

static bool evaluate_index_select(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0), *index = qo_input(e, 1);
  int64_t axis = qo_attr_int(op, "dim"), batch_rank = qo_attr_int(op, "batch_dims");
  if (axis < 0) axis += x->shape.count;
  if (batch_rank < 0) batch_rank += index->shape.count;
  return qo_return(e, qo_take(e->ws, x, index, axis, batch_rank));
}

//===--- Rows ---------------------------------------------------------------------------------===//

QO_HLO_DEFINE_ROW_KIND(gather_kind, qo_hlo_gather_row, "a #stablehlo.gather");
QO_HLO_DEFINE_ROW_KIND(scatter_kind, qo_hlo_scatter_row, "a #stablehlo.scatter");

static bool holds_indices(MlirType type) {
  return qo_hlo_bits.holds(type) || (qo_has_rank(type) && mlirTypeIsAIndex(qo_element_type(type)));
}
static const qo_type_kind scatter_indices = {"a ranked tensor of integers", holds_indices};

#define FLAG(name) {name, &qo_bool_kind, QO_OPTIONAL, "false"}

const qo_op_def qo_hlo_indexing_ops[] = {
    {"stablehlo.dynamic_gather", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"start_indices", &qo_hlo_integers},
                 {"slice_sizes", &qo_hlo_shape_vector}),
     QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"dimension_numbers", &gather_kind}, FLAG("indices_are_sorted")),
     .infer = infer_gather, .evaluate = evaluate_gather,
     .description = QO_DESCRIBE(QO_ROLE_LOOKUP, .needs_floats = true)},
    {"stablehlo.gather", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"start_indices", &qo_hlo_integers}),
     QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"dimension_numbers", &gather_kind}, {"slice_sizes", &qo_dims_kind},
                 FLAG("indices_are_sorted")),
     .infer = infer_gather, .evaluate = evaluate_gather,
     QO_HLO_DETAILS(.check = qo_hlo_check_elements_kept),
     .description = QO_DESCRIBE(QO_ROLE_LOOKUP)},
    {"stablehlo.scatter", QO_EFFECTS_OF_BODY,
     QO_OPERANDS({"inputs", &qo_hlo_tensor, QO_VARIADIC}, {"scatter_indices", &scatter_indices},
                 {"updates", &qo_hlo_tensor, QO_VARIADIC}),
     QO_HLO_RESULTS(qo_hlo_tensor),
     QO_INHERENT({"scatter_dimension_numbers", &scatter_kind}, FLAG("indices_are_sorted"),
                 FLAG("unique_indices")),
     QO_HLO_REGIONS(1), .infer = infer_scatter, .evaluate = evaluate_scatter,
     QO_HLO_DETAILS(.check = check_scatter)},
    {"stablehlo.torch_index_select", QO_PURE,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"index", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor), QO_INHERENT({"dim", &qo_i64_kind}, {"batch_dims", &qo_i64_kind}),
     .evaluate = evaluate_index_select,
     .description = QO_DESCRIBE(QO_ROLE_LOOKUP, .needs_floats = true)},
    {0},
};
