#include "lib/bridge/flatbuffers/tables.h"

#include <flatbuffers/flatbuffers.h>

using namespace flatbuffers;

struct qo_flat_reader {
  const uint8_t *start;
  Verifier verifier;
  bool isDamaged = false;
  int64_t bytesRead = 0;

  bool check(bool isValid) {
    isDamaged |= !isValid;
    return isValid;
  }

  // Where the offset at `at` leads, or null.
  const uint8_t *follow(const uint8_t *at) {
    if (!at) return nullptr;
    uoffset_t offset = verifier.VerifyOffset(static_cast<size_t>(at - start));
    return check(offset != 0) ? at + offset : nullptr;
  }

  qo_flat_table table(const uint8_t *offset) {
    const uint8_t *at = follow(offset);
    bool isValid = at && check(verifier.VerifyTableStart(at) && verifier.EndTable());
    return {this, isValid ? at : nullptr};
  }
};

namespace {

size_t sizeOf(qo_flat_type type) {
  if (type == QO_FLAT_BOOL || type == QO_FLAT_I8 || type == QO_FLAT_U8) return 1;
  return type == QO_FLAT_U16 ? 2 : type == QO_FLAT_I64 ? 8 : 4;
}

// The verifier does not align the elements of a vector.
template <typename T> T load(const uint8_t *at) {
  T value;
  memcpy(&value, at, sizeof value);
  return EndianScalar(value);
}

int64_t loadInt(const uint8_t *at, qo_flat_type type) {
  switch (type) {
  case QO_FLAT_I8: return load<int8_t>(at);
  case QO_FLAT_U16: return load<uint16_t>(at);
  case QO_FLAT_I32: return load<int32_t>(at);
  case QO_FLAT_U32: return load<uint32_t>(at);
  case QO_FLAT_I64: return load<int64_t>(at);
  default: return *at;
  }
}

const uint8_t *findField(qo_flat_table table, int64_t id, size_t size) {
  if (!table.at) return nullptr;
  voffset_t offset = reinterpret_cast<const Table *>(table.at)->GetOptionalFieldOffset(
      FieldIndexToOffset(static_cast<voffset_t>(id)));
  table.reader->bytesRead += 1;
  return offset && table.reader->check(
                       table.reader->verifier.VerifyFieldStruct(table.at, offset, size, size))
             ? table.at + offset
             : nullptr;
}

const uint8_t *findItem(qo_flat_vector vector, int64_t index) {
  if (index < 0 || index >= vector.count) return nullptr;
  return vector.at + static_cast<size_t>(index) * sizeOf(vector.type);
}

} // namespace

qo_flat_reader *qo_flat_reader_create(const void *bytes, size_t size) {
  const auto *start = static_cast<const uint8_t *>(bytes);
  Verifier::Options options;
  options.max_tables = std::numeric_limits<uoffset_t>::max();
  return new qo_flat_reader{start, Verifier(start, std::min(size, QO_FLAT_MAX_SIZE), options)};
}

void qo_flat_reader_destroy(qo_flat_reader *reader) { delete reader; }

bool qo_flat_is_damaged(const qo_flat_reader *reader) { return reader->isDamaged; }

int64_t qo_flat_bytes_read(const qo_flat_reader *reader) { return reader->bytesRead; }

qo_flat_table qo_flat_root(qo_flat_reader *reader) { return reader->table(reader->start); }

int64_t qo_flat_int(qo_flat_table table, qo_flat_field field) {
  const uint8_t *at = findField(table, field.id, sizeOf(field.type));
  return at ? loadInt(at, field.type) : field.fallback;
}

double qo_flat_float(qo_flat_table table, qo_flat_field field) {
  const uint8_t *at = findField(table, field.id, sizeof(float));
  return at ? load<float>(at) : 0;
}

const char *qo_flat_string(qo_flat_table table, qo_flat_field field) {
  qo_flat_reader *reader = table.reader;
  const auto *text = reinterpret_cast<const String *>(
      reader->follow(findField(table, field.id, sizeof(uoffset_t))));
  if (!text || !reader->check(reader->verifier.VerifyString(text))) return "";
  reader->bytesRead += text->size();
  return text->c_str();
}

qo_flat_table qo_flat_child(qo_flat_table table, qo_flat_field field) {
  return table.reader->table(findField(table, field.id, sizeof(uoffset_t)));
}

qo_flat_vector qo_flat_items(qo_flat_table table, qo_flat_field field) {
  qo_flat_reader *reader = table.reader;
  const uint8_t *at = reader->follow(findField(table, field.id, sizeof(uoffset_t)));
  if (!at || !reader->check(reader->verifier.VerifyVectorOrString(at, sizeOf(field.type))))
    return {reader, field.type, nullptr, 0};
  int64_t count = load<uoffset_t>(at);
  reader->bytesRead += count * static_cast<int64_t>(sizeOf(field.type));
  return {reader, field.type, at + sizeof(uoffset_t), count};
}

int64_t qo_flat_int_at(qo_flat_vector vector, int64_t index) {
  const uint8_t *at = findItem(vector, index);
  return at ? loadInt(at, vector.type) : 0;
}

double qo_flat_float_at(qo_flat_vector vector, int64_t index) {
  const uint8_t *at = findItem(vector, index);
  return at ? load<float>(at) : 0;
}

qo_flat_table qo_flat_table_at(qo_flat_vector vector, int64_t index) {
  return vector.reader->table(findItem(vector, index));
}
