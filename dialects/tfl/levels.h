// The pieces that LiteRT's integer kernels are made of. Where a ratio of scales is taken in f32
// here, it is there too: the integers depend on it.
#ifndef QO_DIALECTS_TFL_LEVELS_H
#define QO_DIALECTS_TFL_LEVELS_H

#include "dialects/tfl/rows.h"
#include "lib/tensor/fixed_math.h"

// A per-tensor quantization as LiteRT sees it, which is without a narrow range.
typedef struct {
  float scale;
  int32_t zero_point, lowest, highest;
  qo_dtype storage;
} qo_tfl_levels;

// Whether `type` is quantized per tensor, in 8 or 16 bits.
bool qo_tfl_has_levels(MlirType type);
// For such a type.
qo_tfl_levels qo_tfl_levels_of(qo_eval *e, MlirType type);
qo_tfl_levels qo_tfl_input_levels(qo_eval *e, MlirOperation op, int64_t operand);
qo_tfl_levels qo_tfl_output_levels(qo_eval *e, MlirOperation op);
// Those that the op's fused activation leaves of them.
qo_tfl_levels qo_tfl_activated_levels(qo_eval *e, MlirOperation op);
// The level of a real value, within the range. Ties go away from zero.
int32_t qo_tfl_level_of(float real, qo_tfl_levels levels);

// round(x / scale) + zero_point for result `index`, at any granularity. Ties go away from zero.
qo_tensor *qo_tfl_quantize(qo_eval *e, MlirOperation op, int64_t index, qo_tensor *real);
// x * ratio, for i32 or i64.
qo_tensor *qo_tfl_rescale(qo_workspace *ws, qo_tensor *x, double ratio);
// Adds the zero point to i32 steps, clips them to the range and stores them.
qo_tensor *qo_tfl_store(qo_workspace *ws, qo_tensor *steps, qo_tfl_levels levels);
// The same for the op's activated result.
bool qo_tfl_return_steps(qo_eval *e, MlirOperation op, qo_tensor *steps);

// Sums the products of `x` and `weights` as `dtype`, with the output channels last.
typedef qo_tensor *qo_tfl_product(qo_eval *e, MlirOperation op, qo_tensor *x, qo_tensor *weights,
                                  qo_dtype dtype);
// That of a matrix with the rows of the weights.
qo_tfl_product qo_tfl_dense_product;

// How dynamic range quantizes the real input of a product as it runs: with a range for each index
// of all but its last `shared_axes`.
typedef struct {
  int64_t shared_axes;
  bool is_asymmetric;
  int64_t depth; // The number of products in a sum.
} qo_tfl_dynamic_range;
// The real product of `x` and an operand, which may be float or quantized.
qo_tensor *qo_tfl_weigh(qo_eval *e, MlirOperation op, qo_tfl_product *product, qo_tensor *x,
                        int64_t weights, qo_tfl_dynamic_range range);

#endif
