#include "quant-opt/support.h"

#include "lib/support/tool.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 4096 };

struct qo_arena_chunk {
  struct qo_arena_chunk *next;
  max_align_t bytes[];
};

void *qo_alloc(int64_t count, size_t size) {
  void *memory = calloc((size_t)QO_MAX(count, 1), QO_MAX(size, 1));
  if (!memory) qo_out_of_memory();
  return memory;
}

void qo_arena_clear(qo_arena *arena) {
  while (arena->chunks) {
    struct qo_arena_chunk *next = arena->chunks->next;
    free(arena->chunks);
    arena->chunks = next;
  }
  arena->unused = 0;
}

void *qo_arena_alloc(qo_arena *arena, int64_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) qo_out_of_memory();
  bytes = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
  if (!arena->chunks || bytes > arena->unused) {
    arena->unused = QO_MAX(bytes, CHUNK_BYTES);
    struct qo_arena_chunk *chunk = qo_alloc(1, sizeof *chunk + arena->unused);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
  }
  arena->unused -= bytes;
  return (char *)arena->chunks->bytes + arena->unused;
}

void *qo_list_grow(qo_arena *arena, void *items, int64_t count, int64_t *capacity, size_t size) {
  if (items && count < *capacity) return items;
  *capacity = QO_MAX(2 * count, 8);
  void *larger = qo_arena_alloc(arena, *capacity, size);
  return items ? memcpy(larger, items, (size_t)count * size) : larger;
}
