// The hooks of tf_device.replicate, which runs its body once for each of `n` replicas.
#ifndef QO_DIALECTS_TF_DEVICE_REPLICATE_H
#define QO_DIALECTS_TF_DEVICE_REPLICATE_H

#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

bool qo_replicate_parse(qo_parser *p);
void qo_replicate_print(qo_printer *p, MlirOperation op);
bool qo_replicate_verify(MlirOperation op);

#endif
