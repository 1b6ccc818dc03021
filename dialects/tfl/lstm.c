#include "dialects/tfl/lstm.h"

#include <math.h>

const char *const qo_tfl_lstm_intermediates[] = {
    "input_to_input_intermediate",         "input_to_forget_intermediate",
    "input_to_cell_intermediate",          "input_to_output_intermediate",
    "effective_hidden_scale_intermediate", NULL};

enum { HIDDEN = 4 }; // Among the intermediates.

typedef struct {
  qo_eval *e;
  MlirOperation op;
  const qo_tfl_lstm_operands *at;
  qo_tensor *x, *auxiliary, *output;
} step;

// Negative if the gate has none.
static int64_t peephole_of(const step *s, qo_tfl_gate gate) {
  int64_t operand = s->at->peepholes + (gate == QO_OUTPUT_GATE ? 2 : gate);
  return gate != QO_CELL_GATE && qo_tfl_is_given(s->op, operand) ? operand : -1;
}

static bool has_input_gate(const step *s) { return qo_tfl_is_given(s->op, s->at->input_weights); }

//===--- Real values --------------------------------------------------------------------------===//

qo_tensor *qo_tfl_weigh_rows(qo_eval *e, MlirOperation op, qo_tensor *x, int64_t weights) {
  if (!x || x->shape.count == 0) return qo_refuse(e->ws, "needs rows to multiply");
  qo_tfl_dynamic_range range = {1, qo_attr_bool(op, "asymmetric_quantize_inputs"),
                                x->shape.at[x->shape.count - 1]};
  return qo_tfl_weigh(e, op, qo_tfl_dense_product, x, weights, range);
}

static qo_tensor *row_mean(qo_workspace *ws, qo_tensor *x) {
  if (!x) return NULL;
  return qo_divide(ws, qo_reduce_keeping_axes(ws, QO_ADD, x, QO_DIMS(x->shape.count - 1)),
                   qo_scalar_like(ws, x, (double)x->shape.at[x->shape.count - 1]));
}

static qo_tensor *normalize(qo_workspace *ws, qo_tensor *x) {
  qo_tensor *centered = qo_subtract(ws, x, row_mean(ws, x));
  qo_tensor *variance = row_mean(ws, qo_unary(ws, QO_SQUARE, centered));
  return qo_multiply(ws, centered,
                     qo_unary(ws, QO_RSQRT, qo_add(ws, variance, qo_scalar_like(ws, x, 1e-8))));
}

// A limit of 0 stands for none.
static qo_tensor *clip(qo_workspace *ws, qo_tensor *x, double limit) {
  if (!(limit > 0)) return x;
  return qo_clamp(ws, qo_scalar_like(ws, x, -limit), x, qo_scalar_like(ws, x, limit));
}

static qo_tensor *real_gate(const step *s, qo_tfl_gate gate, qo_tensor *cell) {
  qo_eval *e = s->e;
  qo_workspace *ws = e->ws;
  int64_t recurrent = s->at->recurrent_weights + gate, peephole = peephole_of(s, gate);
  qo_tensor *sum = qo_tfl_weigh_rows(e, s->op, s->x, s->at->input_weights + gate);
  if (s->auxiliary)
    sum =
        qo_add(ws, sum, qo_tfl_weigh_rows(e, s->op, s->auxiliary, s->at->auxiliary_weights + gate));
  sum = qo_add(ws, sum,
               qo_as_bool(qo_attr(s->op, "diagonal_recurrent_tensors"))
                   ? qo_multiply(ws, s->output, qo_input_dequantized(e, recurrent))
                   : qo_tfl_weigh_rows(e, s->op, s->output, recurrent));
  if (peephole >= 0)
    sum = qo_add(ws, sum, qo_multiply(ws, cell, qo_input_dequantized(e, peephole)));
  if (qo_tfl_is_given(s->op, s->at->norms + gate))
    sum = qo_multiply(ws, normalize(ws, sum), qo_input_dequantized(e, s->at->norms + gate));
  sum = qo_add(ws, sum, qo_input_dequantized(e, s->at->biases + gate));
  return gate == QO_CELL_GATE ? qo_tfl_activate(ws, s->op, sum) : qo_unary(ws, QO_LOGISTIC, sum);
}

