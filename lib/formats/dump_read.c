// Reads dumps, with one record in memory at a time.
#include "lib/formats/dump.h"

#include "lib/formats/dump_record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct qo_dump_reader {
  qo_arena arena;
  const char *path;
  int descriptor;
  int64_t max_bytes, file_bytes, inflated_bytes, records;
  uint8_t header[sizeof(uint64_t) + sizeof(uint32_t)]; // A record's length and its checksum.
  uint8_t *record;
  size_t record_capacity;
  Qo__TensorProto *proto; // Holds the elements of the last tensor.
  struct inflate_state inflater;
  uint8_t input[1 << 17];
};

qo_dump_reader *qo_dump_open(const char *path, int64_t max_bytes, qo_error *error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    qo_fail(error, "cannot read '%s': %s", path, strerror(errno));
    return NULL;
  }
  qo_dump_reader *reader = qo_alloc(1, sizeof *reader);
  reader->path = qo_arena_printf(&reader->arena, "%s", path);
  reader->descriptor = descriptor;
  reader->max_bytes = max_bytes;
  isal_inflate_init(&reader->inflater);
  reader->inflater.crc_flag = ISAL_ZLIB;
  return reader;
}

void qo_dump_close(qo_dump_reader *reader) {
  if (!reader) return;
  close(reader->descriptor);
  qo__tensor_proto__free_unpacked(reader->proto, NULL);
  free(reader->record);
  qo_arena_clear(&reader->arena);
  free(reader);
}

static bool fail_as_truncated(const qo_dump_reader *reader, qo_error *error) {
  if (!reader->file_bytes) return qo_fail(error, "it is empty");
  return qo_fail(error, "it is truncated after %" PRId64 " complete record%s", reader->records,
                 reader->records == 1 ? "" : "s");
}

static bool refill_input(qo_dump_reader *reader, qo_error *error) {
  ssize_t count = read(reader->descriptor, reader->input, sizeof reader->input);
  if (count < 0) return qo_fail(error, "%s", strerror(errno));
  const uint8_t *header = reader->input;
  bool is_zlib = (header[0] & 0x0F) == 8 && (header[0] << 8 | header[1]) % 31 == 0;
  if (!reader->file_bytes && count >= 2 && !is_zlib)
    return qo_fail(error, "it is no dump: it does not start as a zlib stream");
  reader->file_bytes += count;
  reader->inflater.next_in = reader->input;
  reader->inflater.avail_in = (uint32_t)count;
  return true;
}

// Gives fewer than `size` bytes only at the proper end of the stream.
static bool inflate_up_to(qo_dump_reader *reader, void *out_bytes, size_t size, size_t *out_size,
                          qo_error *error) {
  struct inflate_state *inflater = &reader->inflater;
  inflater->next_out = out_bytes;
  inflater->avail_out = (uint32_t)size;
  *out_size = 0;
  while (inflater->avail_out && inflater->block_state != ISAL_BLOCK_FINISH) {
    if (!inflater->avail_in && !refill_input(reader, error)) return false;
    bool file_ended = !inflater->avail_in;
    if (isal_inflate(inflater) != ISAL_DECOMP_OK)
      return qo_fail(error, "it is corrupt: its zlib stream is damaged");
    if (file_ended && inflater->avail_out && inflater->block_state != ISAL_BLOCK_FINISH)
      return fail_as_truncated(reader, error);
  }
  *out_size = size - inflater->avail_out;
  reader->inflated_bytes += (int64_t)*out_size;
  return true;
}

// Whether `size` bytes are followed by their checksum.
static bool check_part(qo_dump_reader *reader, uint8_t *bytes, size_t size, qo_error *error) {
  uint32_t stored;
  memcpy(&stored, bytes + size, sizeof stored);
  return stored == qo_record_checksum(crc32_iscsi(bytes, (int)size, QO_CRC_START)) ||
         qo_fail(error, "it is corrupt: record %" PRId64 " fails its checksum", reader->records);
}

static bool make_room(qo_dump_reader *reader, uint64_t length, qo_error *error) {
  if (length > QO_MAX_RECORD_BYTES)
    return qo_fail(error, "it is corrupt: record %" PRId64 " claims %" PRIu64 " bytes",
                   reader->records, length);
  size_t size = length + sizeof(uint32_t);
  if (reader->inflated_bytes + (int64_t)size > reader->max_bytes)
    return qo_fail(error, "it inflates to more than %" PRId64 " bytes; raise --max-dump-bytes",
                   reader->max_bytes);
  if (size <= reader->record_capacity) return true;
  free(reader->record);
  reader->record = malloc(size);
  reader->record_capacity = reader->record ? size : 0;
  return reader->record || qo_fail(error, "there is no memory for a record of %zu bytes", size);
}

// Leaves `reader->proto` NULL after the last record.
static bool read_record(qo_dump_reader *reader, qo_error *error) {
  qo__tensor_proto__free_unpacked(reader->proto, NULL);
  reader->proto = NULL;
  uint64_t length;
  uint8_t *header = reader->header;
  size_t size;
  if (!inflate_up_to(reader, header, sizeof reader->header, &size, error)) return false;
  if (size < sizeof reader->header) return size == 0 || fail_as_truncated(reader, error);
  memcpy(&length, header, sizeof length);
  if (!check_part(reader, header, sizeof length, error) || !make_room(reader, length, error) ||
      !inflate_up_to(reader, reader->record, length + sizeof(uint32_t), &size, error))
    return false;
  if (size < length + sizeof(uint32_t)) return fail_as_truncated(reader, error);
  if (!check_part(reader, reader->record, length, error)) return false;
  reader->proto = qo__tensor_proto__unpack(NULL, length, reader->record);
  return reader->proto || qo_fail(error, "record %" PRId64 " is no TensorProto", reader->records);
}

static bool borrow_tensor(qo_workspace *ws, qo_dump_reader *reader, qo_tensor **out_tensor,
                          qo_error *error) {
  const Qo__TensorProto *proto = reader->proto;
  int64_t index = reader->records++;
  qo_dtype dtype;
  if (!qo_dtype_of_data_type(proto->dtype, &dtype))
    return qo_fail(error, "record %" PRId64 " has the data type %d, which is no real number", index,
                   (int)proto->dtype);
  qo_dims shape = QO_NO_DIMS;
  for (size_t i = 0; proto->tensor_shape && i < proto->tensor_shape->n_dim; ++i)
    qo_dims_push(&shape, proto->tensor_shape->dim[i]->size);
  int64_t bytes = (int64_t)proto->tensor_content.len, size = qo_dtype_size(dtype);
  if (shape.count > QO_MAX_RANK || bytes % size || bytes / size != qo_dims_product(shape))
    return qo_fail(error, "record %" PRId64 " has %" PRId64 " bytes for %s elements of %s", index,
                   bytes, qo_dims_format(shape).text, qo_dtype_name(dtype));
  *out_tensor = bytes ? qo_tensor_borrow(ws, dtype, shape, proto->tensor_content.data)
                      : qo_tensor_new(ws, dtype, shape);
  return *out_tensor || qo_fail(error, "%s", qo_workspace_error(ws));
}

bool qo_dump_read(qo_workspace *ws, qo_dump_reader *reader, qo_tensor **out_tensor,
                  qo_error *error) {
  *out_tensor = NULL;
  if (read_record(reader, error) &&
      (!reader->proto || borrow_tensor(ws, reader, out_tensor, error)))
    return true;
  return qo_fail(error, "cannot read '%s': %s", reader->path, error->message);
}
