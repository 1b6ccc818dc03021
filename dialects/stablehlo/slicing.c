// Ops that cut a tensor, or extend it.
#include "dialects/common/hooks.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "quant-opt/description.h"

static const char *const slice_lists[] = {"start_indices", "limit_indices", "strides", NULL};
static const char *const pad_lists[] = {"edge_padding_low", "edge_padding_high", "interior_padding",
                                        NULL};

//===--- Constraints --------------------------------------------------------------------------===//

static MlirType element_of(MlirOperation op) { return qo_element_type(qo_operand_type(op, 0)); }

static bool infer_concatenate(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t count = qo_operand_count(op), axis = qo_attr_int(op, "dimension");
  if (!count) return qo_hlo_violates(error, 3, "needs at least one input");
  if (!qo_hlo_check_axis_attr(op, "dimension", 4, error) ||
      !qo_hlo_check_same_elements(op, 0, count, 1, error))
    return false;
  qo_dims shape = qo_hlo_operand_shape(op, 0), bounds = qo_hlo_bounds_of(qo_operand_type(op, 0));
  bounds.at[axis] = qo_hlo_most(qo_operand_type(op, 0), axis);
  for (int64_t i = 1; i < count; ++i) {
    MlirType input = qo_operand_type(op, i);
    qo_dims next = qo_shape(input);
    next.at[axis] = QO_DYNAMIC;
    if (!qo_dims_compatible(shape, next))
      return qo_hlo_violates(error, 2, "cannot join %s to %s along axis %" PRId64,
                             QO_HLO_TEXT(qo_shape(input)), QO_HLO_TEXT(shape), axis);
    for (int64_t other = 0; other < shape.count; ++other)
      if (shape.at[other] == QO_DYNAMIC) shape.at[other] = next.at[other];
    shape.at[axis] = qo_dims_sum(QO_DIMS(shape.at[axis], qo_dim(input, axis)));
    bounds.at[axis] = qo_dims_sum(QO_DIMS(bounds.at[axis], qo_hlo_most(input, axis)));
  }
  types[0] = qo_hlo_bounded_type(shape, bounds, element_of(op));
  return true;
}

// Each of the attributes `names` has an entry for each axis of the first operand.
static bool check_lists(MlirOperation op, const char *const *names, int rule, qo_error *error) {
  for (; *names; ++names)
    if (!qo_hlo_check_count(*names, qo_attr_dims(op, *names), qo_rank(qo_operand_type(op, 0)), rule,
                            error))
      return false;
  return true;
}

// The same for the last three operands.
static bool check_list_operands(MlirOperation op, int rule, qo_error *error) {
  int64_t first = qo_operand_count(op) - 3, rank = qo_rank(qo_operand_type(op, 0));
  for (int64_t i = first; i < first + 3; ++i)
    if (qo_dim(qo_operand_type(op, i), 0) != rank)
      return qo_hlo_violates(error, rule,
                             "operand %" PRId64 " must have the shape [%" PRId64 "], not %s", i,
                             rank, QO_HLO_TEXT(qo_hlo_operand_shape(op, i)));
  return qo_hlo_check_same_elements(op, first, 3, 0, error);
}

static bool check_fits_operand(MlirOperation op, const char *name, qo_dims sizes, int rule,
                               qo_error *error) {
  MlirType operand = qo_operand_type(op, 0);
  for (int64_t axis = 0; axis < sizes.count; ++axis)
    if (qo_hlo_most(operand, axis) != QO_DYNAMIC && sizes.at[axis] > qo_hlo_most(operand, axis))
      return qo_hlo_violates(error, rule, "%s %s reaches beyond %s", name, QO_HLO_TEXT(sizes),
                             qo_type_text(operand));
  return true;
}

static bool infer_sliced(MlirOperation op, qo_dims starts, qo_dims limits, qo_dims strides,
                         MlirType *out_type, qo_error *error) {
  qo_dims shape = QO_NO_DIMS;
  if (!qo_hlo_check_at_least("start_indices", starts, 0, 3, error) ||
      !check_fits_operand(op, "limit_indices", limits, 3, error) ||
      !qo_hlo_check_at_least("strides", strides, 1, 4, error))
    return false;
  for (int64_t axis = 0; axis < starts.count; ++axis) {
    if (limits.at[axis] < starts.at[axis])
      return qo_hlo_violates(error, 3, "start_indices %s lie behind limit_indices %s",
                             QO_HLO_TEXT(starts), QO_HLO_TEXT(limits));
    int64_t length = limits.at[axis] - starts.at[axis];
    qo_dims_push(&shape, length ? (length - 1) / strides.at[axis] + 1 : 0);
  }
  *out_type = qo_tensor_type(shape, element_of(op));
  return true;
}

