// ISA-L's checksums. The library is loaded on first use, so that the tools start no slower for it.
#ifndef QO_LIB_FORMATS_CHECKSUMS_H
#define QO_LIB_FORMATS_CHECKSUMS_H

#include "quant-opt/support.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

typedef struct {
  __typeof__(isal_adler32) *update_adler;
  __typeof__(crc32_iscsi) *update_crc;
} qo_checksums;

bool qo_checksums_load(qo_checksums *out_checksums, qo_error *error);

// The state of a CRC-32C before its first byte.
#define QO_CRC_START UINT32_MAX

// What TensorFlow's files store for the state of a CRC-32C after its last byte.
static inline uint32_t qo_record_checksum(uint32_t state) {
  uint32_t crc = ~state;
  return (crc >> 15 | crc << 17) + 0xA282EAD8U;
}
// The same for all of `bytes`.
uint32_t qo_checksum_of(const qo_checksums *checksums, const uint8_t *bytes, size_t size);

#endif
