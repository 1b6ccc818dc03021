#include "lib/formats/checksums.h"

#include <dlfcn.h>

bool qo_checksums_load(qo_checksums *out_checksums, qo_error *error) {
  void *library = dlopen("libisal.so.2", RTLD_LAZY | RTLD_NODELETE);
  if (!library) return qo_fail(error, "checksums need ISA-L: %s", dlerror());
  out_checksums->update_adler = dlsym(library, "isal_adler32");
  out_checksums->update_crc = dlsym(library, "crc32_iscsi");
  dlclose(library);
  return (out_checksums->update_adler && out_checksums->update_crc) ||
         qo_fail(error, "checksums need a newer ISA-L");
}

uint32_t qo_checksum_of(const qo_checksums *checksums, const uint8_t *bytes, size_t size) {
  uint32_t state = QO_CRC_START;
  for (size_t done = 0, part; done < size; done += part) {
    part = QO_MIN(size - done, (size_t)1 << 30);
    state = checksums->update_crc((uint8_t *)bytes + done, (int)part, state);
  }
  return qo_record_checksum(state);
}