void qo_tfl_lstm_step(qo_eval *e, MlirOperation op, const qo_tfl_lstm_operands *at, qo_tensor *x,
                      qo_tensor *auxiliary, qo_tfl_lstm_state *state) {
  qo_workspace *ws = e->ws;
  step s = {e, op, at, x, auxiliary, state->output};
  qo_tensor *kept = real_gate(&s, QO_FORGET_GATE, state->cell);
  qo_tensor *admitted = has_input_gate(&s) ? real_gate(&s, QO_INPUT_GATE, state->cell)
                                           : qo_subtract(ws, qo_scalar_like(ws, kept, 1), kept);
  qo_tensor *cell = qo_add(ws, qo_multiply(ws, kept, state->cell),
                           qo_multiply(ws, admitted, real_gate(&s, QO_CELL_GATE, NULL)));
  cell = clip(ws, cell, qo_attr_float(op, "cell_clip"));
  qo_tensor *output =
      qo_multiply(ws, real_gate(&s, QO_OUTPUT_GATE, cell), qo_tfl_activate(ws, op, cell));
  if (qo_tfl_is_given(op, at->projection)) {
    output = qo_tfl_weigh_rows(e, op, output, at->projection);
    if (qo_tfl_is_given(op, at->projection + 1))
      output = qo_add(ws, output, qo_input_dequantized(e, at->projection + 1));
    output = clip(ws, output, qo_attr_float(op, "proj_clip"));
  }
  *state = (qo_tfl_lstm_state){output, cell};
}

//===--- Integers -----------------------------------------------------------------------------===//
// All are held as i32. A gate's sum has 3 whole bits of 16, and the gate none.

static const qo_fixed_format sum_format = {16, 3};

static float scale_of(const step *s, int64_t operand) {
  return qo_tfl_input_levels(s->e, s->op, operand).scale;
}

static qo_tfl_levels intermediate(const step *s, int64_t index) {
  MlirType type = qo_as_type(qo_attr(s->op, qo_tfl_lstm_intermediates[index]));
  if (!QO_IS_NULL(type)) return qo_tfl_levels_of(s->e, type);
  qo_eval_error(s->e, "in integers it needs the attribute '%s'", qo_tfl_lstm_intermediates[index]);
  return (qo_tfl_levels){.scale = 1, .storage = QO_I8};
}

// The cell's scale is a power of two.
static int cell_exponent(const step *s) {
  return (int)lroundf(log2f(scale_of(s, s->at->state + 1)));
}

static qo_tensor *wide_input(const step *s, int64_t operand) {
  return qo_convert(s->e->ws, qo_input(s->e, operand), QO_I32);
}

static qo_tensor *saturate(qo_workspace *ws, qo_tensor *x) {
  return qo_clamp(ws, qo_scalar_int(ws, QO_I32, INT16_MIN), x,
                  qo_scalar_int(ws, QO_I32, INT16_MAX));
}

// A copy to change in place.
static qo_tensor *writable(qo_workspace *ws, qo_tensor *x) {
  return qo_compute(ws, x) ? qo_tensor_copy(ws, QO_I32, x->shape, qo_tensor_data(x)) : NULL;
}

static qo_tensor *map_fixed(qo_workspace *ws,
                            int32_t (*function)(int32_t x, qo_fixed_format format), qo_tensor *x,
                            qo_fixed_format format) {
  qo_tensor *y = writable(ws, x);
  int32_t *values = y ? qo_tensor_data(y) : NULL;
  for (int64_t i = 0; y && i < y->count; ++i) values[i] = function(values[i], format);
  return y;
}

