// Ops that normalize along the last axis.
#include "dialects/common/hooks.h"
#include "dialects/tfl/levels.h"

#include <math.h>

//===--- Real values --------------------------------------------------------------------------===//

static bool evaluate_softmax(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  double beta = qo_attr_float(op, "beta");
  qo_tensor *logits = beta == 1 ? x : qo_multiply(e->ws, x, qo_scalar_like(e->ws, x, beta));
  return qo_return(e, qo_softmax(e->ws, logits, x->shape.count - 1));
}

static bool evaluate_l2_normalization(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input(e, 0);
  qo_tensor *sums =
      qo_reduce_keeping_axes(ws, QO_ADD, qo_unary(ws, QO_SQUARE, x), QO_DIMS(x->shape.count - 1));
  qo_tensor *norms = qo_maximum(ws, qo_unary(ws, QO_SQRT, sums), qo_scalar_like(ws, x, 1e-6));
  return qo_return(e, qo_divide(ws, x, norms));
}

//===--- Levels -------------------------------------------------------------------------------===//

// Turns the steps of each row of the input into those of the result, in place.
typedef void row_kernel(int32_t *row, int64_t length, const void *parameters);

static bool map_rows(qo_eval *e, MlirOperation op, row_kernel *kernel, const void *parameters) {
  qo_tensor *x = qo_compute(e->ws, qo_input_centered(e, 0));
  qo_tensor *steps = x ? qo_tensor_copy(e->ws, QO_I32, x->shape, qo_tensor_data(x)) : NULL;
  if (!steps) return false;
  if (x->shape.count == 0) return qo_eval_error(e, "needs an input with an axis");
  int64_t length = x->shape.at[x->shape.count - 1];
  for (int64_t start = 0; start < x->count; start += length)
    kernel((int32_t *)qo_tensor_data(steps) + start, length, parameters);
  return qo_tfl_return_steps(e, op, steps);
}

static int32_t largest_of(const int32_t *row, int64_t length) {
  int32_t largest = row[0];
  for (int64_t i = 1; i < length; ++i) largest = QO_MAX(largest, row[i]);
  return largest;
}

// The results start from the lowest level, whatever the zero point is.
typedef struct {
  const int32_t *exponentials; // By the distance to the largest, without whole bits.
  int result_bits;
  int32_t lowest_step;
} softmax_8;

static qo_tensor *exponentials_8(qo_eval *e, MlirOperation op, int64_t index QO_UNUSED) {
  const qo_fixed_format format = {32, 5};
  double ratio = qo_attr_float(op, "beta") * qo_tfl_input_levels(e, op, 0).scale;
  qo_multiplier m = qo_multiplier_of(ldexp(fmax(ratio, 0), 26));
  qo_tensor *table = qo_tensor_new(e->ws, QO_I32, QO_DIMS(256));
  for (int32_t distance = 0; table && distance < table->count; ++distance)
    ((int32_t *)qo_tensor_data(table))[distance] =
        distance > ldexp(31, 26 - m.exponent)
            ? 0
            : qo_fixed_exp_of_negative(qo_apply_multiplier(-distance, m), format);
  return table;
}

// The sum has 12 whole bits. It is shifted into [1, 2) to be inverted.
static void softmax_8_row(int32_t *row, int64_t length, const void *parameters) {
  const softmax_8 *p = parameters;
  int32_t largest = largest_of(row, length);
  int64_t sum = 0;
  for (int64_t i = 0; i < length; ++i) {
    row[i] = p->exponentials[largest - row[i]];
    sum += qo_fixed_shift(row[i], -12, 32);
  }
  int headroom = __builtin_clzll((uint64_t)sum);
  int32_t inverse =
      qo_fixed_inverse_of_one_plus((int32_t)((uint64_t)sum << headroom << 1 >> 33), 32);
  int exponent = p->result_bits - 31 - (44 - headroom);
  for (int64_t i = 0; i < length; ++i)
    row[i] = qo_fixed_shift(qo_fixed_multiply(inverse, row[i], 32), exponent, 32) + p->lowest_step;
}

typedef struct {
  qo_curve exponential, inverse; // Over [-10, 0], and of 1 + x over [0, 1].
  qo_multiplier to_curve;
  bool is_filled;
} softmax_16;

static float inverse_of_one_plus(float x) { return 1 / (1 + x); }

