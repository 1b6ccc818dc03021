// The types, shapes and elements of a TensorProto.
#ifndef QO_LIB_FORMATS_TENSOR_PROTO_H
#define QO_LIB_FORMATS_TENSOR_PROTO_H

#include "lib/formats/proto/tensor.pb-c.h"
#include "quant-opt/dims.h"

// Such as "DT_FLOAT", for messages.
const char *qo_data_type_name(Qo__DataType type);
// The bytes of an element. 0 for what is no number.
int64_t qo_data_type_size(Qo__DataType type);

// A NULL `proto` is a scalar's. False without a rank, past QO_MAX_RANK, and for sizes so large
// that a count of bytes could overflow.
bool qo_shape_of_proto(const Qo__TensorShapeProto *proto, qo_dims *out_shape);
// Also false if a size is dynamic.
bool qo_static_shape_of_proto(const Qo__TensorShapeProto *proto, qo_dims *out_shape);
Qo__TensorShapeProto *qo_shape_proto(qo_arena *arena, qo_dims shape);

// The `count` numbers of a tensor, row-major and little-endian; or just one, if the proto gives one
// for all. The result belongs to `proto` or to `arena`.
bool qo_tensor_proto_bytes(qo_arena *arena, const Qo__TensorProto *proto, int64_t count,
                           int64_t max_bytes, ProtobufCBinaryData *out_bytes, qo_error *error);

#endif
