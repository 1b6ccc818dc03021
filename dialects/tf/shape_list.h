// Shapes as TensorFlow's flags list them: "1,?,8:4" for two.
#ifndef QO_DIALECTS_TF_SHAPE_LIST_H
#define QO_DIALECTS_TF_SHAPE_LIST_H

#include "quant-opt/dims.h"

// Reads the sizes up to the next colon, and steps over that.
bool qo_tf_parse_next_shape(const char **text, qo_dims *out_shape);

#endif
