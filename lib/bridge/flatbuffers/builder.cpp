#include "lib/bridge/flatbuffers/tables.h"

#include <flatbuffers/flatbuffers.h>

using namespace flatbuffers;

struct qo_flat_builder {
  FlatBufferBuilder buffer;
  bool isFull = false;

  // The library only asserts this. The margin is for a part's own header and padding.
  bool hasRoom(size_t size) {
    constexpr size_t margin = 1 << 12;
    isFull |= size + margin + buffer.GetSize() > QO_FLAT_MAX_SIZE;
    return !isFull;
  }

  template <typename Stored, typename Given>
  qo_flat_part addVector(const Given *values, int64_t count) {
    std::vector<Stored> stored(values, values + count);
    if (!hasRoom(stored.size() * sizeof(Stored))) return {};
    return {buffer.CreateVector(stored).o};
  }

  template <typename Stored> void addInt(voffset_t slot, const qo_flat_entry &entry) {
    buffer.AddElement(slot, static_cast<Stored>(entry.integer),
                      static_cast<Stored>(entry.field.fallback));
  }

  void add(const qo_flat_entry &entry) {
    voffset_t slot = FieldIndexToOffset(static_cast<voffset_t>(entry.field.id));
    if (entry.part.offset) return buffer.AddOffset(slot, Offset<void>(entry.part.offset));
    switch (entry.field.type) {
    case QO_FLAT_BOOL:
    case QO_FLAT_I8:
    case QO_FLAT_U8: return addInt<uint8_t>(slot, entry);
    case QO_FLAT_U16: return addInt<uint16_t>(slot, entry);
    case QO_FLAT_I32:
    case QO_FLAT_U32: return addInt<uint32_t>(slot, entry);
    case QO_FLAT_I64: return addInt<int64_t>(slot, entry);
    case QO_FLAT_F32: return buffer.AddElement(slot, static_cast<float>(entry.number), 0.0F);
    case QO_FLAT_STRING:
    case QO_FLAT_TABLE: return;
    }
  }
};

qo_flat_builder *qo_flat_builder_create(void) { return new qo_flat_builder; }

void qo_flat_builder_destroy(qo_flat_builder *builder) { delete builder; }

qo_flat_part qo_flat_add_string(qo_flat_builder *builder, const char *text) {
  if (!builder->hasRoom(strlen(text))) return {};
  return {builder->buffer.CreateString(text).o};
}

qo_flat_part qo_flat_add_bytes(qo_flat_builder *builder, const void *bytes, size_t size) {
  if (!builder->hasRoom(size)) return {};
  builder->buffer.ForceVectorAlignment(size, 1, 16);
  return {builder->buffer.CreateVector(static_cast<const uint8_t *>(bytes), size).o};
}

qo_flat_part qo_flat_add_ints(qo_flat_builder *builder, qo_flat_type type, const int64_t *values,
                              int64_t count) {
  return type == QO_FLAT_I64 ? builder->addVector<int64_t>(values, count)
                             : builder->addVector<int32_t>(values, count);
}

qo_flat_part qo_flat_add_floats(qo_flat_builder *builder, const double *values, int64_t count) {
  return builder->addVector<float>(values, count);
}

qo_flat_part qo_flat_add_parts(qo_flat_builder *builder, const qo_flat_part *parts, int64_t count) {
  std::vector<Offset<void>> offsets(static_cast<size_t>(count));
  for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = parts[i].offset;
  return builder->addVector<Offset<void>>(offsets.data(), count);
}

qo_flat_part qo_flat_add_table(qo_flat_builder *builder, const qo_flat_entry *entries,
                               int64_t count) {
  if (!builder->hasRoom(0)) return {};
  uoffset_t start = builder->buffer.StartTable();
  for (int64_t i = 0; i < count; ++i) builder->add(entries[i]);
  return {builder->buffer.EndTable(start)};
}

const void *qo_flat_finish(qo_flat_builder *builder, qo_flat_part root, const char *identifier,
                           size_t *out_size) {
  if (!builder->hasRoom(0)) return nullptr;
  builder->buffer.Finish(Offset<void>(root.offset), identifier);
  *out_size = builder->buffer.GetSize();
  return builder->buffer.GetBufferPointer();
}
