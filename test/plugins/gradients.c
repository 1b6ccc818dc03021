// Gradient rules from a plugin: in a row, by name, and with $SECOND_RULE one too many.
#include "quant-opt/driver.h"
#include "quant-opt/emit.h"
#include "quant-opt/eval.h"
#include "quant-opt/gradient.h"

#include <stdlib.h>

static bool triple_gradient(qo_backward *g, MlirOperation op QO_UNUSED) {
  return qo_add_gradient(g, 0, QO_FORMULA(g->b, "3 * dy", {"dy", qo_result_gradient(g, 0)}));
}

static const qo_op_def ops[] = {
    {.name = "demo.boost",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"x"}),
     .results = QO_RESULTS({"y"}),
     .evaluate = qo_evaluate_identity,
     .gradient = triple_gradient},
    {0},
};
static const qo_dialect_def dialect = {.name = "demo", .op_tables = QO_OP_TABLES(ops)};

void qo_plugin_register(void) {
  qo_register_dialect(&dialect);
  qo_register_gradient("tf.Round", qo_pass_gradient);
  qo_register_gradient("tf.Square", qo_no_gradient);
  if (getenv("SECOND_RULE")) qo_register_gradient(getenv("SECOND_RULE"), qo_no_gradient);
}
