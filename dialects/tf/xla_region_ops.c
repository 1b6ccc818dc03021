// Ops that stand for those of XLA's that have a region. A function of two scalars takes its place.
#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/rows.h"
#include "lib/tensor/shapes.h"

// A row's `details` names the attribute that holds the function.
static qo_body body_of(qo_eval *e, MlirOperation op) {
  return qo_eval_body(e, qo_eval_function(e, qo_as_symbol(qo_attr(op, qo_row(op)->details))));
}

static bool evaluate_reduce(qo_eval *e, MlirOperation op) {
  return qo_reduce_with(e->ws, body_of(e, op), 1, &e->inputs.at[0], &e->inputs.at[1],
                        qo_attr_dims(op, "dimensions_to_reduce"), e->outputs);
}

static bool evaluate_reduce_window(qo_eval *e, MlirOperation op) {
  qo_window window;
  qo_dims padding;
  if (!qo_input_dims(e, 2, &window.sizes) || !qo_input_dims(e, 3, &window.strides) ||
      !qo_input_dims(e, 4, &window.input_dilations) ||
      !qo_input_dims(e, 5, &window.window_dilations) || !qo_input_dims(e, 6, &padding))
    return false;
  qo_window_set_padding(&window, padding);
  return qo_reduce_window_with(e->ws, body_of(e, op), 1, &e->inputs.at[0], &e->inputs.at[1],
                               &window, e->outputs);
}

static bool evaluate_scatter(qo_eval *e, MlirOperation op) {
  qo_indexing indexing;
  if (!qo_tf_xla_scatter_indexing(op, &indexing, e->error)) return false;
  return qo_scatter_with(e->ws, body_of(e, op), 1, &e->inputs.at[0], qo_input(e, 1),
                         &e->inputs.at[2], &indexing, e->outputs);
}

const qo_op_def qo_tf_xla_region_ops[] = {
    {QO_TF_XLA_OP("tf.XlaReduce", qo_any_tensor), .details = "reducer",
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"init_value", &qo_any_tensor}),
     .attrs =
         QO_INHERENT({"dimensions_to_reduce", &qo_int_list_kind}, {"reducer", &qo_symbol_kind}),
     .evaluate = evaluate_reduce},
    {QO_TF_XLA_OP("tf.XlaReduceWindow", qo_any_tensor), .details = "computation",
     .operands =
         QO_OPERANDS({"input", &qo_any_tensor}, {"init_value", &qo_any_tensor},
                     {"window_dimensions", &qo_tf_integers}, {"window_strides", &qo_tf_integers},
                     {"base_dilations", &qo_tf_integers}, {"window_dilations", &qo_tf_integers},
                     {"padding", &qo_tf_integers}),
     .attrs = QO_INHERENT({"computation", &qo_symbol_kind}), .evaluate = evaluate_reduce_window},
    {QO_TF_XLA_OP("tf.XlaScatter", qo_any_tensor), .details = "update_computation",
     .operands = QO_OPERANDS({"operand", &qo_any_tensor}, {"scatter_indices", &qo_tf_integers},
                             {"updates", &qo_any_tensor}),
     .attrs =
         QO_INHERENT({"dimension_numbers", &qo_string_kind}, {"indices_are_sorted", &qo_bool_kind},
                     {"update_computation", &qo_symbol_kind}),
     .infer = qo_tf_infer_like_operand, .evaluate = evaluate_scatter},
    {0},
};
