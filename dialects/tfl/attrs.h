// The rows of the tfl dialect's own attributes.
#ifndef QO_DIALECTS_TFL_ATTRS_H
#define QO_DIALECTS_TFL_ATTRS_H

#include "dialects/tfl/tfl.h"

extern const qo_attr_def qo_tfl_bytes_row;
extern const qo_attr_kind qo_tfl_bytes_kind;

// #tfl<mirror_pad_attr REFLECT> and #tfl<lstm_kernel_type_attr FULL>. The details of each row list
// the names of its cases, and an attribute's parameter is one of them.
extern const qo_attr_def qo_tfl_mirror_mode_row, qo_tfl_lstm_kernel_row;
MlirAttribute qo_tfl_case_attr(MlirContext context, const qo_attr_def *row, const char *name);
// The name in such an attribute, or in a string.
const char *qo_tfl_case_name(MlirAttribute attr);

#endif
