// The windows of tfl's convolutions and pools, whose operands have their channels last.
#ifndef QO_DIALECTS_TFL_WINDOWS_H
#define QO_DIALECTS_TFL_WINDOWS_H

#include "dialects/tf/layout.h"

// The op's window of `sizes` over the spatial axes of `shape`, and `shape` with the number of
// windows along those. Sizes may be dynamic.
bool qo_tfl_geometry(MlirOperation op, qo_dims shape, qo_dims sizes, qo_tf_geometry *out_geometry,
                     qo_error *error);

#endif
