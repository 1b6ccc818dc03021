#include "lib/formats/npy_header.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof MAGIC - 1, MAX_HEADER_BYTES = 1 << 20, DATA_ALIGNMENT = 64 };

// NumPy's code for an element type, such as "f4", without the byte order.
static const char *type_code(qo_arena *arena, qo_dtype dtype) {
  const char *kind = dtype == QO_I1               ? "b"
                     : qo_dtype_is_complex(dtype) ? "c"
                     : qo_dtype_is_float(dtype)   ? "f"
                     : qo_dtype_is_signed(dtype)  ? "i"
                                                  : "u";
  return qo_arena_printf(arena, "%s%" PRId64, kind, qo_dtype_size(dtype));
}

static bool accept(const char **text, const char *token) {
  while (isspace((unsigned char)**text)) ++*text;
  if (!qo_str_starts_with(*text, token)) return false;
  *text += strlen(token);
  return true;
}

// NULL if no string comes next.
static const char *parse_string(qo_arena *arena, const char **text) {
  if (!accept(text, "'") && !accept(text, "\"")) return NULL;
  const char *start = *text, *end = strchr(start, start[-1]);
  if (!end) return NULL;
  *text = end + 1;
  return qo_arena_copy(arena, start, (size_t)(end - start));
}

static bool parse_shape(const char **text, qo_dims *out_shape) {
  *out_shape = QO_NO_DIMS;
  if (!accept(text, "(")) return false;
  while (!accept(text, ")")) {
    if (!isdigit((unsigned char)**text)) return false;
    char *end;
    errno = 0;
    qo_dims_push(out_shape, strtoll(*text, &end, 10));
    if (errno) return false;
    *text = end;
    accept(text, "L"); // Python 2's long integers.
    if (!accept(text, ",")) return accept(text, ")");
  }
  return true;
}

static bool parse_type(qo_arena *arena, const char *descr, qo_npy_header *header, qo_error *error) {
  static const qo_dtype dtypes[] = {QO_I1,  QO_I8,  QO_I16,         QO_I32,        QO_I64,
                                    QO_U8,  QO_U16, QO_U32,         QO_U64,        QO_F16,
                                    QO_F32, QO_F64, QO_COMPLEX_F32, QO_COMPLEX_F64};
  header->big_endian = descr[0] == '>';
  const char *code = descr + strspn(descr, "<>|=");
  for (int64_t i = 0; i < QO_COUNT(dtypes); ++i) {
    header->dtype = dtypes[i];
    if (qo_str_eq(code, type_code(arena, dtypes[i]))) return true;
  }
  if (code[0] == 'O')
    return qo_fail(error, "it holds pickled Python objects; save one array of numbers, such as "
                          "np.stack(samples)");
  return qo_fail(error,
                 "its element type '%s' is not bool, an integer, a float of 16 to 64 "
                 "bits, complex64 or complex128; convert it with astype()",
                 descr);
}

static bool parse_dictionary(qo_arena *arena, const char *text, qo_npy_header *header,
                             qo_error *error) {
  const char *descr = NULL;
  bool has_shape = false, has_order = false, ok = accept(&text, "{");
  while (ok && !accept(&text, "}")) {
    const char *key = parse_string(arena, &text);
    ok = accept(&text, ":");
    if (qo_str_eq(key, "descr")) {
      if (accept(&text, "[")) return qo_fail(error, "it holds records; save one of their fields");
      descr = parse_string(arena, &text);
    } else if (qo_str_eq(key, "shape")) {
      has_shape = parse_shape(&text, &header->shape);
    } else if (qo_str_eq(key, "fortran_order")) {
      header->fortran_order = accept(&text, "True");
      has_order = header->fortran_order || accept(&text, "False");
    } else {
      ok = false;
    }
    accept(&text, ",");
  }
  if (!ok || !descr || !has_shape || !has_order) return qo_fail(error, "its header is malformed");
  if (header->shape.count > QO_MAX_RANK)
    return qo_fail(error, "it has more than %d axes", QO_MAX_RANK);
  return parse_type(arena, descr, header, error);
}

static bool read_part(FILE *stream, void *out_bytes, size_t size, qo_error *error) {
  return fread(out_bytes, 1, size, stream) == size ||
         qo_fail(error, "it is truncated within its header");
}

// What people have in its place, by the first bytes.
static bool refuse_other_format(const char *start, qo_error *error) {
  static const struct {
    const char *magic, *what;
  } formats[] = {
      {"PK", "a zip archive, such as .npz; save one array with np.save()"},
      {"\x1F\x8B", "compressed with gzip; unpack it, or use np.savez_compressed()"},
      {"\x80", "a pickle; load it, and save the array with np.save()"},
      {"\x89HDF", "an HDF5 file; save its array with np.save()"},
      {"\x89PNG", "an image; prepare it as the model expects, and save that with np.save()"},
      {"\xFF\xD8", "an image; prepare it as the model expects, and save that with np.save()"},
      {"versio", "a Git LFS pointer, it seems; fetch the file with git lfs pull"},
      {"\xEF\xBB\xBF", "text, or was saved as text; make a .npy file with np.save()"},
      {"\xEF\xBF\xBD", "a binary file that was damaged by saving it as text"},
      {"\xFF\xFE", "text in UTF-16, or was saved as such; make a .npy file with np.save()"},
  };
  for (int64_t i = 0; i < QO_COUNT(formats); ++i)
    if (qo_str_starts_with(start, formats[i].magic))
      return qo_fail(error, "it is %s", formats[i].what);
  return qo_fail(error, "it is no .npy file; make one with np.save()");
}

bool qo_npy_header_read(FILE *stream, qo_npy_header *out_header, qo_error *error) {
  *out_header = (qo_npy_header){0};
  char magic[MAGIC_BYTES + 1] = {0};
  size_t found = fread(magic, 1, MAGIC_BYTES, stream);
  if (ferror(stream)) return qo_fail(error, "%s", strerror(errno));
  if (!found) return qo_fail(error, "it is empty");
  if (!qo_str_eq(magic, MAGIC)) return refuse_other_format(magic, error);

  uint8_t version[2];
  uint32_t length = 0;
  if (!read_part(stream, version, sizeof version, error)) return false;
  if (version[0] < 1 || version[0] > 3)
    return qo_fail(error, "it has format version %d.%d; 1 to 3 are known", version[0], version[1]);
  if (!read_part(stream, &length, version[0] == 1 ? 2 : 4, error)) return false;
  if (length > MAX_HEADER_BYTES) return qo_fail(error, "its header claims %u bytes", length);

  QO_SCRATCH(arena);
  char *text = QO_NEW(&arena, char, length + 1);
  return read_part(stream, text, length, error) &&
         parse_dictionary(&arena, text, out_header, error);
}

void qo_npy_header_write(FILE *stream, qo_dtype dtype, qo_dims shape) {
  QO_SCRATCH(arena);
  qo_string text = {0};
  qo_string_printf(&arena, &text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                   qo_dtype_size(dtype) == 1 ? '|' : '<', type_code(&arena, dtype));
  for (int64_t i = 0; i < shape.count; ++i)
    qo_string_printf(&arena, &text, "%s%" PRId64, i ? ", " : "", shape.at[i]);
  qo_string_printf(&arena, &text, "%s), }", shape.count == 1 ? "," : "");
  const int prefix = MAGIC_BYTES + 4;
  int length = ((prefix + (int)text.length) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT - prefix;
  fprintf(stream, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, length % 256, length / 256, length - 1,
          text.text);
}
