// What the files of -quant-convert-to-tfl share. A function that gives null has said why with
// qo_decline, and has built nothing.
#ifndef QO_PASSES_CONVERT_TO_TFL_RULES_H
#define QO_PASSES_CONVERT_TO_TFL_RULES_H

#include "passes/tfl/build.h"

extern const qo_pattern *const qo_tf_to_tfl_patterns[];
extern const qo_pattern *const qo_stablehlo_to_tfl_patterns[];
extern const qo_pattern *const qo_control_flow_to_tfl_patterns[];
extern const qo_pattern *const qo_sort_to_tfl_patterns[];
extern const qo_pattern *const qo_remaining_list_patterns[]; // They only decline.
// These come before the others, which would leave no iota to know a search by.
extern const qo_pattern *const qo_search_to_tfl_patterns[];

// Whether `op` is part of a graph, and not of a region of scalars such as a reduction's.
bool qo_is_in_tfl_graph(MlirOperation op);
// Replaces `op` with `value`, unless that is null.
bool qo_replace_with_tfl(qo_builder *b, MlirOperation op, MlirValue value);
MlirValue qo_no_builtin(qo_builder *b, const char *reason);

// Rewrites the StableHLO ops on quantized types as float ops between pairs of casts, and constants
// as the floats that they stand for. Returns whether the module had such types, in casts too, or
// weights of 8 bits.
bool qo_quantized_types_to_pairs(qo_builder *b, MlirOperation module);

// Rewrites each tensor list whose items have a rank. Returns whether there was one.
bool qo_lists_to_tensors(qo_builder *b, MlirOperation module);
// Each public function then begins with a tfl.call_once of each initializer of a SavedModel.
void qo_variables_to_tfl(qo_builder *b, MlirOperation module);

// Whether a reduction with `kernel` can start from `value` without effect.
bool qo_is_identity_of(qo_builder *b, MlirValue value, qo_binary_op kernel);

//===--- indexing.c ---------------------------------------------------------------------------===//

// The first is for dynamic_update_slice too, and the second for dynamic_gather.
MlirValue qo_dynamic_slice_to_tfl(qo_builder *b, MlirOperation op);
MlirValue qo_gather_to_tfl(qo_builder *b, MlirOperation op);
MlirValue qo_scatter_to_tfl(qo_builder *b, MlirOperation op);

//===--- layers.c -----------------------------------------------------------------------------===//

// In these two, every list of the window is filled, and a padding of QO_DYNAMIC stands for SAME.

// `plan` has all three layouts.
MlirValue qo_tfl_convolve(qo_builder *b, MlirValue x, MlirValue filter, qo_convolution plan,
                          MlirType type);
// `name` is that of a 2D pool, and the window has an entry for each axis. Where SAME does not pad
// alike, `x` is padded with `fill`, which then takes part; if that is null, there is no builtin.
MlirValue qo_tfl_pool(qo_builder *b, const char *name, MlirValue x, qo_window window,
                      const double *fill);

MlirValue qo_tfl_contract(qo_builder *b, MlirValue x, MlirValue y, qo_contraction pairs,
                          MlirType type);
// The transpose of a 2D convolution with these strides, for a filter in OHWI.
MlirValue qo_tfl_convolve_transposed(qo_builder *b, MlirValue x, MlirValue filter, MlirValue shape,
                                     qo_dims strides, const char *padding, MlirType type);
// Of the real `x` along its last axis, whose `length` is a power of two.
MlirValue qo_tfl_real_fft(qo_builder *b, MlirValue x, int64_t length, MlirType type);

#endif
