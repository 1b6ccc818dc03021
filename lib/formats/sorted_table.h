// LevelDB's table of sorted keys, which is the index of a checkpoint:
// https://github.com/google/leveldb/blob/main/doc/table_format.md
#ifndef QO_LIB_FORMATS_SORTED_TABLE_H
#define QO_LIB_FORMATS_SORTED_TABLE_H

#include "lib/formats/checksums.h"
#include "lib/formats/proto_wire.h"

typedef struct {
  qo_wire key, value;
} qo_table_row;
typedef QO_LIST(qo_table_row) qo_sorted_table;

// Verifies each block. The table belongs to `arena`, and its values point into `file`.
bool qo_sorted_table_read(qo_arena *arena, const qo_checksums *checksums, qo_wire file,
                          qo_sorted_table *out_table, qo_error *error);
// NULL if the key is absent.
const qo_wire *qo_sorted_table_find(const qo_sorted_table *table, qo_wire key);

#endif
