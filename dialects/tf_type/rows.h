// The rows that the files of the tf_type dialect contribute to it.
#ifndef QO_DIALECTS_TF_TYPE_ROWS_H
#define QO_DIALECTS_TF_TYPE_ROWS_H

#include "quant-opt/op.h"

extern const qo_attr_def *const qo_tf_attr_rows[];
extern const qo_attr_def qo_tf_tensor_proto_row;

#endif
