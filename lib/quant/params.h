// Scales and zero points from ranges, equal to TensorFlow's to the last bit.
// A per-axis type is one call for each channel. Every scale is finite and positive.
#ifndef QO_LIB_QUANT_PARAMS_H
#define QO_LIB_QUANT_PARAMS_H

#include "quant-opt/quantization.h"

typedef struct {
  double min, max;
} qo_range;

// The integers that a quantized type stores.
typedef struct {
  int64_t min, max;
} qo_levels;

// All values of `bits` bits, 1 to 32; a narrow range leaves out the lowest.
qo_levels qo_levels_of(int64_t bits, bool is_signed, bool narrow_range);
// The width that TensorFlow stores `bits` bits in, and whose every level it then uses: 4, 8, 16
// or 32.
int64_t qo_storage_width(int64_t bits);

// Choices that a user may want to hear of.
typedef enum {
  QO_DOUBT_MOVED_TO_ZERO = 1 << 0, // The range did not hold zero, so it was moved or stretched.
  QO_DOUBT_DEGENERATE = 1 << 1,    // The range was empty, tiny or not finite: the scale is made up.
} qo_doubt;

// real = scale * (stored - zero_point)
typedef struct {
  double scale;
  int64_t zero_point;
  unsigned doubts; // A set of qo_doubt.
} qo_quant_params;

// For the range of a FakeQuant op. One that does not hold zero keeps its width and slides.
qo_quant_params qo_params_for_fake_quant(qo_range range, qo_levels levels);
// For a calibrated range, as in `quantfork.stats`. It is stretched to hold zero.
qo_quant_params qo_params_for_activation(qo_range range, qo_levels levels, bool symmetric);
// For the range of a constant. Like an activation's, but a tiny range gets another scale.
qo_quant_params qo_params_for_weights(qo_range range, qo_levels levels, bool symmetric);

// `weight_scale`, or a larger one if a bias of this magnitude would take more than half of int32
// at the scale `input_scale * weight_scale`. The other half is left to the sum of products.
double qo_weight_scale_for_bias(double weight_scale, double input_scale, double largest_bias);

// For each scale of `q`, the range of the values that share it. NaNs are passed over, and a group
// without numbers gets [0, 0].
void qo_ranges_of_groups(const float *values, qo_dims shape, const qo_quantization *q,
                         qo_range *out_ranges);
qo_range qo_range_of(const float *values, int64_t count);

#endif
