// Reads the elements of .npy files.
#include "lib/formats/npy.h"

#include "lib/formats/npy_header.h"
#include "lib/support/file.h"
#include "lib/tensor/dtype.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// In Fortran order each sample is spread over the whole file, so several are fetched at once.
enum { WINDOW_BYTES = 32 << 20 };

struct qo_npy_reader {
  char *path;
  FILE *stream;
  qo_npy_header header;
  int64_t data_offset, element_size;
  struct {
    char *elements; // Of the samples [first, first + count), still in Fortran order.
    int64_t first, count;
  } window;
};

static bool fail_with_errno(qo_error *error) { return qo_fail(error, "%s", strerror(errno)); }

static void *name_the_file(const qo_npy_reader *reader, qo_error *error) {
  qo_fail(error, "cannot read '%s': %s", reader->path, error->message);
  return NULL;
}

const char *qo_npy_stem(qo_arena *arena, const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  const char *suffix = strrchr(name, '.');
  if (*name == '.' || !suffix || strcasecmp(suffix, ".npy") != 0) return NULL;
  return qo_arena_copy(arena, name, (size_t)(suffix - name));
}

// Samples are read in any order, and more than once, which a pipe does not allow.
static bool spool(qo_npy_reader *reader, int64_t count, qo_error *error) {
  int64_t needed = 0;
  if (count == QO_DYNAMIC || __builtin_mul_overflow(count, reader->element_size, &needed))
    needed = 0;
  FILE *copy = qo_copy_to_temporary_file(reader->stream, needed, error);
  fclose(reader->stream);
  reader->stream = copy;
  reader->data_offset = 0;
  return copy;
}

static bool start_reading(qo_npy_reader *reader, qo_error *error) {
  if (!qo_npy_header_read(reader->stream, &reader->header, error)) return false;
  reader->element_size = qo_dtype_size(reader->header.dtype);
  reader->data_offset = ftello(reader->stream);
  int64_t count = qo_dims_product(reader->header.shape);
  if (reader->data_offset < 0 && !spool(reader, count, error)) return false;

  if (fseeko(reader->stream, 0, SEEK_END) != 0) return fail_with_errno(error);
  int64_t bytes = ftello(reader->stream) - reader->data_offset;
  if (count != QO_DYNAMIC && count <= bytes / reader->element_size) return true;
  return qo_fail(error, "it is truncated: %" PRId64 " bytes cannot hold %s elements of %s", bytes,
                 qo_dims_format(reader->header.shape).text, qo_dtype_name(reader->header.dtype));
}

qo_npy_reader *qo_npy_open(const char *path, qo_error *error) {
  FILE *stream = qo_stream_open(path, error);
  return stream ? qo_npy_open_stream(stream, path, error) : NULL;
}

qo_npy_reader *qo_npy_open_stream(FILE *stream, const char *name, qo_error *error) {
  qo_npy_reader *reader = qo_alloc(1, sizeof *reader);
  reader->path = memcpy(qo_alloc(1, strlen(name) + 1), name, strlen(name) + 1);
  reader->stream = stream;
  if (start_reading(reader, error)) return reader;
  name_the_file(reader, error);
  qo_npy_close(reader);
  return NULL;
}

void qo_npy_close(qo_npy_reader *reader) {
  if (!reader) return;
  if (reader->stream) fclose(reader->stream);
  free(reader->window.elements);
  free(reader->path);
  free(reader);
}

const char *qo_npy_name(const qo_npy_reader *reader) { return reader->path; }
qo_dtype qo_npy_dtype(const qo_npy_reader *reader) { return reader->header.dtype; }
qo_dims qo_npy_shape(const qo_npy_reader *reader) { return reader->header.shape; }

static void swap_bytes(char *elements, int64_t count, int64_t size) {
  for (char *element = elements; element < elements + count * size; element += size)
    for (int64_t low = 0, high = size - 1; low < high; ++low, --high) {
      char byte = element[low];
      element[low] = element[high];
      element[high] = byte;
    }
}

// The elements [first, first + count) in the file's order, as the machine holds them.
static bool read_elements(qo_npy_reader *reader, int64_t first, int64_t count, char *out_elements,
                          qo_error *error) {
  int64_t size = reader->element_size, offset = reader->data_offset + first * size;
  if (fseeko(reader->stream, offset, SEEK_SET) != 0) return fail_with_errno(error);
  if (fread(out_elements, (size_t)size, (size_t)count, reader->stream) != (size_t)count)
    return ferror(reader->stream) ? fail_with_errno(error)
                                  : qo_fail(error, "it was truncated while in use");
  int64_t part_size = qo_dtype_size(qo_dtype_of_parts(reader->header.dtype));
  if (reader->header.big_endian) swap_bytes(out_elements, count * (size / part_size), part_size);
  if (reader->header.dtype == QO_I1)
    for (int64_t i = 0; i < count; ++i) out_elements[i] = (char)(out_elements[i] != 0);
  return true;
}

