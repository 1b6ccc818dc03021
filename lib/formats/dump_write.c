// Writes dumps. Activations hardly compress, so the zlib stream (RFC 1950) is made of stored blocks
// (RFC 1951, 3.2.4): a tensor goes to the file without a copy, and a writer needs no window.
#include "lib/formats/dump.h"

#include "lib/formats/dump_record.h"
#include "lib/formats/tensor_proto.h"
#include "lib/tensor/dtype.h"
#include "quant-opt/kernels.h"

#include <endian.h>

struct qo_dump_writer {
  ProtobufCBuffer sink; // First, so that its callback can find the writer.
  qo_output *output;
  uint32_t adler, crc;
  qo_checksums checksums;
};

static void write_block_header(FILE *stream, bool is_last, uint16_t size) {
  fputc(is_last, stream);
  fwrite((uint16_t[]){size, (uint16_t)~size}, sizeof size, 2, stream);
}

static void write_blocks(ProtobufCBuffer *sink, size_t size, const uint8_t *bytes) {
  qo_dump_writer *writer = (qo_dump_writer *)sink;
  FILE *stream = qo_output_stream(writer->output);
  while (size) {
    uint16_t part = (uint16_t)QO_MIN(size, UINT16_MAX);
    writer->adler = writer->checksums.update_adler(writer->adler, bytes, part);
    writer->crc = writer->checksums.update_crc((uint8_t *)bytes, part, writer->crc);
    write_block_header(stream, false, part);
    fwrite(bytes, 1, part, stream);
    bytes += part;
    size -= part;
  }
}

// Of what was written since the last one.
static void write_checksum(qo_dump_writer *writer) {
  uint32_t checksum = qo_record_checksum(writer->crc);
  write_blocks(&writer->sink, sizeof checksum, (const uint8_t *)&checksum);
  writer->crc = QO_CRC_START;
}

qo_dump_writer *qo_dump_create(qo_arena *arena, qo_output *output, qo_error *error) {
  qo_dump_writer *writer = QO_NEW(arena, qo_dump_writer, 1);
  *writer =
      (qo_dump_writer){.sink = {write_blocks}, .output = output, .adler = 1, .crc = QO_CRC_START};
  if (!output || !qo_checksums_load(&writer->checksums, error)) return NULL;
  fputs("\x78\x9C", qo_output_stream(output));
  return qo_output_pause(output, error) ? writer : NULL;
}

static bool write_record(qo_dump_writer *writer, const ProtobufCMessage *message, qo_error *error) {
  uint64_t length = protobuf_c_message_get_packed_size(message);
  if (length > QO_MAX_RECORD_BYTES)
    return qo_fail(error, "cannot write '%s': a dump cannot hold a tensor of 2 GiB or more",
                   qo_output_path(writer->output));
  if (!qo_output_resume(writer->output, error)) return false;
  write_blocks(&writer->sink, sizeof length, (const uint8_t *)&length);
  write_checksum(writer);
  protobuf_c_message_pack_to_buffer(message, &writer->sink);
  write_checksum(writer);
  return qo_output_pause(writer->output, error);
}

bool qo_dump_append(qo_workspace *ws, qo_dump_writer *writer, qo_tensor *tensor, qo_error *error) {
  const char *path = qo_output_path(writer->output);
  if (tensor->dtype == QO_TUPLE) return qo_fail(error, "cannot write a tuple to '%s'", path);
  // A dump is read as real numbers, so the two parts of a complex one get an axis of their own.
  if (qo_dtype_is_complex(tensor->dtype))
    tensor = qo_bitcast(ws, tensor, qo_dtype_of_parts(tensor->dtype));
  else if (qo_dtype_is_minifloat(tensor->dtype))
    tensor = qo_convert(ws, tensor, QO_F32);
  if (!qo_compute(ws, tensor))
    return qo_fail(error, "cannot write '%s': %s", path, qo_workspace_error(ws));

  QO_SCRATCH(arena);
  Qo__TensorProto proto = QO__TENSOR_PROTO__INIT;
  proto.dtype = qo_data_type_of(tensor->dtype);
  proto.tensor_shape = qo_shape_proto(&arena, tensor->shape);
  proto.tensor_content =
      (ProtobufCBinaryData){(size_t)qo_tensor_bytes(tensor), qo_tensor_data(tensor)};
  return write_record(writer, &proto.base, error);
}

bool qo_dump_finish(qo_dump_writer *writer, qo_error *error) {
  if (!qo_output_resume(writer->output, error)) return false;
  FILE *stream = qo_output_stream(writer->output);
  write_block_header(stream, true, 0);
  fwrite(&(uint32_t){htobe32(writer->adler)}, sizeof(uint32_t), 1, stream);
  return qo_output_close(writer->output, error);
}
