#include "test/fuzz/targets.h"

#include "dialects/vhlo/artifact.h"
#include "lib/bridge/bridge.h"
#include "lib/formats/dump.h"
#include "lib/formats/dump_record.h"
#include "lib/formats/npz.h"
#include "lib/formats/proto.h"
#include "lib/formats/proto/config.pb-c.h"
#include "lib/formats/proto/options.pb-c.h"
#include "lib/reader/sandbox.h"
#include "lib/support/file.h"
#include "quant-opt/driver.h"
#include "quant-opt/kernels.h"
#include "test/fuzz/tensorflow_files.h"
#include "test/fuzz/tflite.h"

#include "mlir-c/Diagnostics.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_BYTES = 1 << 20, INPUTS_PER_CONTEXT = 500 };

void fuzz_require(bool condition, const char *promise) {
  if (condition) return;
  fprintf(stderr, "broken promise: %s\n", promise);
  abort();
}

//===--- Modules ------------------------------------------------------------------------------===//

static MlirLogicalResult ignore(QO_UNUSED MlirDiagnostic diagnostic, QO_UNUSED void *data) {
  return mlirLogicalResultSuccess();
}

// A context takes longer to make than an input does to read, but never forgets an attribute.
MlirContext fuzz_context(void) {
  static MlirContext context;
  static int64_t uses;
  if (uses++ % INPUTS_PER_CONTEXT) return context;
  if (!QO_IS_NULL(context)) mlirContextDestroy(context);
  context = qo_context_create();
  mlirContextEnableMultithreading(context, false);
  mlirContextAttachDiagnosticHandler(context, ignore, NULL, NULL);
  return context;
}

static void discard(QO_UNUSED MlirStringRef text, QO_UNUSED void *data) {}

bool fuzz_use_module(MlirModule module) {
  if (QO_IS_NULL(module)) return false;
  MlirOperation op = mlirModuleGetOperation(module);
  mlirOperationPrint(op, discard, NULL);
  if (qo_vhlo_is_present(op) && qo_vhlo_unpack(module)) mlirOperationPrint(op, discard, NULL);
  mlirModuleDestroy(module);
  return true;
}

static bool read_text(const uint8_t *bytes, size_t size) {
  MlirStringRef text = mlirStringRefCreate((const char *)bytes, size);
  return fuzz_use_module(qo_module_parse(fuzz_context(), text, "input"));
}

// libFuzzer does not see what a child covers, so a file that our codec refuses is read here too.
// Other refusals are MLIR's, which may have damaged the heap by then.
static bool read_bytecode(const uint8_t *bytes, size_t size) {
  static qo_sandbox sandbox;
  if (size < 4 || memcmp(bytes, "ML\xEFR", 4) != 0) return false;
  qo_arena arena = {0};
  MlirStringRef copy = mlirStringRefCreate(qo_arena_copy(&arena, (const char *)bytes, size), size);
  qo_error error;
  bool is_read =
      (qo_sandbox_read(&sandbox, copy, 500, &error) || strcasestr(error.message, "vhlo")) &&
      fuzz_use_module(qo_bridge_parse_module(fuzz_context(), copy, "input"));
  qo_arena_clear(&arena);
  return is_read;
}

//===--- Files of tensors ---------------------------------------------------------------------===//

// The path of a file in memory that holds the bytes until the next call.
static const char *as_file(const void *bytes, size_t size) {
  static int file;
  static char path[32];
  if (!file) snprintf(path, sizeof path, "/proc/self/fd/%d", file = memfd_create("input", 0));
  fuzz_require(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size, "a file");
  return path;
}

static qo_workspace *small_workspace(void) {
  qo_workspace *ws = qo_workspace_create();
  qo_workspace_set_max_tensor_bytes(ws, MAX_BYTES);
  return ws;
}

// Reads each element, so that the sanitizers see a tensor that lacks some.
static bool touch(qo_workspace *ws, qo_tensor *tensor) {
  return tensor && qo_compute(ws, qo_convert(ws, tensor, QO_F64));
}

// Takes `reader`, which may be NULL.
static bool read_array(qo_npy_reader *reader) {
  if (!reader) return false;
  qo_error error;
  qo_workspace *ws = small_workspace();
  bool is_read = touch(ws, qo_npy_read(ws, reader, &error));
  qo_dims shape = qo_npy_shape(reader);
  if (shape.count && shape.at[0]) {
    touch(ws, qo_npy_read_sample(ws, reader, shape.at[0] - 1, &error));
    touch(ws, qo_npy_read_rows(ws, reader, 0, QO_MIN(shape.at[0], 2), &error));
  }
  qo_workspace_destroy(ws);
  qo_npy_close(reader);
  return is_read;
}

static bool read_npy(const uint8_t *bytes, size_t size) {
  qo_error error;
  return read_array(qo_npy_open(as_file(bytes, size), &error));
}