static void softmax_16_row(int32_t *row, int64_t length, const void *parameters) {
  const softmax_16 *p = parameters;
  int32_t largest = largest_of(row, length);
  int64_t sum = 0;
  for (int64_t i = 0; i < length; ++i) {
    int64_t position = (int64_t)qo_apply_multiplier(row[i] - largest, p->to_curve) + INT16_MAX;
    row[i] = qo_curve_at(&p->exponential, qo_fixed_saturate(position, 16));
    sum += row[i];
  }
  int whole_bits = 63 - __builtin_clzll((uint64_t)QO_MAX(sum, 1));
  int32_t inverse = qo_curve_at(&p->inverse, qo_fixed_shift(sum, 16 - whole_bits, 32) - 3 * 32768);
  for (int64_t i = 0; i < length; ++i)
    row[i] = qo_fixed_shift((int64_t)row[i] * inverse, -whole_bits, 16);
}

static bool softmax_levels(qo_eval *e, MlirOperation op) {
  static const qo_state_def def = {.size = sizeof(softmax_16), .is_cache = true};
  qo_tfl_levels from = qo_tfl_input_levels(e, op, 0), to = qo_tfl_output_levels(e, op);
  if (qo_dtype_bits(from.storage) == 8) {
    qo_tensor *table = qo_eval_once(e, exponentials_8, 0, QO_NO_TENSORS);
    return table && map_rows(e, op, softmax_8_row,
                             &(softmax_8){qo_tensor_data(table), (int)qo_dtype_bits(to.storage),
                                          to.lowest - to.zero_point});
  }
  softmax_16 *p = qo_eval_state(e, &def, NULL);
  if (!p->is_filled) {
    float step = 10.0F / 65535, range = 2.0F / 65535 * 32767 + 2.0F / 65535 * 32768;
    qo_curve_fill(&p->exponential, expf, step * -65535, 0, range);
    qo_curve_fill(&p->inverse, inverse_of_one_plus, 0, 1.0F / 65535 * 65535, range);
    p->to_curve = qo_multiplier_of(from.scale * (float)qo_attr_float(op, "beta") / (10.0 / 65535));
    p->is_filled = true;
  }
  return map_rows(e, op, softmax_16_row, p);
}

// The result has 7 fractional bits.
static void l2_row(int32_t *row, int64_t length, const void *parameters) {
  int64_t sum = 0;
  for (int64_t i = 0; i < length; ++i) sum += (int64_t)row[i] * row[i];
  qo_multiplier m = qo_inverse_root_multiplier(qo_fixed_saturate(sum, 32));
  bool is_unsigned = *(const bool *)parameters;
  if (!is_unsigned) m.exponent += 7;
  for (int64_t i = 0; i < length; ++i)
    row[i] = qo_apply_multiplier(is_unsigned ? row[i] * 128 : row[i], m);
}

static bool l2_normalize_levels(qo_eval *e, MlirOperation op) {
  qo_tfl_levels to = qo_tfl_output_levels(e, op);
  if (to.scale != 1.0F / 128) return qo_tfl_evaluate_real(e, op);
  return map_rows(e, op, l2_row, &(bool){to.storage == QO_U8});
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define NORMALIZATION(op_name, ...)                                                                \
  .operands = QO_OPERANDS({"input"}), QO_TFL_OP(op_name, __VA_ARGS__, .infer = qo_infer_same_shape)

const qo_op_def qo_tfl_normalization_ops[] = {
    {NORMALIZATION("tfl.softmax", 25, 9, .real = evaluate_softmax, .integer = softmax_levels,
                   .since = {[QO_I8] = 2, [QO_I16] = 3}),
     .attrs = QO_INHERENT(QO_TFL_FLOAT(0, "beta", 1.0))},
    {NORMALIZATION("tfl.log_softmax", 50, 36, "tf.LogSoftmax", .since = {[QO_I8] = 2})},
    {NORMALIZATION("tfl.l2_normalization", 11, 12, .real = evaluate_l2_normalization,
                   .integer = l2_normalize_levels, .since = {[QO_I8] = 2}),
     .attrs = QO_INHERENT(QO_TFL_ACTIVATION(0))},
    {NORMALIZATION("tfl.local_response_normalization", 13, 13, "tf.LRN"),
     .attrs = QO_INHERENT({"radius", QO_TFL_OPTION("an i32", qo_tfl_is_i32, {0, QO_FLAT_I32},
                                                   .twin_name = "depth_radius")},
                          QO_TFL_FLOAT(1, "bias", 1.0), QO_TFL_FLOAT(2, "alpha", 1.0),
                          QO_TFL_FLOAT(3, "beta", 0.5))},
    {0},
};