static bool infer_slice(MlirOperation op, MlirType *types, qo_error *error) {
  return check_lists(op, slice_lists, 2, error) &&
         infer_sliced(op, qo_attr_dims(op, "start_indices"), qo_attr_dims(op, "limit_indices"),
                      qo_attr_dims(op, "strides"), types, error);
}

// The operands from `first` on are a start index for each axis.
static bool check_start_indices(MlirOperation op, int64_t first, int rule, qo_error *error) {
  int64_t count = qo_operand_count(op) - first, rank = qo_rank(qo_operand_type(op, 0));
  if (count != rank)
    return qo_hlo_violates(error, rule, "has %" PRId64 " start indices for %" PRId64 " axes", count,
                           rank);
  return qo_hlo_check_same_elements(op, first, count, rule + 1, error);
}

static bool infer_dynamic_slice(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims sizes = qo_attr_dims(op, "slice_sizes");
  if (!check_start_indices(op, 1, 2, error) ||
      !check_lists(op, QO_NAMES("slice_sizes"), 2, error) ||
      !qo_hlo_check_at_least("slice_sizes", sizes, 0, 4, error) ||
      !check_fits_operand(op, "slice_sizes", sizes, 4, error))
    return false;
  types[0] = qo_tensor_type(sizes, element_of(op));
  return true;
}

static bool infer_update_slice(MlirOperation op, MlirType *types, qo_error *error) {
  const char *name = "the update's shape";
  qo_dims update = qo_hlo_operand_shape(op, 1);
  types[0] = qo_operand_type(op, 0);
  return qo_hlo_check_same_elements(op, 0, 2, 2, error) &&
         qo_hlo_check_count(name, update, qo_rank(types[0]), 3, error) &&
         check_start_indices(op, 2, 4, error) && check_fits_operand(op, name, update, 6, error);
}

static bool infer_same_rank(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape = qo_dims_filled(qo_rank(qo_operand_type(op, 0)), QO_DYNAMIC);
  types[0] = qo_tensor_type(shape, element_of(op));
  return check_list_operands(op, 2, error);
}

// Cites the constraints of slice.
static bool infer_real_dynamic_slice(MlirOperation op, MlirType *types, qo_error *error) {
  if (!infer_same_rank(op, types, error)) return false;
  qo_dims starts, limits, strides;
  bool has_starts = qo_const_dims(qo_operand(op, 1), &starts);
  bool has_limits = qo_const_dims(qo_operand(op, 2), &limits);
  bool has_strides = qo_const_dims(qo_operand(op, 3), &strides);
  // What is not known stands in with the values that ask least of the rest.
  if (!has_starts) starts = qo_dims_filled(qo_rank(types[0]), 0);
  if (!has_limits) limits = starts;
  if (!has_strides) strides = qo_dims_filled(starts.count, 1);
  MlirType sliced;
  if (!infer_sliced(op, starts, limits, strides, &sliced, error)) return false;
  if (has_starts && has_limits && has_strides) types[0] = sliced;
  return true;
}

static bool infer_padded(MlirOperation op, qo_dims low, qo_dims high, qo_dims interior,
                         MlirType *out_type, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0);
  qo_dims shape = qo_shape(operand), bounds = qo_hlo_bounds_of(operand);
  if (!qo_hlo_check_at_least("interior_padding", interior, 0, 3, error)) return false;
  for (int64_t i = 0; i < shape.count; ++i) {
    int64_t *size = shape.at[i] == QO_DYNAMIC ? &bounds.at[i] : &shape.at[i];
    if (!qo_hlo_padded_size(*size, interior.at[i], low.at[i], high.at[i], size, error))
      return false;
    if (*size < 0 && *size != QO_DYNAMIC)
      return qo_hlo_violates(error, 4, "the padding cuts more from axis %" PRId64 " than there is",
                             i);
  }
  *out_type = qo_hlo_bounded_type(shape, bounds, element_of(op));
  return true;
}

