// Scales and zero points from ranges. Every scale is finite and positive. They equal TensorFlow's
// to the last bit, except that a range of less than 1e-6 gets the scale that it needs.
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
  QO_DOUBT_DEGENERATE = 1 << 1,    // The range was empty or not finite: the scale is made up.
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
// For the range of a constant. Like an activation's, but an empty range gets another scale.
qo_quant_params qo_params_for_weights(qo_range range, qo_levels levels, bool symmetric);

// Gives `q` the parameters that `rule` finds for each of its `ranges`, and returns how many scales
// had to be made up. The arrays belong to `arena`.
typedef qo_quant_params qo_params_rule(qo_range range, qo_levels levels, bool symmetric);
int64_t qo_choose_parameters(qo_arena *arena, qo_quantization *q, const qo_range *ranges,
                             qo_params_rule *rule, bool symmetric);

// For each scale of `q`, the range of the values that share it. NaNs are passed over, and a group
// without numbers gets [0, 0].
void qo_ranges_of_groups(const float *values, qo_dims shape, const qo_quantization *q,
                         qo_range *out_ranges);
qo_range qo_range_of(const float *values, int64_t count);

#endif
