#include "lib/bridge/flatbuffers/flex.h"

#include <flatbuffers/flexbuffers.h>

namespace {

// Values can be shared, so a small buffer could stand for a tree of any size.
constexpr size_t maxExpansion = 64;

class TreeReader {
public:
  TreeReader(qo_arena *arena, size_t size) : arena(arena), budget(maxExpansion * size) {}

  bool read(flexbuffers::Reference from, qo_flex &to) {
    if (from.IsMap()) return readMap(from.AsMap(), to);
    if (from.IsUntypedVector()) return readItems(from.AsVector(), to);
    if (from.IsTypedVector()) return readItems(from.AsTypedVector(), to);
    if (from.IsFixedTypedVector()) return readItems(from.AsFixedTypedVector(), to);
    if (from.IsKey()) return readBytes(from.AsKey(), strlen(from.AsKey()), to);
    if (from.IsString() || from.IsBlob())
      return readBytes(reinterpret_cast<const char *>(from.AsBlob().data()), from.AsBlob().size(),
                       to);
    if (from.IsNull()) return true;
    to.kind = from.IsFloat() ? QO_FLEX_FLOAT : from.IsBool() ? QO_FLEX_BOOL : QO_FLEX_INT;
    to.number = from.AsDouble();
    if (!from.IsFloat()) to.integer = from.AsInt64();
    return true;
  }

private:
  bool spend(size_t amount) {
    if (amount > budget) return false;
    budget -= amount;
    return true;
  }

  bool readBytes(const char *bytes, size_t size, qo_flex &to) {
    to.kind = QO_FLEX_BYTES;
    to.bytes = bytes;
    to.count = static_cast<int64_t>(size);
    return spend(size);
  }

  template <typename Items> bool readItems(const Items &from, qo_flex &to) {
    size_t count = Items(from).size();
    if (!spend(count * sizeof(int64_t))) return false;
    to.kind = QO_FLEX_LIST;
    to.count = static_cast<int64_t>(count);
    qo_flex *items = QO_NEW(arena, qo_flex, to.count);
    to.items = items;
    for (size_t i = 0; i < count; ++i)
      if (!read(from[i], items[i])) return false;
    return true;
  }

  bool readMap(const flexbuffers::Map &from, qo_flex &to) {
    flexbuffers::TypedVector keys = from.Keys();
    if (keys.size() != from.size() || !readItems(from.Values(), to)) return false;
    to.kind = QO_FLEX_MAP;
    for (size_t i = 0; i < keys.size(); ++i) {
      const_cast<qo_flex &>(to.items[i]).key = keys[i].AsKey();
      if (!spend(strlen(to.items[i].key))) return false;
    }
    return true;
  }

  qo_arena *arena;
  size_t budget;
};

} // namespace

bool qo_flex_read(qo_arena *arena, const void *bytes, size_t size, qo_flex *out_root,
                  qo_error *error) {
  *out_root = {};
  if (size >= FLATBUFFERS_MAX_BUFFER_SIZE) return qo_fail(error, "it has 2 GiB or more");
  // The copy is aligned, and its NUL ends a key that the verifier lets run to the end.
  auto *copy = QO_NEW(arena, uint8_t, static_cast<int64_t>(size) + 1);
  memcpy(copy, bytes, size);
  return (flexbuffers::VerifyBuffer(copy, size) &&
          TreeReader(arena, size).read(flexbuffers::GetRoot(copy, size), *out_root)) ||
         qo_fail(error, "it is no valid FlexBuffer");
}
