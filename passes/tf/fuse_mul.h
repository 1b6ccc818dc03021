// The pattern of -fuse-mul-conv2d, for the passes that include it.
#ifndef QO_PASSES_TF_FUSE_MUL_H
#define QO_PASSES_TF_FUSE_MUL_H

#include "quant-opt/pattern.h"

extern const qo_pattern *const qo_fuse_mul_patterns[];

#endif
