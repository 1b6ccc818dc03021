// What -tf-shape-inference does, for other passes.
#ifndef QO_PASSES_TF_SHAPE_INFERENCE_H
#define QO_PASSES_TF_SHAPE_INFERENCE_H

#include "quant-opt/builder.h"

// Refines the types in `module` as far as they follow from each other. Unlike the pass, it does so
// in a module without `tf.versions` too. Moves the builder's position.
void qo_tf_infer_shapes(qo_builder *b, MlirOperation module);

#endif
