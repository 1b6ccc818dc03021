#include "lib/formats/sorted_table.h"

#include <stdlib.h>
#include <string.h>

enum {
  FOOTER_BYTES = 48,
  TRAILER_BYTES = 5, // Of a block: its compression and its checksum.
  // Keys share their starts, but writers spell out every sixteenth.
  MAX_KEY_BYTES_PER_BYTE = 64,
};
static const uint64_t magic = 0xDB4775248B80FB57;

typedef struct {
  qo_arena *arena;
  const qo_checksums *checksums;
  qo_wire file;
  size_t key_bytes_left;
  qo_error *error;
} reader;

static bool damaged(reader *r) { return qo_fail(r->error, "it is damaged"); }

static int compare_rows(const void *a, const void *b) {
  qo_wire x = ((const qo_table_row *)a)->key, y = ((const qo_table_row *)b)->key;
  int order = memcmp(x.next, y.next, QO_MIN(x.left, y.left));
  return order ? order : QO_COMPARE(x.left, y.left);
}

// The rows of the block that `handle` locates, which must not start before *end. Moves that on.
static bool find_block(reader *r, qo_wire handle, uint64_t *end, qo_wire *out_rows) {
  uint64_t offset, size;
  qo_wire rest = r->file, before, block, trailer;
  if (!qo_wire_varint(&handle, &offset) || !qo_wire_varint(&handle, &size) || offset < *end ||
      !qo_wire_take(&rest, offset, &before) || !qo_wire_take(&rest, size, &block) ||
      !qo_wire_take(&rest, TRAILER_BYTES, &trailer) || size < sizeof(uint32_t))
    return damaged(r);
  *end = offset + size;
  uint32_t checksum, restart_count;
  memcpy(&checksum, trailer.next + 1, sizeof checksum);
  if (checksum != qo_checksum_of(r->checksums, block.next, size + 1))
    return qo_fail(r->error, "it is damaged: a block fails its checksum");
  if (trailer.next[0]) return qo_fail(r->error, "it is compressed, as TensorFlow's never are");
  memcpy(&restart_count, block.next + size - sizeof restart_count, sizeof restart_count);
  uint64_t restart_bytes = ((uint64_t)restart_count + 1) * sizeof restart_count;
  return (restart_bytes <= size && qo_wire_take(&block, size - restart_bytes, out_rows)) ||
         damaged(r);
}

static bool read_block(reader *r, qo_wire handle, uint64_t *end, qo_sorted_table *table) {
  qo_wire rows = {0}, previous = {0};
  if (!find_block(r, handle, end, &rows)) return false;
  while (rows.left) {
    uint64_t shared, own, value_size;
    qo_wire tail;
    qo_table_row row;
    if (!qo_wire_varint(&rows, &shared) || !qo_wire_varint(&rows, &own) ||
        !qo_wire_varint(&rows, &value_size) || !qo_wire_take(&rows, own, &tail) ||
        !qo_wire_take(&rows, value_size, &row.value) || shared > previous.left ||
        shared + own > r->key_bytes_left)
      return damaged(r);
    r->key_bytes_left -= shared + own;
    uint8_t *key = QO_NEW(r->arena, uint8_t, (int64_t)(shared + own) + 1);
    if (shared) memcpy(key, previous.next, shared);
    memcpy(key + shared, tail.next, own);
    previous = row.key = (qo_wire){key, shared + own};
    if (table->count && compare_rows(&table->at[table->count - 1], &row) >= 0) return damaged(r);
    QO_PUSH(r->arena, table, row);
  }
  return true;
}

bool qo_sorted_table_read(qo_arena *arena, const qo_checksums *checksums, qo_wire file,
                          qo_sorted_table *out_table, qo_error *error) {
  *out_table = (qo_sorted_table){0};
  if (file.left < FOOTER_BYTES ||
      memcmp(file.next + file.left - sizeof magic, &magic, sizeof magic) != 0)
    return qo_fail(error, "it is truncated, or is no index of a checkpoint");
  reader r = {arena, checksums, file, file.left * MAX_KEY_BYTES_PER_BYTE, error};
  qo_wire footer = {file.next + file.left - FOOTER_BYTES, FOOTER_BYTES};
  uint64_t meta_offset, meta_size, index_end = 0, data_end = 0;
  if (!qo_wire_varint(&footer, &meta_offset) || !qo_wire_varint(&footer, &meta_size))
    return damaged(&r);
  qo_sorted_table blocks = {0};
  if (!read_block(&r, footer, &index_end, &blocks)) return false;
  for (int64_t i = 0; i < blocks.count; ++i)
    if (!read_block(&r, blocks.at[i].value, &data_end, out_table)) return false;
  return true;
}

const qo_wire *qo_sorted_table_find(const qo_sorted_table *table, qo_wire key) {
  if (!table->count) return NULL;
  const qo_table_row *row = bsearch(&(qo_table_row){.key = key}, table->at, (size_t)table->count,
                                    sizeof *row, compare_rows);
  return row ? &row->value : NULL;
}