// x / 2^bits, with ties away from zero.
static qo_tensor *drop_bits(qo_workspace *ws, qo_tensor *x, int bits) {
  qo_tensor *half = qo_scalar_int(ws, QO_I32, 1 << (bits - 1));
  qo_tensor *size =
      qo_binary(ws, QO_SHIFT_RIGHT_ARITHMETIC, qo_add(ws, qo_unary(ws, QO_ABS, x), half),
                qo_scalar_int(ws, QO_I32, bits));
  return qo_multiply(ws, size, qo_unary(ws, QO_SIGN, x));
}

// To a mean of 0 and a variance of 1, with 10 fractional bits.
static void normalize_row(int32_t *row, int64_t length, int32_t least_variance) {
  int64_t sum = 0, squares = 0;
  for (int64_t i = 0; i < length; ++i) {
    sum += row[i];
    squares += (int64_t)row[i] * row[i];
  }
  int64_t mean = sum * 1024 / length;
  int32_t variance =
      qo_fixed_saturate((squares * ((1 << 20) / length) - mean * mean) / (1 << 20), 32);
  qo_multiplier m = qo_inverse_root_multiplier(variance < 1 ? least_variance : variance);
  for (int64_t i = 0; i < length; ++i)
    row[i] = qo_apply_multiplier((int32_t)(row[i] * INT64_C(1024) - mean), m);
}

static qo_tensor *integer_norm(const step *s, qo_tfl_gate gate, qo_tensor *sum) {
  qo_workspace *ws = s->e->ws;
  float scale = scale_of(s, s->at->norms + gate);
  qo_tensor *x = writable(ws, sum);
  for (int64_t start = 0; x && start < x->count; start += x->shape.at[x->shape.count - 1])
    normalize_row((int32_t *)qo_tensor_data(x) + start, x->shape.at[x->shape.count - 1],
                  (int32_t)fminf(fmaxf(10000 * scale, 1), 0x1p30F));
  x = qo_add(ws, qo_multiply(ws, x, wide_input(s, s->at->norms + gate)),
             wide_input(s, s->at->biases + gate));
  return saturate(ws, qo_tfl_rescale(ws, drop_bits(ws, x, 10), ldexp(scale, 12)));
}

// steps * transpose(weights) + bias, from `scale` to `target`. `bias` may be NULL.
static qo_tensor *integer_product(const step *s, qo_tensor *steps, float scale, int64_t weights,
                                  qo_tensor *bias, float target) {
  qo_workspace *ws = s->e->ws;
  qo_tensor *sums =
      qo_tfl_dense_product(s->e, s->op, steps, qo_input_centered(s->e, weights), QO_I32);
  return qo_tfl_rescale(ws, bias ? qo_add(ws, sums, bias) : sums,
                        scale_of(s, weights) * scale / target);
}

static qo_tensor *integer_gate(const step *s, qo_tfl_gate gate, qo_tensor *cell) {
  qo_workspace *ws = s->e->ws;
  const qo_tfl_lstm_operands *at = s->at;
  bool has_norm = qo_tfl_is_given(s->op, at->norms + gate);
  float target = has_norm ? intermediate(s, gate).scale : 0x1p-12F;
  qo_tensor *sum =
      saturate(ws, integer_product(s, s->x, scale_of(s, 0), at->input_weights + gate,
                                   has_norm ? NULL : wide_input(s, at->biases + gate), target));
  qo_tensor *recurrent = integer_product(s, s->output, scale_of(s, at->state),
                                         at->recurrent_weights + gate, NULL, target);
  sum = saturate(ws, qo_add(ws, sum, recurrent));
  int64_t peephole = peephole_of(s, gate);
  if (peephole >= 0) {
    float ratio = ldexpf(scale_of(s, peephole), cell_exponent(s)) / target;
    sum = saturate(
        ws,
        qo_add(ws, sum, qo_tfl_rescale(ws, qo_multiply(ws, cell, wide_input(s, peephole)), ratio)));
  }
  if (has_norm) sum = integer_norm(s, gate, sum);
  return map_fixed(ws, gate == QO_CELL_GATE ? qo_fixed_tanh : qo_fixed_logistic, sum, sum_format);
}

