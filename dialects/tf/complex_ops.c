// Complex numbers and Fourier transforms.
#include "dialects/common/hooks.h"
#include "dialects/tf/rows.h"

#include <inttypes.h>

//===--- Parts --------------------------------------------------------------------------------===//

static bool evaluate_complex(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_complex(e->ws, qo_input(e, 0), qo_input(e, 1)));
}

static bool evaluate_part(qo_eval *e, MlirOperation op) {
  const qo_unary_op *kernel = qo_row(op)->details;
  return qo_return(e, qo_unary(e->ws, *kernel, qo_input(e, 0)));
}

static bool evaluate_angle(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *z = qo_input(e, 0);
  return qo_return(e, qo_binary(e->ws, QO_ATAN2, qo_unary(e->ws, QO_IMAGINARY_PART, z),
                                qo_unary(e->ws, QO_REAL_PART, z)));
}

//===--- Transforms ---------------------------------------------------------------------------===//

typedef struct {
  int64_t rank; // The number of axes that it runs along.
  bool is_inverse;
} transform;

static bool evaluate_transform(qo_eval *e, MlirOperation op) {
  const transform *how = qo_row(op)->details;
  return qo_return(e,
                   (how->is_inverse ? qo_inverse_fft : qo_fft)(e->ws, qo_input(e, 0), how->rank));
}

static bool check_lengths(const transform *how, qo_dims lengths, qo_error *error) {
  return lengths.count == how->rank || qo_fail(error, "needs %" PRId64 " lengths, not %s",
                                               how->rank, qo_dims_format(lengths).text);
}

static bool infer_real_transform(MlirOperation op, MlirType *types, qo_error *error) {
  const transform *how = qo_row(op)->details;
  qo_dims shape, lengths;
  if (!qo_tf_operand_shape(op, 0, &shape)) return true;
  if (!qo_tf_partly_known_ints(qo_operand(op, 1), &lengths))
    lengths = qo_dims_filled(how->rank, QO_DYNAMIC);
  if (!check_lengths(how, lengths, error)) return false;
  if (shape.count < how->rank)
    return qo_fail(error, "needs an input of at least rank %" PRId64, how->rank);
  int64_t *last = &lengths.at[how->rank - 1];
  if (!how->is_inverse && *last > 0) *last = *last / 2 + 1;
  return qo_tf_set_shape(
      types, qo_dims_concat(qo_dims_slice(shape, 0, shape.count - how->rank), lengths), error);
}

static bool evaluate_real_transform(qo_eval *e, MlirOperation op) {
  const transform *how = qo_row(op)->details;
  qo_dims lengths;
  if (!qo_input_dims(e, 1, &lengths) || !check_lengths(how, lengths, e->error)) return false;
  return qo_return(
      e, (how->is_inverse ? qo_inverse_real_fft : qo_real_fft)(e->ws, qo_input(e, 0), lengths));
}

static const qo_value_def one_input[] = {{"input", &qo_tf_floats}, {0}};
static const qo_value_def one_output[] = {{"output", &qo_tf_floats}, {0}};
static const qo_value_def input_and_lengths[] = {
    {"input", &qo_tf_floats}, {"fft_length", &qo_tf_integers}, {0}};

#define ELEMENTWISE(op_name)                                                                       \
  .name = (op_name), .traits = QO_PURE, .operands = one_input, .results = one_output,              \
  .infer = qo_infer_same_shape
#define PART(op_name, kernel)                                                                      \
  ELEMENTWISE(op_name), .details = &(const qo_unary_op){kernel}, .evaluate = evaluate_part
#define TRANSFORM(op_name, ...)                                                                    \
  .name = (op_name), .traits = QO_PURE, .operands = one_input, .results = one_output,              \
  .details = &(const transform){__VA_ARGS__}, .infer = qo_tf_infer_like_operand,                   \
  .evaluate = evaluate_transform
#define REAL_TRANSFORM(op_name, ...)                                                               \
  .name = (op_name), .traits = QO_PURE, .operands = input_and_lengths, .results = one_output,      \
  .details = &(const transform){__VA_ARGS__}, .infer = infer_real_transform,                       \
  .evaluate = evaluate_real_transform

const qo_op_def qo_tf_complex_ops[] = {
    {.name = "tf.Complex",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"real", &qo_tf_floats}, {"imag", &qo_tf_floats}),
     .results = one_output,
     .infer = qo_tf_infer_broadcast,
     .evaluate = evaluate_complex},
    {PART("tf.ComplexAbs", QO_ABS)},
    {.name = "tf.Conj",
     .traits = QO_PURE | QO_TF_INVOLUTION,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .details = &(const qo_unary_op){QO_CONJUGATE},
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_part},
    {PART("tf.Imag", QO_IMAGINARY_PART)},
    {PART("tf.Real", QO_REAL_PART)},
    {ELEMENTWISE("tf.Angle"), .evaluate = evaluate_angle},

    {TRANSFORM("tf.FFT", .rank = 1)},
    {TRANSFORM("tf.FFT2D", .rank = 2)},
    {TRANSFORM("tf.FFT3D", .rank = 3)},
    {TRANSFORM("tf.IFFT", .rank = 1, .is_inverse = true)},
    {TRANSFORM("tf.IFFT2D", .rank = 2, .is_inverse = true)},
    {TRANSFORM("tf.IFFT3D", .rank = 3, .is_inverse = true)},
    {REAL_TRANSFORM("tf.RFFT", .rank = 1)},
    {REAL_TRANSFORM("tf.RFFT2D", .rank = 2)},
    {REAL_TRANSFORM("tf.RFFT3D", .rank = 3)},
    {REAL_TRANSFORM("tf.IRFFT", .rank = 1, .is_inverse = true)},
    {REAL_TRANSFORM("tf.IRFFT2D", .rank = 2, .is_inverse = true)},
    {REAL_TRANSFORM("tf.IRFFT3D", .rank = 3, .is_inverse = true)},
    {0},
};
