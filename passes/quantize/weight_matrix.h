// The weights of any weighted op as one matrix: [output channels, input channels of a group, taps].
// Taps are all else that is summed over, such as the window of a filter.
#ifndef QO_PASSES_QUANTIZE_WEIGHT_MATRIX_H
#define QO_PASSES_QUANTIZE_WEIGHT_MATRIX_H

#include "lib/quant/weight_shape.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/weighted_op.h"

typedef struct {
  qo_weighted_op layer;
  qo_weight_shape shape;
  int64_t input_axis;     // Of the input's channels.
  qo_precision precision; // Without a block size unless it divides the inputs.
  qo_dims scale_axes;     // Of the weights, where each channel has a scale.
  qo_dims order;          // The axes of the weights, as the matrix has them.
  qo_dims result_order;   // The axes of the result, with those of the output channels last.
} qo_weight_matrix;

// False unless `op` is weighted, its weights are static f32 without a batch axis, and the number of
// its input's channels is known.
bool qo_weight_matrix_of(MlirOperation op, qo_weight_matrix *out_matrix);
// The same for the main op of a lifted layer, which must do nothing else with its weights.
bool qo_layer_matrix(const qo_layer *layer, qo_weight_matrix *out_matrix);
// From the layout of the weights to that of the matrix, and back. Both are computed.
qo_tensor *qo_to_matrix(qo_workspace *ws, const qo_weight_matrix *matrix, qo_tensor *weights);
qo_tensor *qo_from_matrix(qo_workspace *ws, const qo_weight_matrix *matrix, qo_tensor *values);

// What the op gives for `input` and `weights`, which are laid out as it takes them, as [positions,
// output channels]. Its other operands come from `site`, and must be constants. NULL on failure.
qo_tensor *qo_apply_weights(qo_workspace *ws, const qo_weight_matrix *matrix, MlirOperation site,
                            qo_tensor *input, qo_tensor *weights);

// The grid that symmetric weights are rounded to: the step of each, laid out as they are.
qo_tensor *qo_weight_steps(qo_workspace *ws, const qo_weight_matrix *matrix, qo_tensor *weights,
                           bool is_per_channel);
// The weights, each at the nearest point of that grid.
qo_tensor *qo_rounded_weights(qo_workspace *ws, const qo_weight_matrix *matrix, qo_tensor *weights,
                              bool is_per_channel);
static inline float qo_weight_levels(const qo_weight_matrix *matrix) {
  return (float)qo_levels_of(matrix->precision.weight_bits, true, true).max;
}
// The type of the constant weights of a lifted call, in its precision. Without blocks it has its
// scales along `axis`. Null as for qo_type_for_weights.
MlirType qo_planned_weights_type(qo_builder *b, MlirOperation call, MlirValue weights,
                                 int64_t axis);

#define QO_PER_CHANNEL_GRID_OPTION                                                                 \
  {"per-channel", QO_OPTION_BOOL, "true", "Whether the weights will get a scale for each channel"}

#endif
