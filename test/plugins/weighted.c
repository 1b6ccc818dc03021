// An op with weights that the quantizer knows only by its row. Its weights come first, and so do
// the channels of its result: y[o, n] = sum over i of w[o, i] * x[n, i]
#include "quant-opt/description.h"
#include "quant-opt/driver.h"
#include "quant-opt/eval.h"

static bool evaluate_project(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_matmul(e->ws, qo_input(e, 0), qo_input(e, 1), false, true, QO_F32));
}

static bool project_axes(MlirOperation op QO_UNUSED, qo_weight_axes *out_axes) {
  *out_axes = (qo_weight_axes){
      .result_rank = 2, .in_input = QO_DIMS(QO_NO_AXIS, 1), .in_result = QO_DIMS(0, QO_NO_AXIS)};
  return true;
}

static const qo_op_def ops[] = {
    {.name = "toy.project",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"w", &qo_float_tensor}, {"x", &qo_float_tensor}),
     .results = QO_RESULTS({"y", &qo_float_tensor}),
     .evaluate = evaluate_project,
     .description =
         QO_DESCRIBE(QO_ROLE_WEIGHTED, .weights = 0, .input = 1, .weight_axes = project_axes)},
    {0},
};

static const qo_dialect_def dialect = {.name = "toy", .op_tables = QO_OP_TABLES(ops)};

void qo_plugin_register(void) { qo_register_dialect(&dialect); }