static bool infer_pad(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_hlo_check_same_elements(op, 0, 2, 1, error) && check_lists(op, pad_lists, 2, error) &&
         infer_padded(op, qo_attr_dims(op, "edge_padding_low"),
                      qo_attr_dims(op, "edge_padding_high"), qo_attr_dims(op, "interior_padding"),
                      types, error);
}

static bool infer_dynamic_pad(MlirOperation op, MlirType *types, qo_error *error) {
  if (!qo_hlo_check_same_elements(op, 0, 2, 1, error) || !infer_same_rank(op, types, error))
    return false;
  qo_dims low, high, interior;
  if (!qo_const_dims(qo_operand(op, 4), &interior)) return true;
  if (qo_const_dims(qo_operand(op, 2), &low) && qo_const_dims(qo_operand(op, 3), &high))
    return infer_padded(op, low, high, interior, types, error);
  return qo_hlo_check_at_least("interior_padding", interior, 0, 3, error);
}

static bool infer_set_size(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0);
  if (qo_rank(qo_operand_type(op, 1)) != 0) return qo_fail(error, "the size must be a scalar");
  if (!qo_hlo_check_axis_attr(op, "dimension", 0, error)) return false;
  int64_t axis = qo_attr_int(op, "dimension"), size;
  qo_dims shape = qo_shape(operand), bounds = qo_hlo_bounds_of(operand);
  bounds.at[axis] = qo_hlo_most(operand, axis);
  bool is_known = qo_const_int(qo_operand(op, 1), &size);
  if (is_known && (size < 0 || (bounds.at[axis] != QO_DYNAMIC && size > bounds.at[axis])))
    return qo_fail(error, "axis %" PRId64 " of %s cannot have the size %" PRId64, axis,
                   qo_type_text(operand), size);
  bool is_full = is_known && size == bounds.at[axis];
  shape.at[axis] = is_full ? size : QO_DYNAMIC;
  types[0] = qo_hlo_bounded_type(shape, bounds, element_of(op));
  return true;
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool evaluate_concatenate(qo_eval *e, MlirOperation op) {
  return qo_return(e,
                   qo_concat(e->ws, e->inputs.count, e->inputs.at, qo_attr_int(op, "dimension")));
}

// Three lists: the attributes `names`, or in the op's dynamic form its last operands.
static bool read_lists(qo_eval *e, MlirOperation op, const char *const *names, qo_dims *out_lists) {
  for (int64_t i = 0; i < 3; ++i) {
    if (e->inputs.count <= 3)
      out_lists[i] = qo_attr_dims(op, names[i]);
    else if (!qo_input_dims(e, e->inputs.count - 3 + i, &out_lists[i]))
      return false;
  }
  return true;
}

static bool evaluate_slice(qo_eval *e, MlirOperation op) {
  qo_dims lists[3];
  if (!read_lists(e, op, slice_lists, lists) ||
      !qo_hlo_check_at_least("strides", lists[2], 1, 0, e->error))
    return false;
  return qo_return(e, qo_slice(e->ws, qo_input(e, 0), lists[0], lists[1], lists[2]));
}

static bool evaluate_pad(qo_eval *e, MlirOperation op) {
  qo_dims lists[3];
  return read_lists(e, op, pad_lists, lists) &&
         qo_return(e, qo_pad(e->ws, qo_input(e, 0), qo_input(e, 1), lists[0], lists[1], lists[2]));
}

static bool evaluate_dynamic_slice(qo_eval *e, MlirOperation op) {
  qo_dims starts;
  return qo_join_input_dims(e, 1, &starts) &&
         qo_return(
             e, qo_dynamic_slice(e->ws, qo_input(e, 0), starts, qo_attr_dims(op, "slice_sizes")));
}

static bool evaluate_update_slice(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims starts;
  return qo_join_input_dims(e, 2, &starts) &&
         qo_return(e, qo_update_slice(e->ws, qo_input(e, 0), qo_input(e, 1), starts));
}

