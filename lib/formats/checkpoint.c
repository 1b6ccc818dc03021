#include "lib/formats/checkpoint.h"

#include "lib/formats/proto/checkpoint.pb-c.h"
#include "lib/formats/sorted_table.h"
#include "lib/formats/tensor_proto.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The names of the shards have five digits.
enum { MAX_SHARDS = 99999 };

struct qo_checkpoint {
  qo_arena *arena;
  const char *prefix;
  qo_file_loader *load;
  void *user;
  qo_checksums checksums;
  qo_sorted_table index;
  qo_file_contents *shards;
  int32_t shard_count;
};

static qo_wire wire_of(const char *bytes, size_t size) {
  return (qo_wire){(const uint8_t *)bytes, size};
}

static void *find_record(const qo_checkpoint *c, qo_wire key,
                         const ProtobufCMessageDescriptor *type) {
  const qo_wire *value = qo_sorted_table_find(&c->index, key);
  return value ? qo_proto_decode(c->arena, type, value->next, value->left) : NULL;
}

static bool read_index(qo_checkpoint *c, qo_wire file, qo_error *error) {
  if (!qo_sorted_table_read(c->arena, &c->checksums, file, &c->index, error)) return false;
  const Qo__BundleHeader *header = find_record(c, wire_of("", 0), &qo__bundle_header__descriptor);
  if (!header || header->num_shards < 0 || header->num_shards > MAX_SHARDS)
    return qo_fail(error, "it has no valid header");
  if (header->endianness) return qo_fail(error, "it was written on a big-endian machine");
  c->shard_count = header->num_shards;
  c->shards = QO_NEW(c->arena, qo_file_contents, c->shard_count);
  return true;
}

qo_checkpoint *qo_checkpoint_open(qo_arena *arena, const char *prefix, qo_file_loader *load,
                                  void *user, qo_error *error) {
  qo_checkpoint *c = QO_NEW(arena, qo_checkpoint, 1);
  *c = (qo_checkpoint){.arena = arena, .prefix = prefix, .load = load, .user = user};
  const char *path = qo_arena_printf(arena, "%s.index", prefix);
  qo_file_contents file;
  if (!qo_checksums_load(&c->checksums, error) || !load(user, path, &file, error)) return NULL;
  if (read_index(c, wire_of(file.bytes, file.size), error)) return c;
  qo_fail(error, "cannot read '%s': %s", path, error->message);
  return NULL;
}

static bool damaged(const qo_checkpoint *c, qo_error *error) {
  return qo_fail(error, "its record in '%s.index' is damaged", c->prefix);
}

static bool read_bytes(qo_checkpoint *c, const Qo__BundleRecord *record, int64_t size,
                       const uint8_t **out_bytes, qo_error *error) {
  if (record->size != size || record->shard_id < 0 || record->shard_id >= c->shard_count)
    return damaged(c, error);
  const char *path = qo_arena_printf(c->arena, "%s.data-%05d-of-%05d", c->prefix, record->shard_id,
                                     c->shard_count);
  qo_file_contents *shard = &c->shards[record->shard_id];
  if (!shard->bytes && !c->load(c->user, path, shard, error)) return false;
  qo_wire rest = wire_of(shard->bytes, shard->size), before, bytes;
  if (!qo_wire_take(&rest, (uint64_t)record->offset, &before) ||
      !qo_wire_take(&rest, (uint64_t)size, &bytes))
    return qo_fail(error, "'%s' is truncated", path);
  *out_bytes = bytes.next;
  return qo_checksum_of(&c->checksums, bytes.next, bytes.left) == record->crc32c ||
         qo_fail(error, "'%s' is damaged: the bytes fail their checksum", path);
}

//===--- Slices -------------------------------------------------------------------------------===//

// A part of a tensor.
typedef struct {
  qo_dims start, size;
} box;

static bool add_extent(box *part, qo_dims shape, int64_t start, int64_t length) {
  int64_t axis = part->start.count;
  if (axis == shape.count || start < 0 || length < 0 || length > shape.at[axis] - start)
    return false;
  qo_dims_push(&part->start, start);
  qo_dims_push(&part->size, length);
  return true;
}

