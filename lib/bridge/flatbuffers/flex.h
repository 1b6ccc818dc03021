// FlexBuffers, the kind of FlatBuffers that needs no schema, as a tree of plain values.
#ifndef QO_LIB_BRIDGE_FLATBUFFERS_FLEX_H
#define QO_LIB_BRIDGE_FLATBUFFERS_FLEX_H

#include "quant-opt/support.h"

QO_BEGIN_C

typedef enum {
  QO_FLEX_NULL,
  QO_FLEX_BOOL,
  QO_FLEX_INT,
  QO_FLEX_FLOAT,
  QO_FLEX_BYTES, // A string or a blob.
  QO_FLEX_LIST,
  QO_FLEX_MAP,
} qo_flex_kind;

typedef struct qo_flex {
  qo_flex_kind kind;
  const char *key; // Of an item of a map.
  int64_t integer; // 0 or 1 for a boolean.
  double number;
  int64_t count; // Of the bytes or the items.
  const char *bytes;
  const struct qo_flex *items;
} qo_flex;

// Verifies the buffer and reads all of it. The tree belongs to `arena`.
bool qo_flex_read(qo_arena *arena, const void *bytes, size_t size, qo_flex *out_root,
                  qo_error *error);

QO_END_C
#endif