// What an axis gains on its way to its bound is undefined, and here zero.
static bool evaluate_set_size(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  int64_t axis = qo_attr_int(op, "dimension"), size = qo_tensor_int(qo_input(e, 1), 0);
  int64_t most = QO_MAX(x->shape.at[axis], qo_hlo_most(qo_operand_type(op, 0), axis));
  if (size < 0 || size > most)
    return qo_eval_error(e, "the size must be from 0 to %" PRId64 ", not %" PRId64, most, size);
  qo_dims low = qo_dims_filled(x->shape.count, 0), high = low;
  high.at[axis] = size - x->shape.at[axis];
  return qo_return(e, qo_pad(e->ws, x, qo_scalar_like(e->ws, x, 0), low, high, QO_NO_DIMS));
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define SYNTAX(template) QO_HLO_SYNTAX(template, .check = qo_hlo_check_elements_kept)

const qo_op_def qo_hlo_slicing_ops[] = {
    {"stablehlo.concatenate", QO_HLO_MOVES, QO_OPERANDS({"inputs", &qo_hlo_tensor, QO_VARIADIC}),
     QO_HLO_RESULT(qo_hlo_tensor), QO_INHERENT({"dimension", &qo_hlo_axis_kind}),
     .infer = infer_concatenate, .evaluate = evaluate_concatenate,
     SYNTAX(" $operands, dim = $int(dimension)$attrs : $signature"),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {"stablehlo.dynamic_pad", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"padding_value", &qo_hlo_scalar},
                 {"edge_padding_low", &qo_hlo_shape_vector},
                 {"edge_padding_high", &qo_hlo_shape_vector},
                 {"interior_padding", &qo_hlo_shape_vector}),
     QO_HLO_RESULT(qo_hlo_tensor), .infer = infer_dynamic_pad, .evaluate = evaluate_pad,
     SYNTAX(QO_HLO_ALL_TYPES)},
    {"stablehlo.dynamic_slice", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"start_indices", &qo_hlo_index_scalar, QO_VARIADIC}),
     QO_HLO_RESULT(qo_hlo_tensor), QO_INHERENT({"slice_sizes", &qo_dims_kind}),
     .infer = infer_dynamic_slice, .evaluate = evaluate_dynamic_slice,
     SYNTAX(" $operands, sizes = $dims(slice_sizes)$attrs : $signature"),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {"stablehlo.dynamic_update_slice", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"update", &qo_hlo_tensor},
                 {"start_indices", &qo_hlo_index_scalar, QO_VARIADIC}),
     QO_HLO_RESULT(qo_hlo_tensor), .infer = infer_update_slice, .evaluate = evaluate_update_slice,
     SYNTAX(QO_HLO_ALL_TYPES)},
    {"stablehlo.pad", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"padding_value", &qo_hlo_scalar}),
     QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"edge_padding_low", &qo_dims_kind}, {"edge_padding_high", &qo_dims_kind},
                 {"interior_padding", &qo_dims_kind}),
     .infer = infer_pad, .evaluate = evaluate_pad,
     SYNTAX(" $operands, low = $dims(edge_padding_low), high = $dims(edge_padding_high), "
            "interior = $dims(interior_padding)$attrs : $signature"),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {"stablehlo.real_dynamic_slice", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"start_indices", &qo_hlo_index_vector},
                 {"limit_indices", &qo_hlo_index_vector}, {"strides", &qo_hlo_index_vector}),
     QO_HLO_RESULT(qo_hlo_tensor), .infer = infer_real_dynamic_slice, .evaluate = evaluate_slice,
     SYNTAX(QO_HLO_ALL_TYPES)},
    {"stablehlo.set_dimension_size", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_tensor}, {"size", &qo_hlo_i32s}), QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"dimension", &qo_hlo_axis_kind}), .infer = infer_set_size,
     .evaluate = evaluate_set_size, SYNTAX(" $operands, dim = $int(dimension)$attrs : $signature")},
    {"stablehlo.slice", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor),
     QO_INHERENT({"start_indices", &qo_dims_kind}, {"limit_indices", &qo_dims_kind},
                 {"strides", &qo_dims_kind}),
     .infer = infer_slice, .evaluate = evaluate_slice,
     SYNTAX(" $operands $ranges$attrs : $signature"), .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {0},
};
