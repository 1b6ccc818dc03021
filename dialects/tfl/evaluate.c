// Chooses among the hooks of a builtin.
#include "dialects/tfl/levels.h"

#include <math.h>

bool qo_tfl_infer(MlirOperation op, MlirType *types, qo_error *error) {
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  if (builtin->infer) return builtin->infer(op, types, error);
  return !builtin->twin || qo_tfl_infer_by_twin(op, types, error);
}

static const char *activation_of(MlirOperation op) {
  return qo_as_string(qo_attr(op, "fused_activation_function"));
}

void qo_tfl_activation_bounds(MlirOperation op, float *out_low, float *out_high) {
  static const struct {
    const char *name;
    float low, high;
  } bounds[] = {{"RELU", 0, INFINITY}, {"RELU6", 0, 6}, {"RELU_N1_TO_1", -1, 1}};
  const char *name = activation_of(op);
  *out_low = -INFINITY;
  *out_high = INFINITY;
  for (int64_t i = 0; i < QO_COUNT(bounds); ++i) {
    if (!qo_str_eq(name, bounds[i].name)) continue;
    *out_low = bounds[i].low;
    *out_high = bounds[i].high;
  }
}

void qo_tfl_refine_by_activation(MlirOperation op, qo_description *description) {
  if (!qo_str_eq(activation_of(op), "NONE")) description->role = QO_ROLE_NONE;
}

qo_tensor *qo_tfl_activate(qo_workspace *ws, MlirOperation op, qo_tensor *x) {
  if (qo_str_eq(activation_of(op), "TANH")) return qo_unary(ws, QO_TANH, x);
  if (qo_str_eq(activation_of(op), "SIGN_BIT"))
    return qo_refuse(ws, "the activation SIGN_BIT is not supported");
  float low, high;
  qo_tfl_activation_bounds(op, &low, &high);
  if (isfinite(low)) x = qo_maximum(ws, x, qo_scalar_like(ws, x, low));
  return isfinite(high) ? qo_minimum(ws, x, qo_scalar_like(ws, x, high)) : x;
}

// A 32-bit quantized value is plain integers to LiteRT, except as a bias.
static bool stands_for_reals(MlirType type) {
  return qo_is_quantized(type) && qo_bit_width(type) < 32;
}

bool qo_tfl_evaluate_real(qo_eval *e, MlirOperation op) {
  qo_tfl_hook *hook = qo_tfl_builtin_of(op)->real;
  QO_SCRATCH(arena);
  qo_tensor **inputs = QO_NEW(&arena, qo_tensor *, e->inputs.count);
  bool ok = true;
  for (int64_t i = 0; ok && i < e->inputs.count; ++i) {
    inputs[i] =
        stands_for_reals(qo_operand_type(op, i)) ? qo_input_dequantized(e, i) : qo_input(e, i);
    ok = inputs[i];
  }
  qo_eval real = *e;
  real.inputs.at = inputs;
  ok = ok && (hook ? hook : qo_tfl_run_twin)(&real, op);

  for (int64_t i = 0; ok && i < e->output_count; ++i) {
    qo_tensor *result = qo_tfl_activate(e->ws, op, e->outputs[i]);
    if (stands_for_reals(qo_result_type(op, i))) result = qo_tfl_quantize(e, op, i, result);
    e->outputs[i] = result;
    ok = result;
  }
  return ok;
}

bool qo_tfl_evaluate(qo_eval *e, MlirOperation op) {
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  if (builtin->integer && qo_tfl_has_levels(qo_operand_type(op, builtin->input)) &&
      (qo_tfl_has_levels(qo_result_type(op, 0)) || qo_is_bool(qo_result_type(op, 0))))
    return builtin->integer(e, op);
  return (builtin->stored ? builtin->stored : qo_tfl_evaluate_real)(e, op);
}