static double limit_in_steps(const step *s, const char *name, float scale, float highest) {
  return truncf(fminf((float)qo_attr_float(s->op, name) / scale, highest));
}

static qo_tensor *centered(qo_workspace *ws, qo_tensor *stored, qo_tfl_levels levels) {
  return qo_subtract(ws, qo_convert(ws, stored, QO_I32),
                     qo_scalar_int(ws, QO_I32, levels.zero_point));
}

static qo_tensor *integer_output(const step *s, qo_tensor *cell) {
  qo_workspace *ws = s->e->ws;
  const qo_tfl_lstm_operands *at = s->at;
  qo_tfl_levels hidden = intermediate(s, HIDDEN), to = qo_tfl_input_levels(s->e, s->op, at->state);
  qo_tensor *squashed =
      map_fixed(ws, qo_fixed_tanh, cell, (qo_fixed_format){16, 15 + cell_exponent(s)});
  qo_tensor *gated = qo_multiply(ws, integer_gate(s, QO_OUTPUT_GATE, cell), squashed);
  bool projects = qo_tfl_is_given(s->op, at->projection);
  // So LiteRT has it, which shows only where the hidden values are clipped.
  if (projects) hidden.zero_point = -hidden.zero_point;
  qo_tensor *output = qo_tfl_store(ws, qo_tfl_rescale(ws, gated, 0x1p-30F / hidden.scale), hidden);
  if (!projects) return output;
  qo_tensor *bias =
      qo_tfl_is_given(s->op, at->projection + 1) ? wide_input(s, at->projection + 1) : NULL;
  output = qo_tfl_store(ws,
                        integer_product(s, centered(ws, output, hidden), hidden.scale,
                                        at->projection, bias, to.scale),
                        to);
  return clip(ws, output,
              limit_in_steps(s, "proj_clip", qo_tfl_output_levels(s->e, s->op).scale, INT8_MAX));
}

void qo_tfl_integer_lstm_step(qo_eval *e, MlirOperation op, const qo_tfl_lstm_operands *at,
                              qo_tensor *x, qo_tfl_lstm_state *state) {
  qo_workspace *ws = e->ws;
  step s = {e,    op,
            at,   centered(ws, x, qo_tfl_input_levels(e, op, 0)),
            NULL, centered(ws, state->output, qo_tfl_input_levels(e, op, at->state))};
  int exponent = cell_exponent(&s);
  if (exponent < -15 || exponent > -9) {
    state->output =
        qo_refuse(ws, "the scale of its cell must be a power of two from 2^-15 to 2^-9");
    return;
  }
  qo_tensor *cell = qo_convert(ws, state->cell, QO_I32),
            *kept = integer_gate(&s, QO_FORGET_GATE, cell);
  qo_tensor *admitted = has_input_gate(&s)
                            ? integer_gate(&s, QO_INPUT_GATE, cell)
                            : qo_subtract(ws, qo_scalar_int(ws, QO_I32, INT16_MAX), kept);
  qo_tensor *added = qo_multiply(ws, admitted, integer_gate(&s, QO_CELL_GATE, NULL));
  cell = saturate(ws, qo_add(ws, drop_bits(ws, qo_multiply(ws, kept, cell), 15),
                             drop_bits(ws, added, 30 + exponent)));
  cell = clip(ws, cell, limit_in_steps(&s, "cell_clip", scale_of(&s, at->state + 1), INT16_MAX));
  *state = (qo_tfl_lstm_state){integer_output(&s, cell), qo_convert(ws, cell, QO_I16)};
}
