// A plugin with one op and one pass. One of the pass's two rewrites is wrong on purpose, for
// --verify-numerics to find; docs/writing-a-pass.md goes through it.
//
//   cc -shared -fPIC plugin.c $(pkg-config --cflags quant-opt) -o plugin.so
#include "quant-opt/driver.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

//===--- The dialect -------------------------------------------------------------------------===//

// max(x * scale, 0)
static bool evaluate_scaled_relu(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  qo_tensor *scaled = qo_multiply(e->ws, x, qo_scalar_like(e->ws, x, qo_attr_float(op, "scale")));
  return qo_return(e, qo_maximum(e->ws, scaled, qo_scalar_like(e->ws, x, 0)));
}

static const qo_op_def ops[] = {
    {.name = "example.scaled_relu",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"x", &qo_float_tensor}),
     .results = QO_RESULTS({"y", &qo_float_tensor}),
     .attrs = QO_INHERENT({"scale", &qo_float_kind}),
     .evaluate = evaluate_scaled_relu},
    {0},
};

static const qo_dialect_def dialect = {.name = "example", .op_tables = QO_OP_TABLES(ops)};

//===--- The pass ----------------------------------------------------------------------------===//

// Replaces `root`, which is `mul` or its user, with scaled_relu(x).
static bool fuse(qo_builder *b, MlirOperation root, MlirOperation mul, MlirValue x) {
  double scale;
  if (!qo_const_splat(qo_operand(mul, 1), &scale))
    return qo_decline(b, "the factor is not one constant number");
  if (!qo_is_f32(qo_type(x)) || !QO_SAME(qo_type(x), qo_result_type(root, 0)))
    return qo_decline(b, "the operand is no f32 tensor of the result's shape");

  qo_replace(b, root,
             qo_build(b, "example.scaled_relu", qo_type(x), QO_VALUES(x),
                      QO_ATTRS({"scale", qo_f32_attr(b->context, scale)})));
  return true;
}

// relu(x * c) -> scaled_relu(x, c)
static bool fuse_mul_before_relu(qo_builder *b, MlirOperation relu) {
  MlirOperation mul = qo_match(qo_operand(relu, 0), "tf.Mul");
  return !QO_IS_NULL(mul) && fuse(b, relu, mul, qo_operand(mul, 0));
}

// relu(x) * c -> scaled_relu(x, c)
// This is the wrong one: it holds only for c >= 0, and does not ask.
static bool fuse_mul_after_relu(qo_builder *b, MlirOperation mul) {
  MlirOperation relu = qo_match(qo_operand(mul, 0), "tf.Relu");
  return !QO_IS_NULL(relu) && fuse(b, mul, mul, qo_operand(relu, 0));
}

static const qo_pass_def pass = {
    .name = "example-fuse-relu",
    .summary = "Fuse a ReLU with a multiplication by a constant",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(fuse_mul_before_relu, "tf.Relu"),
                                            QO_PATTERN(fuse_mul_after_relu, "tf.Mul"))),
};

void qo_plugin_register(void) {
  qo_register_dialect(&dialect);
  qo_register_pass(&pass);
}
