// Ops that make a tensor from attributes or from a few numbers.
#include "dialects/tf/rows.h"

#include <inttypes.h>
#include <math.h>

static bool infer_const(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  types[0] = mlirAttributeGetType(qo_attr(op, "value"));
  return true;
}

// Strings cannot be computed with, but must not keep a model with an assertion from running.
static bool is_assertion_message(MlirValue value) {
  if (!qo_tf_is_string(qo_type(value))) return false;
  QO_FOR_EACH_USER(user, value)
    if (!qo_is(user, "tf.Assert")) return false;
  return true;
}

static bool prepare_const(qo_eval *e, MlirOperation op) {
  return is_assertion_message(qo_result(op, 0)) || qo_tf_attr_tensor(e->ws, qo_attr(op, "value"));
}

static bool evaluate_const(qo_eval *e, MlirOperation op) {
  return is_assertion_message(qo_result(op, 0)) ||
         qo_return(e, qo_tf_attr_tensor(e->ws, qo_attr(op, "value")));
}

static bool verify_fill(MlirOperation op) {
  return qo_tf_verify_rank(op, 0, 1, 1) && qo_tf_verify_rank(op, 1, 0, 0);
}

static bool infer_fill(MlirOperation op, MlirType *types, qo_error *error) {
  qo_tf_set_elements(types, op, 1);
  return qo_tf_infer_from_shape_operand(op, types, error);
}

static bool evaluate_fill(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims shape;
  return qo_input_dims(e, 0, &shape) && qo_return(e, qo_broadcast_to(e->ws, qo_input(e, 1), shape));
}

// The result's type if that is static, or else with the shape that a constant operand lists.
static bool static_result_type(MlirOperation op, MlirType *out_type) {
  qo_dims shape;
  qo_error error;
  *out_type = qo_result_type(op, 0);
  if (!qo_is_float(*out_type) && !qo_is_integer(*out_type)) return false;
  if (qo_has_static_shape(*out_type)) return true;
  return qo_const_dims(qo_operand(op, 0), &shape) && qo_dims_product(shape) != QO_DYNAMIC &&
         qo_tf_set_shape(out_type, shape, &error) &&
         qo_shapes_compatible(*out_type, qo_result_type(op, 0));
}

// A splat takes no room, so it is folded at any size.
static bool fold_fill(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                      qo_folded *out_results) {
  MlirAttribute value = qo_constant(qo_operand(op, 1));
  MlirType type;
  if (qo_list_size(value) != 1 || !static_result_type(op, &type) ||
      !QO_SAME(qo_element_type(type), qo_element_type(qo_operand_type(op, 1))))
    return false;
  out_results[0].constant =
      mlirDenseElementsAttrSplatGet(type, mlirDenseElementsAttrGetSplatValue(value));
  return true;
}

static bool evaluate_empty(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims shape;
  return qo_input_dims(e, 0, &shape) &&
         qo_return(e, qo_fill(e->ws, qo_output_dtype(e, 0), shape, 0));
}

static bool fold_empty(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results) {
  MlirType type;
  if (QO_IS_NULL(constants[0]) || !static_result_type(op, &type)) return false;
  out_results[0].constant = qo_splat_attr(type, 0);
  return true;
}

// `bounds` is start, limit and delta.
static bool float_range_size(const double bounds[3], bool is_f32, int64_t *out_size,
                             qo_error *error) {
  double distance = bounds[1] - bounds[0];
  double steps = ceil(is_f32 ? (float)distance / (float)bounds[2] : distance / bounds[2]);
  if (!(distance * bounds[2] >= 0 && steps >= 0 && steps <= INT32_MAX))
    return qo_fail(error, "cannot count from %g to %g in steps of %g", bounds[0], bounds[1],
                   bounds[2]);
  *out_size = (int64_t)steps;
  return true;
}

// The same for integers, not all of which a double can tell apart.
static bool integer_range_size(const int64_t bounds[3], int64_t *out_size, qo_error *error) {
  int64_t start = bounds[0], limit = bounds[1], delta = bounds[2];
  uint64_t distance = (uint64_t)QO_MAX(start, limit) - (uint64_t)QO_MIN(start, limit);
  uint64_t step = delta < 0 ? -(uint64_t)delta : (uint64_t)delta;
  bool arrives = delta > 0 ? start <= limit : delta < 0 && start >= limit;
  uint64_t steps = arrives && distance ? (distance - 1) / step + 1 : 0;
  if (!arrives || steps > INT32_MAX)
    return qo_fail(error, "cannot count from %" PRId64 " to %" PRId64 " in steps of %" PRId64,
                   start, limit, delta);
  *out_size = (int64_t)steps;
  return true;
}

static bool infer_range(MlirOperation op, MlirType *types, qo_error *error) {
  double reals[3];
  int64_t integers[3], size = QO_DYNAMIC;
  bool is_float = qo_is_float(types[0]), is_known = true;
  for (int64_t i = 0; is_known && i < 3; ++i)
    is_known = is_float ? qo_const_splat(qo_operand(op, i), &reals[i])
                        : qo_tf_known_int(qo_operand(op, i), &integers[i]);
  if (is_known && !(is_float ? float_range_size(reals, qo_is_f32(types[0]), &size, error)
                             : integer_range_size(integers, &size, error)))
    return false;
  return qo_tf_set_shape(types, QO_DIMS(size), error);
}