static bool read_npz(const uint8_t *bytes, size_t size) {
  qo_error error;
  qo_npz *archive = qo_npz_open(qo_stream_open(as_file(bytes, size), &error), "input", &error);
  bool is_read = archive;
  for (int64_t i = 0; archive && qo_npz_names(archive)[i]; ++i)
    is_read &= read_array(qo_npz_open_array(archive, i, &error));
  qo_npz_close(archive);
  return is_read;
}

static bool read_dump_file(const void *bytes, size_t size) {
  qo_error error;
  qo_dump_reader *reader = qo_dump_open(as_file(bytes, size), MAX_BYTES, &error);
  qo_workspace *ws = small_workspace();
  qo_tensor *tensor = NULL;
  bool is_read = false;
  while ((is_read = qo_dump_read(ws, reader, &tensor, &error)) && tensor) touch(ws, tensor);
  qo_workspace_destroy(ws);
  qo_dump_close(reader);
  return is_read;
}

static void append_checked(qo_arena *arena, qo_string *record, const void *bytes, size_t size) {
  uint32_t checksum = qo_record_checksum(crc32_iscsi((uint8_t *)bytes, (int)size, QO_CRC_START));
  qo_string_append(arena, record, bytes, size);
  qo_string_append(arena, record, (const char *)&checksum, sizeof checksum);
}

// No mutation gets past the checksums, so the bytes are also tried as the body of a sound record.
static bool read_dump(const uint8_t *bytes, size_t size) {
  if (read_dump_file(bytes, size)) return true;
  qo_arena arena = {0};
  qo_string record = {0};
  append_checked(&arena, &record, &(uint64_t){size}, sizeof(uint64_t));
  append_checked(&arena, &record, bytes, size);
  struct isal_zstream *deflater = QO_NEW(&arena, struct isal_zstream, 1);
  isal_deflate_stateless_init(deflater);
  deflater->gzip_flag = IGZIP_ZLIB;
  deflater->next_in = (uint8_t *)record.text;
  deflater->avail_in = (uint32_t)record.length;
  deflater->avail_out = 2 * deflater->avail_in + 1024;
  uint8_t *file = deflater->next_out = QO_NEW(&arena, uint8_t, deflater->avail_out);
  fuzz_require(isal_deflate_stateless(deflater) == COMP_OK, "room to deflate");
  bool is_read = read_dump_file(file, deflater->total_out);
  qo_arena_clear(&arena);
  return is_read;
}

//===--- Text protos --------------------------------------------------------------------------===//

static bool read_proto_of(qo_arena *arena, const ProtobufCMessageDescriptor *type, const char *text,
                          size_t length) {
  qo_error error;
  qo_proto_field_uses uses = {0};
  const ProtobufCMessage *message = qo_proto_parse(arena, type, text, length, &uses, &error);
  if (!message) return false;
  qo_string encoded = qo_proto_encode(arena, message);
  fuzz_require(qo_proto_decode(arena, type, encoded.text, encoded.length),
               "a message decodes again");
  const char *printed = qo_proto_print(arena, message);
  const ProtobufCMessage *again =
      qo_proto_parse(arena, type, printed, strlen(printed), NULL, &error);
  fuzz_require(again && qo_str_eq(printed, qo_proto_print(arena, again)),
               "printed text reads back");
  return true;
}

static bool read_proto(const uint8_t *bytes, size_t size) {
  static const ProtobufCMessageDescriptor *const types[] = {
      &qo__quantization_options__descriptor, &qo__quantization_config__descriptor,
      &qo__quantization_specs__descriptor, &qo__method__descriptor, &qo__tensor_proto__descriptor};
  qo_arena arena = {0};
  bool is_read = false;
  for (int64_t i = 0; i < QO_COUNT(types); ++i)
    is_read |= read_proto_of(&arena, types[i], (const char *)bytes, size);
  qo_arena_clear(&arena);
  return is_read;
}

fuzz_target *fuzz_target_named(const char *argument) {
  static const struct {
    const char *flag;
    fuzz_target *read;
  } targets[] = {
      {"--target=syntax", read_text},
      {"--target=vhlo", read_bytecode},
      {"--target=npy", read_npy},
      {"--target=npz", read_npz},
      {"--target=dump", read_dump},
      {"--target=proto", read_proto},
      {"--target=graph", fuzz_graph},
      {"--target=saved_model", fuzz_saved_model},
      {"--target=checkpoint", fuzz_checkpoint},
      {"--target=debug_info", fuzz_debug_info},
      {"--target=tflite", fuzz_tflite},
  };
  qo_register_everything();
  for (int64_t i = 0; i < QO_COUNT(targets); ++i)
    if (qo_str_eq(argument, targets[i].flag)) return targets[i].read;
  fputs("error: the first argument must be one of:\n", stderr);
  for (int64_t i = 0; i < QO_COUNT(targets); ++i) fprintf(stderr, "  %s\n", targets[i].flag);
  _Exit(1);
}