static bool parse_box(const char *text, qo_dims shape, box *out_part) {
  *out_part = (box){qo_dims_filled(shape.count, 0), shape};
  if (!*text) return true;
  *out_part = (box){0};
  char *next = (char *)text;
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (strtoll(next, &next, 10) != shape.at[axis]) return false;
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    if (*next++ != (axis ? ':' : ' ')) return false;
    int64_t start = 0, length = shape.at[axis];
    if (*next == '-') {
      ++next;
    } else {
      start = strtoll(next, &next, 10);
      if (*next++ != ',') return false;
      length = strtoll(next, &next, 10);
    }
    if (!add_extent(out_part, shape, start, length)) return false;
  }
  return !*next;
}

// Big-endian in n bytes whose first n bits are flipped, so that keys sort as their numbers do.
static void append_signed(qo_arena *arena, qo_string *key, int64_t value) {
  int64_t magnitude = value < 0 ? ~value : value;
  int length = 1;
  while (length < 10 && magnitude >> (7 * length - 1)) ++length;
  unsigned char bytes[10];
  for (int i = 0; i < length; ++i)
    bytes[i] = (unsigned char)(value >> QO_MIN(8 * (length - 1 - i), 63));
  for (int bit = 0; bit < length; ++bit) bytes[bit / 8] ^= (unsigned char)(0x80 >> bit % 8);
  qo_string_append(arena, key, (const char *)bytes, (size_t)length);
}

// A zero, the name with its end, the rank, and then each start and length.
static qo_wire slice_key(qo_arena *arena, const char *name, const Qo__TensorSlice *slice) {
  qo_string key = {0};
  qo_string_append(arena, &key, "\0", 1);
  qo_string_append(arena, &key, name, strlen(name));
  qo_string_append(arena, &key, "\0\1", 2);
  char rank[] = {slice->n_extent ? 1 : 0, (char)slice->n_extent};
  qo_string_append(arena, &key, rank, slice->n_extent ? 2 : 1);
  for (size_t i = 0; i < slice->n_extent; ++i) {
    append_signed(arena, &key, slice->extent[i]->start);
    append_signed(arena, &key, slice->extent[i]->has_length_case ? slice->extent[i]->length : -1);
  }
  return wire_of(key.text, key.length);
}

static bool box_of(const Qo__TensorSlice *slice, qo_dims shape, box *out_part) {
  *out_part = (box){0};
  if ((int64_t)slice->n_extent != shape.count) return false;
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    const Qo__TensorSlice__Extent *extent = slice->extent[axis];
    if (!add_extent(out_part, shape, extent->start,
                    extent->has_length_case ? extent->length : shape.at[axis]))
      return false;
  }
  return true;
}

typedef struct {
  box part;
  uint8_t *bytes;
} piece;

static box overlap(box a, box b) {
  for (int64_t axis = 0; axis < a.start.count; ++axis) {
    int64_t end = QO_MIN(a.start.at[axis] + a.size.at[axis], b.start.at[axis] + b.size.at[axis]);
    a.start.at[axis] = QO_MAX(a.start.at[axis], b.start.at[axis]);
    a.size.at[axis] = QO_MAX(end - a.start.at[axis], 0);
  }
  return a;
}

// Where `inner` has the first element of a row, within the elements of `outer`.
static int64_t row_offset(const box *outer, const box *inner, int64_t row) {
  int64_t offset = 0, stride = 1;
  for (int64_t axis = inner->size.count - 1; axis >= 0; --axis) {
    int64_t index = 0;
    if (axis < inner->size.count - 1) {
      index = row % inner->size.at[axis];
      row /= inner->size.at[axis];
    }
    offset += (inner->start.at[axis] + index - outer->start.at[axis]) * stride;
    stride *= outer->size.at[axis];
  }
  return offset;
}

static void copy_overlap(const piece *from, const piece *to, int64_t element_bytes) {
  box common = overlap(from->part, to->part);
  int64_t count = qo_dims_product(common.size);
  int64_t width = common.size.count ? common.size.at[common.size.count - 1] : 1;
  for (int64_t row = 0; row * width < count; ++row)
    memcpy(to->bytes + row_offset(&to->part, &common, row) * element_bytes,
           from->bytes + row_offset(&from->part, &common, row) * element_bytes,
           (size_t)(width * element_bytes));
}

//===--- Tensors ------------------------------------------------------------------------------===//

typedef struct {
  const char *name;
  const Qo__BundleRecord *record;
  qo_dims shape;
  int64_t element_bytes;
} stored_tensor;