static bool evaluate_range(qo_eval *e, MlirOperation op QO_UNUSED) {
  double reals[3];
  int64_t integers[3], size = 0;
  for (int64_t i = 0; i < 3; ++i) {
    if (qo_input(e, i)->count != 1)
      return qo_eval_error(e, "start, limit and delta must be scalars");
    reals[i] = qo_tensor_double(qo_input(e, i), 0);
    integers[i] = qo_tensor_int(qo_input(e, i), 0);
  }
  qo_tensor *start = qo_input(e, 0);
  if (!(qo_dtype_is_float(start->dtype)
            ? float_range_size(reals, start->dtype == QO_F32, &size, e->error)
            : integer_range_size(integers, &size, e->error)))
    return false;
  qo_tensor *steps = qo_iota(e->ws, start->dtype, QO_DIMS(size), 0);
  return qo_return(e, qo_add(e->ws, qo_multiply(e->ws, steps, qo_input(e, 2)), start));
}

// The shape of the indices with a new axis of size `depth`, at *out_axis.
static bool one_hot_shape(MlirOperation op, qo_dims *shape, int64_t depth, int64_t *out_axis,
                          qo_error *error) {
  *out_axis = qo_attr_int(op, "axis");
  if (!qo_tf_resolve_axis(out_axis, shape->count + 1, error)) return false;
  *shape = qo_dims_insert(*shape, *out_axis, depth);
  return true;
}

static bool infer_one_hot(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  int64_t depth, axis;
  qo_tf_set_elements(types, op, 2);
  if (!qo_tf_known_int(qo_operand(op, 1), &depth)) depth = QO_DYNAMIC;
  return !qo_tf_operand_shape(op, 0, &shape) ||
         (one_hot_shape(op, &shape, depth, &axis, error) && qo_tf_set_shape(types, shape, error));
}

static bool evaluate_one_hot(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_dims shape = qo_input(e, 0)->shape;
  int64_t depth, axis;
  if (!qo_input_int(e, 1, &depth) || !one_hot_shape(op, &shape, 1, &axis, e->error)) return false;
  qo_tensor *indices = qo_reshape(ws, qo_convert(ws, qo_input(e, 0), QO_I64), shape);
  qo_tensor *classes = qo_along_axis(ws, qo_iota(ws, QO_I64, QO_DIMS(depth), 0), axis, shape.count);
  return qo_return(
      e, qo_select(ws, qo_compare(ws, QO_EQ, indices, classes), qo_input(e, 2), qo_input(e, 3)));
}

static bool infer_lin_space(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t count;
  return qo_tf_set_shape(
      types, QO_DIMS(qo_tf_known_int(qo_operand(op, 2), &count) ? count : QO_DYNAMIC), error);
}

// The last element is `stop` itself, unless it is the first.
static bool evaluate_lin_space(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *start = qo_input(e, 0), *stop = qo_input(e, 1);
  int64_t count;
  if (!qo_input_int(e, 2, &count)) return false;
  if (count < 1) return qo_eval_error(e, "needs a count of at least 1");
  qo_tensor *i = qo_iota(ws, start->dtype, QO_DIMS(count), 0),
            *steps = qo_scalar_like(ws, start, (double)QO_MAX(count - 1, 1));
  qo_tensor *step = qo_divide(ws, qo_subtract(ws, stop, start), steps);
  return qo_return(e, qo_select(ws, qo_compare(ws, QO_EQ, i, steps), stop,
                                qo_add(ws, start, qo_multiply(ws, i, step))));
}

const qo_op_def qo_tf_constant_ops[] = {
    {.name = "tf.Const",
     .traits = QO_PURE | QO_NAMED_RESULTS | QO_CONSTANT,
     .results = QO_RESULTS({"cst", &qo_any_tensor}),
     .attrs = QO_INHERENT({"value", &qo_elements_kind}),
     .prepare = prepare_const,
     .infer = infer_const,
     .evaluate = evaluate_const},
    {.name = "tf.Fill",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"dims", &qo_tf_integers}, {"value", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .verify = verify_fill,
     .infer = infer_fill,
     .evaluate = evaluate_fill,
     .fold = fold_fill},
    {.name = "tf.Empty",
     .operands = QO_OPERANDS({"shape", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"init", &qo_bool_kind, QO_OPTIONAL, "false"}),
     .infer = qo_tf_infer_from_shape_operand,
     .evaluate = evaluate_empty,
     .fold = fold_empty},
    {.name = "tf.Range",
     .traits = QO_PURE | QO_TF_SAME_ELEMENTS,
     .operands = QO_OPERANDS({"start", &qo_tf_numbers}, {"limit", &qo_tf_numbers},
                             {"delta", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .infer = infer_range,
     .evaluate = evaluate_range,
     .fold = qo_fold_by_evaluating},
    {.name = "tf.LinSpace",
     .traits = QO_PURE,
     .operands =
         QO_OPERANDS({"start", &qo_tf_floats}, {"stop", &qo_tf_floats}, {"num", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .infer = infer_lin_space,
     .evaluate = evaluate_lin_space},
    {.name = "tf.OneHot",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"indices", &qo_tf_integers}, {"depth", &qo_tf_integers},
                             {"on_value", &qo_any_tensor}, {"off_value", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"axis", &qo_i64_kind, QO_OPTIONAL, "-1"}),
     .infer = infer_one_hot,
     .evaluate = evaluate_one_hot},
    {.name = "tf.Placeholder",
     .traits = QO_PURE | QO_TF_NO_FOLDING,
     .results = QO_RESULTS({"output", &qo_any_tensor})},
    {0},
};
