// What the writer and the reader of dumps share: TFRecord's framing and TensorProto's types.
#ifndef QO_LIB_FORMATS_DUMP_RECORD_H
#define QO_LIB_FORMATS_DUMP_RECORD_H

#include "lib/formats/checksums.h"
#include "lib/formats/proto/tensor.pb-c.h"
#include "quant-opt/tensor.h"

// Protobuf's limit.
#define QO_MAX_RECORD_BYTES INT32_MAX

// DT_INVALID for a tuple.
Qo__DataType qo_data_type_of(qo_dtype dtype);
bool qo_dtype_of_data_type(Qo__DataType type, qo_dtype *out_dtype);

#endif
