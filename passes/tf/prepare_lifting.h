// The patterns of -quant-prepare-lifting.
#ifndef QO_PASSES_TF_PREPARE_LIFTING_H
#define QO_PASSES_TF_PREPARE_LIFTING_H

#include "passes/quantize/hoisting.h"
#include "quant-opt/pattern.h"

// Remove the ops of training, expand batch norms and compute constant weights.
extern const qo_pattern *const qo_tf_cleanup_patterns[];
// Fold constant arithmetic after a convolution or product into its weights and one BiasAdd.
extern const qo_pattern *const qo_tf_affine_patterns[];
// Make any convolution a plain one with its channels last, for -quant-normalize-layers.
extern const qo_pattern *const qo_tf_usual_convolution_patterns[];

// Turn tf.Einsum into tf.BatchMatMulV2.
extern const qo_pattern *const qo_tf_einsum_patterns[];
bool qo_tf_einsum_to_batch_matmul(qo_builder *b, MlirOperation einsum);
// A qo_read_move for tf.BatchToSpaceND alone.
bool qo_tf_read_batch_to_space(MlirOperation op, qo_move *out_move);

#endif
