// The gradients of reductions and batch norms.
#include "passes/gradient/rules.h"

#include "dialects/stablehlo/scalar_regions.h"

typedef struct {
  qo_builder *b;
  MlirValue x, init, y, dy;
  qo_dims axes;
} reduction;

static MlirValue spread(const reduction *r, MlirValue reduced) {
  return qo_emit_spread(r->b, reduced, qo_dims_complement(r->axes, qo_value_rank(r->x)), r->x);
}

// These two give the gradient at the input, and that at the initial value for each result.

// Equal extremes share the gradient.
static MlirValue extreme_gradient(const reduction *r, MlirValue *out_at_init) {
  qo_builder *b = r->b;
  MlirValue wide = qo_emit_widened(b, r->dy), extremes = spread(r, r->y);
  MlirValue wins = QO_FORMULA(b, "convert(x == y, g)", {"g", wide}, {"x", r->x}, {"y", extremes});
  MlirValue count = qo_emit_reduce(b, "add", wins, r->axes);
  *out_at_init = QO_FORMULA(b, "count == 0 ? g : 0", {"g", wide}, {"count", count});
  MlirValue share = QO_FORMULA(b, "g / maximum(count, 1)", {"g", wide}, {"count", count});
  return qo_emit_binary(b, "multiply", wins, spread(r, share));
}

// The product of the others, without dividing by a zero.
static MlirValue product_gradient(const reduction *r, MlirValue *out_at_init) {
  qo_builder *b = r->b;
  MlirValue factors = QO_FORMULA(b, "x == 0 ? 1 : x", {"x", r->x});
  MlirValue own = QO_FORMULA(b, "x == 0 ? 1 : 0", {"x", r->x});
  MlirValue zeros = qo_emit_reduce(b, "add", own, r->axes),
            product = qo_emit_reduce(b, "multiply", factors, r->axes);
  *out_at_init = QO_FORMULA(b, "zeros == 0 ? g * product : 0", {"g", r->dy}, {"product", product},
                            {"zeros", zeros});
  MlirValue scaled = spread(r, QO_FORMULA(b, "g * product * init", {"g", r->dy},
                                          {"product", product}, {"init", r->init}));
  return QO_FORMULA(b, "zeros == own ? scaled / factors : 0", {"scaled", scaled},
                    {"factors", factors}, {"own", own}, {"zeros", spread(r, zeros)});
}

static bool differentiate_reduce(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  qo_binary_op kernel;
  if (qo_result_count(op) != 1 || !qo_hlo_body_kernel(qo_block(op, 0), &kernel) ||
      kernel == QO_REPLACE)
    return qo_refuse_gradient(g, "its body is not one add, multiply, maximum or minimum");
  MlirType type = qo_result_type(op, 0);
  reduction r = {.b = b, .y = qo_result(op, 0), .axes = qo_attr_dims(op, "dimensions")};
  r.x = qo_emit_convert(b, qo_operand(op, 0), type);
  r.init = qo_emit_convert(b, qo_operand(op, 1), type);
  r.dy = qo_result_gradient(g, 0);
  MlirValue at_init = r.dy;
  MlirValue dx = kernel == QO_ADD
                     ? spread(&r, r.dy)
                     : (kernel == QO_MULTIPLY ? product_gradient : extreme_gradient)(&r, &at_init);
  return qo_add_gradient(g, 0, dx) &&
         qo_add_gradient(g, 1, qo_emit_unbroadcast(b, at_init, QO_NO_DIMS, r.init));
}

//===--- Batch norms --------------------------------------------------------------------------===//

// y = (x - mean) * scale * rsqrt(variance + epsilon) + offset. In training, the mean and the
// variance are results, and pass their gradients on to x.
static bool differentiate_batch_norm(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  bool is_training = qo_result_count(op) > 1;
  reduction r = {.b = b, .x = qo_operand(op, 0), .dy = qo_result_gradient(g, 0)};
  r.axes = qo_dims_complement(QO_DIMS(qo_attr_int(op, "feature_index")), qo_value_rank(r.x));
  MlirValue mean = is_training ? qo_result(op, 1) : qo_operand(op, 3);
  MlirValue variance = is_training ? qo_result(op, 2) : qo_operand(op, 4);
  MlirValue inverse = QO_FORMULA(b, "rsqrt(variance + epsilon)", {"variance", variance},
                                 {"epsilon", .number = qo_attr_float(op, "epsilon")});
  MlirValue gain = qo_emit_binary(b, "multiply", qo_operand(op, 1), inverse);
  MlirValue centered = qo_emit_binary(b, "subtract", r.x, spread(&r, mean));

  MlirValue at_offset = qo_emit_reduce(b, "add", r.dy, r.axes);
  MlirValue at_gain =
      qo_emit_reduce(b, "add", qo_emit_binary(b, "multiply", r.dy, centered), r.axes);
  MlirValue at_mean = QO_FORMULA(b, "-g * gain", {"g", at_offset}, {"gain", gain});
  MlirValue at_variance = QO_FORMULA(b, "-0.5 * g * gain * inverse * inverse", {"g", at_gain},
                                     {"gain", gain}, {"inverse", inverse});
  MlirValue dx = qo_emit_binary(b, "multiply", r.dy, spread(&r, gain));
  if (!qo_add_gradient(g, 0, dx) ||
      !qo_add_gradient(g, 1, qo_emit_binary(b, "multiply", at_gain, inverse)) ||
      !qo_add_gradient(g, 2, at_offset))
    return false;
  if (!is_training) return qo_add_gradient(g, 3, at_mean) && qo_add_gradient(g, 4, at_variance);

  at_mean = spread(&r, qo_emit_binary(b, "add", at_mean, qo_result_gradient(g, 1)));
  at_variance = spread(&r, qo_emit_binary(b, "add", at_variance, qo_result_gradient(g, 2)));
  return qo_add_gradient(g, 0,
                         QO_FORMULA(b, "(m + 2 * v * centered) / count", {"m", at_mean},
                                    {"v", at_variance}, {"centered", centered},
                                    {"count", qo_emit_count(b, r.x, r.axes, qo_type(r.x))}));
}

const qo_gradient_rule qo_reduction_gradients[] = {
    {"stablehlo.reduce", differentiate_reduce},
    {"stablehlo.batch_norm_inference", differentiate_batch_norm},
    {"stablehlo.batch_norm_training", differentiate_batch_norm},
    {0},
};
