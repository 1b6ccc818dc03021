// async_start and async_done, and the future that passes between them.
#ifndef QO_DIALECTS_STABLEHLO_ASYNC_H
#define QO_DIALECTS_STABLEHLO_ASYNC_H

#include "quant-opt/op.h"

// !stablehlo.future<types>. Its one parameter is the array of those types.
extern const qo_type_def qo_hlo_future_row;
extern const qo_op_def qo_hlo_async_ops[];

#endif
