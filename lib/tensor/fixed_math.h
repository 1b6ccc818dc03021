// The fixed-point arithmetic of LiteRT's reference kernels, to the last bit. It goes back to
// gemmlowp: see Jacob et al., "Quantization and Training of Neural Networks for Efficient
// Integer-Arithmetic-Only Inference", section 2 and appendix A.
#ifndef QO_LIB_TENSOR_FIXED_MATH_H
#define QO_LIB_TENSOR_FIXED_MATH_H

#include "quant-opt/tensor.h"

//===--- Multipliers --------------------------------------------------------------------------===//

// fraction / 2^31 * 2^exponent, with the exponent in [-31, 31].
typedef struct {
  int32_t fraction, exponent;
} qo_multiplier;

qo_multiplier qo_multiplier_of(double ratio);
// 1 / sqrt(x)
qo_multiplier qo_inverse_root_multiplier(int32_t x);

// Rounds twice: the product with the fraction, and then the shift. qo_scale_in_fixed_point(), which
// rounds once, gives other integers.
int32_t qo_apply_multiplier(int32_t x, qo_multiplier m);
// The same for an i32 tensor, whose multipliers broadcast. For an i64 tensor, the fractions are
// first cut to 16 bits. The result is i32.
qo_tensor *qo_apply_multipliers(qo_workspace *ws, qo_tensor *x, qo_tensor *fractions,
                                qo_tensor *exponents);
// Faster, and the same but that a result below zero may be 1 higher: for a caller that clips those.
qo_tensor *qo_apply_multipliers_above_zero(qo_workspace *ws, qo_tensor *x, qo_tensor *fractions,
                                           qo_tensor *exponents);

//===--- Numbers of 16 or 32 bits -------------------------------------------------------------===//

// Besides its sign, such a number has some whole bits; the rest are its fraction.
typedef struct {
  int bits, whole_bits;
} qo_fixed_format;

int32_t qo_fixed_saturate(int64_t x, int bits);
// x * 2^exponent. It saturates, and ties go away from zero.
int32_t qo_fixed_shift(int64_t x, int exponent, int bits);
// The whole bits of the product are those of both factors together.
int32_t qo_fixed_multiply(int32_t a, int32_t b, int bits);

// The results of these have no whole bits.
int32_t qo_fixed_exp_of_negative(int32_t x, qo_fixed_format format);
int32_t qo_fixed_logistic(int32_t x, qo_fixed_format format);
int32_t qo_fixed_tanh(int32_t x, qo_fixed_format format);
// 1 / (1 + x), for x in [0, 1) without whole bits.
int32_t qo_fixed_inverse_of_one_plus(int32_t x, int bits);

//===--- Functions as tables ------------------------------------------------------------------===//

// table[positions], for a vector of 8 or 16 bits and i32 positions that are known to lie within it.
qo_tensor *qo_look_up(qo_workspace *ws, qo_tensor *table, qo_tensor *positions);

// A function of 16 bits, to interpolate in.
typedef struct {
  int16_t knots[513];
} qo_curve;

// `function` over the inputs [low, high]. Its results are centred on 0, and span `range`.
void qo_curve_fill(qo_curve *curve, float (*function)(float), float low, float high, float range);
int32_t qo_curve_at(const qo_curve *curve, int32_t x);

#endif
