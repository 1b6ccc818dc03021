// The patterns of -tfl-optimize.
#ifndef QO_PASSES_TFL_OPTIMIZE_H
#define QO_PASSES_TFL_OPTIMIZE_H

#include "passes/tfl/build.h"

// On a tfl.broadcast_to from StableHLO, whose users have no operand of another shape.
#define QO_TFL_SAME_SHAPES_ATTR "tfl.same_shapes"

// Apply the first without folding, which would spell the broadcasts out.
extern const qo_pattern *const qo_tfl_broadcast_patterns[];
extern const qo_pattern *const qo_tfl_simplifying_patterns[];
extern const qo_pattern *const qo_tfl_recognizing_patterns[];
extern const qo_pattern *const qo_tfl_layer_patterns[];
extern const qo_pattern *const qo_tfl_fusing_patterns[], *const qo_tfl_unfusing_patterns[];

#define QO_TFL_BROADCASTING_OPS                                                                    \
  "tfl.add", "tfl.sub", "tfl.mul", "tfl.div", "tfl.maximum", "tfl.minimum", "tfl.pow",             \
      "tfl.squared_difference", "tfl.floor_div", "tfl.floor_mod", "tfl.equal", "tfl.not_equal",    \
      "tfl.greater", "tfl.greater_equal", "tfl.less", "tfl.less_equal", "tfl.logical_and",         \
      "tfl.logical_or", "tfl.select_v2"

#endif
