#include "test/fuzz/tensorflow_files.h"

#include "dialects/graph_def/call_stacks.h"
#include "dialects/graph_def/entry.h"
#include "lib/formats/checkpoint.h"
#include "lib/formats/checksums.h"
#include "quant-opt/reader.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Between the files of one input. seeds.py has it too.
static const char separator[] = "\n--next file--\n";

static MlirStringRef take_file(MlirStringRef *rest) {
  const char *end = memmem(rest->data, rest->length, separator, strlen(separator));
  MlirStringRef file = {rest->data, end ? (size_t)(end - rest->data) : rest->length};
  size_t taken = file.length + (end ? strlen(separator) : 0);
  *rest = (MlirStringRef){rest->data + taken, rest->length - taken};
  return file;
}

static MlirContext small_context(void) {
  MlirContext context = fuzz_context();
  qo_set_flag(context, "max-tensor-bytes", "1000000");
  qo_set_flag(context, "max-inlined-ops", "2000");
  return context;
}

// That name takes both forms.
bool fuzz_graph(const uint8_t *bytes, size_t size) {
  MlirStringRef file = {(const char *)bytes, size};
  return fuzz_use_module(qo_module_parse(small_context(), file, "input.pbtxt"));
}

bool fuzz_debug_info(const uint8_t *bytes, size_t size) {
  qo_builder *b = qo_builder_create(fuzz_context());
  MlirStringRef file = {qo_arena_copy(b->arena, (const char *)bytes, size), size};
  const Qo__GraphDebugInfo *info =
      qo_read_message(b, &qo__graph_debug_info__descriptor, "input", file);
  if (info) qo_call_stacks_add(b, &(qo_call_stacks){0}, info);
  qo_builder_destroy(b);
  return info;
}

//===--- SavedModels --------------------------------------------------------------------------===//

static const char *const parts[] = {"saved_model.pb", "variables/variables.index",
                                    "variables/variables.data-00000-of-00001"};

bool fuzz_saved_model(const uint8_t *bytes, size_t size) {
  qo_arena arena = {0};
  char *folder = qo_arena_printf(&arena, "%s/quant-opt-XXXXXX", qo_temporary_folder());
  fuzz_require(mkdtemp(folder), "a folder");
  const char *variables = qo_path_in(&arena, folder, "variables"), *paths[QO_COUNT(parts)];
  mkdir(variables, 0700);
  MlirStringRef rest = {(const char *)bytes, size};
  for (int64_t i = 0; i < QO_COUNT(parts); ++i) {
    MlirStringRef file = take_file(&rest);
    paths[i] = qo_arena_printf(&arena, "%s/%s", folder, parts[i]);
    FILE *stream = fopen(paths[i], "wb");
    fuzz_require(stream && fwrite(file.data, 1, file.length, stream) == file.length, "a file");
    if (stream) fclose(stream);
  }
  bool is_read = fuzz_use_module(qo_module_read(small_context(), folder));
  for (int64_t i = 0; i < QO_COUNT(parts); ++i) unlink(paths[i]);
  rmdir(variables);
  rmdir(folder);
  qo_arena_clear(&arena);
  return is_read;
}

//===--- Checkpoints --------------------------------------------------------------------------===//

typedef struct {
  MlirStringRef index, shard;
} checkpoint_files;

static bool load(void *user, const char *path, qo_file_contents *out_contents,
                 QO_UNUSED qo_error *error) {
  const checkpoint_files *files = user;
  MlirStringRef file = qo_str_ends_with(path, ".index") ? files->index : files->shard;
  *out_contents = (qo_file_contents){(char *)file.data, file.length};
  return true;
}

static bool read_checkpoint(qo_arena *arena, checkpoint_files files) {
  qo_error error;
  qo_checkpoint *checkpoint = qo_checkpoint_open(arena, "input", load, &files, &error);
  bool is_read = false;
  for (const char *const *part = QO_NAMES("", "2 1,1", "2 3 -:1,2"); checkpoint && *part; ++part) {
    const Qo__TensorProto *tensor = qo_checkpoint_read(checkpoint, "w", *part, 1 << 20, &error);
    if (!tensor) continue;
    is_read = true;
    // So that the sanitizers see bytes that are missing.
    qo_arena_copy(arena, (const char *)tensor->tensor_content.data, tensor->tensor_content.len);
  }
  return is_read;
}

static void append_block(qo_arena *arena, qo_string *file, const char *bytes, size_t size) {
  qo_checksums checksums;
  fuzz_require(qo_checksums_load(&checksums, &(qo_error){0}), "checksums");
  qo_string_append(arena, file, bytes, size);
  qo_string_append(arena, file, "", 1);
  uint32_t checksum =
      qo_checksum_of(&checksums, (const uint8_t *)file->text + file->length - size - 1, size + 1);
  qo_string_append(arena, file, (const char *)&checksum, sizeof checksum);
}

static void put_varint(char *out, size_t value) {
  for (int i = 0; i < 3; ++i) out[i] = (char)((value >> 7 * i & 0x7F) | (i < 2 ? 0x80 : 0));
}

// A table whose one block of rows is `block`.
static MlirStringRef table_around(qo_arena *arena, MlirStringRef block) {
  qo_string file = {0};
  append_block(arena, &file, block.data, block.length);
  char index[16] = {0, 1, 4, '~', 0, [12] = 1}, footer[48] = {[5] = sizeof index};
  put_varint(index + 5, block.length);
  put_varint(footer + 2, file.length);
  memcpy(footer + 40, &(uint64_t){0xDB4775248B80FB57}, sizeof(uint64_t));
  append_block(arena, &file, index, sizeof index);
  qo_string_append(arena, &file, footer, sizeof footer);
  return (MlirStringRef){file.text, file.length};
}

// No mutation gets past the checksums, so the index is also tried as the block of a sound table.
bool fuzz_checkpoint(const uint8_t *bytes, size_t size) {
  qo_arena arena = {0};
  MlirStringRef shard = {(const char *)bytes, size}, index = take_file(&shard);
  bool is_read = read_checkpoint(&arena, (checkpoint_files){index, shard}) ||
                 read_checkpoint(&arena, (checkpoint_files){table_around(&arena, index), shard});
  qo_arena_clear(&arena);
  return is_read;
}
