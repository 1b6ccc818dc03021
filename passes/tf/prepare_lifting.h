// The patterns of -quant-prepare-lifting that have files of their own.
#ifndef QO_PASSES_TF_PREPARE_LIFTING_H
#define QO_PASSES_TF_PREPARE_LIFTING_H

#include "quant-opt/pattern.h"

// Fold constant arithmetic after a convolution or product into its weights and one BiasAdd.
extern const qo_pattern *const qo_tf_affine_patterns[];
// Turn tf.Einsum into tf.BatchMatMulV2.
extern const qo_pattern *const qo_tf_einsum_patterns[];

#endif