// Fills `tensor` from elements in Fortran order that lie `stride` elements apart.
static void reorder_from_fortran(const char *elements, int64_t stride, qo_tensor *tensor) {
  int64_t size = qo_dtype_size(tensor->dtype), strides[QO_MAX_RANK] = {0},
          position[QO_MAX_RANK] = {0};
  const qo_dims *shape = &tensor->shape;
  for (int64_t axis = 0; axis < shape->count; stride *= shape->at[axis++]) strides[axis] = stride;
  char *target = qo_tensor_data(tensor);
  for (int64_t i = 0, source = 0; i < tensor->count; ++i) {
    memcpy(target + i * size, elements + source * size, (size_t)size);
    for (int64_t axis = shape->count - 1; axis >= 0; --axis) {
      source += strides[axis];
      if (++position[axis] < shape->at[axis]) break;
      source -= strides[axis] * shape->at[axis];
      position[axis] = 0;
    }
  }
}

static bool move_window(qo_npy_reader *reader, int64_t first, int64_t samples,
                        const qo_tensor *sample, qo_error *error) {
  int64_t bytes = qo_tensor_bytes(sample), room = QO_MIN(QO_MAX(WINDOW_BYTES / bytes, 1), samples);
  first -= first % room;
  int64_t count = QO_MIN(room, samples - first);
  free(reader->window.elements);
  char *elements = reader->window.elements = calloc((size_t)count, (size_t)bytes);
  reader->window.count = 0;
  if (!elements) return fail_with_errno(error);
  int64_t run = count == samples ? count * sample->count : count;
  for (int64_t i = 0; i * run < count * sample->count; ++i)
    if (!read_elements(reader, i * samples + first, run, elements + i * run * reader->element_size,
                       error))
      return false;
  reader->window.first = first;
  reader->window.count = count;
  return true;
}

// Takes the file for `samples` tensors of `shape`, and reads one.
static qo_tensor *read_one_of(qo_workspace *ws, qo_npy_reader *reader, int64_t samples,
                              qo_dims shape, int64_t index, qo_error *error) {
  qo_tensor *tensor = qo_tensor_new(ws, reader->header.dtype, shape);
  if (!tensor) {
    qo_fail(error, "%s", qo_workspace_error(ws));
    return name_the_file(reader, error);
  }
  if (tensor->count == 0) return tensor;
  if (!reader->header.fortran_order) {
    bool ok =
        read_elements(reader, index * tensor->count, tensor->count, qo_tensor_data(tensor), error);
    return ok ? tensor : name_the_file(reader, error);
  }
  bool in_window =
      index >= reader->window.first && index < reader->window.first + reader->window.count;
  if (!in_window && !move_window(reader, index, samples, tensor, error))
    return name_the_file(reader, error);
  int64_t skipped = (index - reader->window.first) * reader->element_size;
  reorder_from_fortran(reader->window.elements + skipped, reader->window.count, tensor);
  return tensor;
}

qo_tensor *qo_npy_read(qo_workspace *ws, qo_npy_reader *reader, qo_error *error) {
  // A window on the whole array and one on its samples are laid out differently.
  reader->window.count = 0;
  qo_tensor *array = read_one_of(ws, reader, 1, reader->header.shape, 0, error);
  reader->window.count = 0;
  return array;
}

qo_tensor *qo_npy_read_sample(qo_workspace *ws, qo_npy_reader *reader, int64_t index,
                              qo_error *error) {
  qo_dims shape = reader->header.shape;
  if (shape.count > 0 && index >= 0 && index < shape.at[0])
    return read_one_of(ws, reader, shape.at[0], qo_dims_slice(shape, 1, shape.count), index, error);
  qo_fail(error, "the shape %s has no sample %" PRId64, qo_dims_format(shape).text, index);
  return name_the_file(reader, error);
}

qo_tensor *qo_npy_read_rows(qo_workspace *ws, qo_npy_reader *reader, int64_t first, int64_t count,
                            qo_error *error) {
  qo_dims shape = reader->header.shape;
  shape = qo_dims_concat(QO_DIMS(count), qo_dims_slice(shape, 1, shape.count));
  qo_tensor *rows = qo_tensor_new(ws, reader->header.dtype, shape);
  if (!rows) {
    qo_fail(error, "%s", qo_workspace_error(ws));
    return name_the_file(reader, error);
  }
  for (int64_t i = 0; rows->count && i < count; ++i) {
    qo_scope scope = qo_scope_begin(ws);
    qo_tensor *row = qo_npy_read_sample(ws, reader, first + i, error);
    if (row)
      memcpy((char *)qo_tensor_data(rows) + i * qo_tensor_bytes(row), qo_tensor_data(row),
             (size_t)qo_tensor_bytes(row));
    qo_scope_end(ws, scope);
    if (!row) return NULL;
  }
  return rows;
}