typedef QO_LIST(piece) piece_list;

static bool add_piece(qo_checkpoint *c, const stored_tensor *t, const Qo__BundleRecord *record,
                      box part, piece_list *pieces, qo_error *error) {
  const uint8_t *bytes = NULL;
  if (!record || record->dtype != t->record->dtype) return damaged(c, error);
  if (!read_bytes(c, record, qo_dims_product(part.size) * t->element_bytes, &bytes, error))
    return false;
  QO_PUSH(c->arena, pieces, (piece){part, (uint8_t *)bytes});
  return true;
}

// Those that `wanted` is made of.
static bool find_pieces(qo_checkpoint *c, const stored_tensor *t, box wanted,
                        piece_list *out_pieces, qo_error *error) {
  box part = {qo_dims_filled(t->shape.count, 0), t->shape};
  if (!t->record->n_slices) return add_piece(c, t, t->record, part, out_pieces, error);
  int64_t missing = qo_dims_product(wanted.size);
  for (size_t i = 0; i < t->record->n_slices; ++i) {
    const Qo__TensorSlice *slice = t->record->slices[i];
    if (!box_of(slice, t->shape, &part)) return damaged(c, error);
    int64_t count = qo_dims_product(overlap(part, wanted).size);
    if (count > missing) return damaged(c, error);
    missing -= count;
    qo_wire key = slice_key(c->arena, t->name, slice);
    if (count && !add_piece(c, t, find_record(c, key, &qo__bundle_record__descriptor), part,
                            out_pieces, error))
      return false;
  }
  return !missing || qo_fail(error, "'%s.index' holds only a part of it", c->prefix);
}

static bool find_tensor(const qo_checkpoint *c, const char *name, stored_tensor *out_tensor,
                        qo_error *error) {
  const Qo__BundleRecord *record =
      find_record(c, wire_of(name, strlen(name)), &qo__bundle_record__descriptor);
  if (!record) {
    qo_fail(error, "'%s.index' does not list it", c->prefix);
    return false;
  }
  *out_tensor = (stored_tensor){name, record, .element_bytes = qo_data_type_size(record->dtype)};
  if (!out_tensor->element_bytes) {
    qo_fail(error, "it holds %s, and only numbers are read", qo_data_type_name(record->dtype));
    return false;
  }
  return qo_static_shape_of_proto(record->shape, &out_tensor->shape) || damaged(c, error);
}

static bool read_tensor(qo_checkpoint *c, const char *name, const char *part, int64_t max_bytes,
                        Qo__TensorProto *tensor, qo_error *error) {
  stored_tensor t = {0};
  piece wanted;
  piece_list pieces = {0};
  if (!find_tensor(c, name, &t, error)) return false;
  if (!parse_box(part, t.shape, &wanted.part))
    return qo_fail(error, "it has the shape %s, of which '%s' is no part",
                   qo_dims_format(t.shape).text, part);
  int64_t count = qo_dims_product(wanted.part.size);
  if (count > max_bytes / t.element_bytes)
    return qo_fail(error, "it has more than %" PRId64 " bytes; --max-tensor-bytes raises the limit",
                   max_bytes);
  if (!find_pieces(c, &t, wanted.part, &pieces, error)) return false;
  if (pieces.count == 1 && qo_dims_equal(pieces.at[0].part.size, wanted.part.size)) {
    wanted.bytes = pieces.at[0].bytes;
  } else {
    wanted.bytes = QO_NEW(c->arena, uint8_t, count *t.element_bytes);
    for (int64_t i = 0; i < pieces.count; ++i)
      copy_overlap(&pieces.at[i], &wanted, t.element_bytes);
  }
  tensor->dtype = t.record->dtype;
  tensor->tensor_shape = qo_shape_proto(c->arena, wanted.part.size);
  tensor->tensor_content = (ProtobufCBinaryData){(size_t)(count * t.element_bytes), wanted.bytes};
  return true;
}

Qo__TensorProto *qo_checkpoint_read(qo_checkpoint *checkpoint, const char *name, const char *part,
                                    int64_t max_bytes, qo_error *error) {
  Qo__TensorProto *tensor = qo_proto_create(checkpoint->arena, &qo__tensor_proto__descriptor);
  return read_tensor(checkpoint, name, part, max_bytes, tensor, error) ? tensor : NULL;
}
