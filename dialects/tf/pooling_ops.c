// Maximum and average pooling.
#include "dialects/tf/layout.h"
#include "dialects/tf/plans.h"
#include "dialects/tf/rows.h"

static bool infer_pool(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims sizes = qo_attr_dims(op, "ksize"), strides = qo_attr_dims(op, "strides");
  if (qo_is(op, "tf.MaxPoolV2") && (!qo_tf_known_ints(qo_operand(op, 1), &sizes) ||
                                    !qo_tf_known_ints(qo_operand(op, 2), &strides)))
    return true;
  qo_tf_geometry geometry;
  return qo_tf_pool_geometry(op, qo_tf_operand_shape_or(op, 0, sizes.count), sizes, strides,
                             &geometry, error) &&
         qo_tf_set_shape(types, geometry.result_shape, error);
}

bool qo_tf_plan_pool(MlirOperation op, qo_dims shape, qo_window *window, qo_error *error) {
  qo_tf_geometry geometry;
  if (!qo_tf_pool_geometry(op, shape, window->sizes, window->strides, &geometry, error))
    return false;
  window->low = window->high = qo_dims_filled(shape.count, 0);
  qo_dims axes = qo_tf_spatial_axes(op, shape.count);
  for (int64_t i = 0; i < axes.count; ++i) {
    window->low.at[axes.at[i]] = geometry.window.low.at[i];
    window->high.at[axes.at[i]] = geometry.window.high.at[i];
  }
  return true;
}

static bool window_of(qo_eval *e, MlirOperation op, qo_window *out_window) {
  *out_window =
      (qo_window){.sizes = qo_attr_dims(op, "ksize"), .strides = qo_attr_dims(op, "strides")};
  if (e->inputs.count == 3 &&
      (!qo_input_dims(e, 1, &out_window->sizes) || !qo_input_dims(e, 2, &out_window->strides)))
    return false;
  return qo_tf_plan_pool(op, qo_input(e, 0)->shape, out_window, e->error);
}

static bool evaluate_average_pool(qo_eval *e, MlirOperation op) {
  qo_window window;
  return window_of(e, op, &window) && qo_return(e, qo_average_pool(e->ws, qo_input(e, 0), &window));
}

static bool evaluate_max_pool(qo_eval *e, MlirOperation op) {
  qo_window window;
  return window_of(e, op, &window) && qo_return(e, qo_max_pool(e->ws, qo_input(e, 0), &window));
}

const qo_inherent_def qo_tf_average_pool_attrs[] = {QO_TF_FORMAT("NHWC", "NCHW"),
                                                    {"ksize", &qo_int_list_kind},
                                                    QO_TF_PADDING("SAME", "VALID"),
                                                    {"strides", &qo_int_list_kind},
                                                    {0}};
const qo_inherent_def qo_tf_pool_3d_attrs[] = {QO_TF_FORMAT("NDHWC", "NCDHW"),
                                               {"ksize", &qo_int_list_kind},
                                               QO_TF_PADDING("SAME", "VALID"),
                                               {"strides", &qo_int_list_kind},
                                               {0}};

#define POOL(op_name, operand, kind, hook)                                                         \
  .name = (op_name), .traits = QO_PURE, .operands = QO_OPERANDS({operand, &(kind)}),               \
  .results = QO_RESULTS({"output", &(kind)}), .infer = infer_pool, .evaluate = (hook)

const qo_op_def qo_tf_pooling_ops[] = {
    {POOL("tf.AvgPool", "value", qo_tf_floats, evaluate_average_pool),
     .attrs = qo_tf_average_pool_attrs,

     .description = QO_DESCRIBE(QO_ROLE_AVERAGE)},
    {POOL("tf.AvgPool3D", "input", qo_tf_floats, evaluate_average_pool),
     .attrs = qo_tf_pool_3d_attrs,

     .description = QO_DESCRIBE(QO_ROLE_AVERAGE, .needs_floats = true)},
    {POOL("tf.MaxPool", "input", qo_tf_numbers, evaluate_max_pool),
     .attrs = QO_INHERENT(QO_TF_FORMAT("NHWC", "NCHW", "NCHW_VECT_C"),
                          {"explicit_paddings", &qo_int_list_kind, QO_OPTIONAL, "[]"},
                          {"ksize", &qo_int_list_kind}, QO_TF_PADDING("SAME", "VALID", "EXPLICIT"),
                          {"strides", &qo_int_list_kind}),

     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM)},
    {POOL("tf.MaxPool3D", "input", qo_tf_floats, evaluate_max_pool), .attrs = qo_tf_pool_3d_attrs,

     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM, .needs_floats = true)},
    {.name = "tf.MaxPoolV2",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_numbers}, {"ksize", &qo_tf_integers},
                             {"strides", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs =
         QO_INHERENT(QO_TF_FORMAT("NHWC", "NCHW", "NCHW_VECT_C"), QO_TF_PADDING("SAME", "VALID")),
     .infer = infer_pool,
     .evaluate = evaluate_max_pool},
    {0},
};
