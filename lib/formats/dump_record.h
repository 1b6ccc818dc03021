// What the writer and the reader of dumps share: TFRecord's framing and TensorProto's types.
#ifndef QO_LIB_FORMATS_DUMP_RECORD_H
#define QO_LIB_FORMATS_DUMP_RECORD_H

#include "lib/formats/proto/tensor.pb-c.h"
#include "quant-opt/tensor.h"

// Protobuf's limit.
#define QO_MAX_RECORD_BYTES INT32_MAX
// The state of a CRC-32C before its first byte.
#define QO_CRC_START UINT32_MAX

// What a record stores for the state of a CRC-32C after its last byte.
static inline uint32_t qo_record_checksum(uint32_t state) {
  uint32_t crc = ~state;
  return (crc >> 15 | crc << 17) + 0xA282EAD8U;
}

// DT_INVALID for a tuple.
Qo__DataType qo_data_type_of(qo_dtype dtype);
bool qo_dtype_of_data_type(Qo__DataType type, qo_dtype *out_dtype);

#endif
