#include "lib/tensor/packing.h"

#include "lib/tensor/parallel.h"

#include <string.h>

typedef struct {
  qo_packing how;
  int64_t size, step, vectors, tiles;
  int64_t vector_bytes; // Of the weights of one vector of columns.
  const char *filter;
  char *out;
} job;

// Spreads `count` elements of `size` bytes, four bytes or their own size apart.
static void spread(char *restrict to, const char *restrict from, int64_t count, int64_t size) {
  if (size == 1)
    for (int64_t i = 0; i < count; ++i) to[4 * i] = from[i];
  else if (size == 2)
    for (int64_t i = 0; i < count; ++i) memcpy(to + 4 * i, from + 2 * i, 2);
  else
    memcpy(to, from, (size_t)(count * size));
}

static void pack_tile(const void *context, int64_t index, int64_t thread QO_UNUSED) {
  const job *j = context;
  const qo_packing *how = &j->how;
  int64_t lanes = how->kernel->lanes, matrix = index / j->tiles, tile = index % j->tiles;
  int64_t first = tile * how->kernel->tile_vectors;
  int64_t width = tile + 1 < j->tiles ? how->kernel->tile_vectors : j->vectors - first;
  int64_t count = QO_MIN(width * lanes, how->columns - first * lanes);
  int64_t in_last = QO_MIN(lanes, count), whole = count % lanes ? (width - 1) * lanes : count;
  int64_t lane_bytes = j->step * j->size, row_bytes = how->groups * how->columns * j->size;
  char *to = j->out + (matrix * j->vectors + first) * j->vector_bytes;
  const char *from = j->filter + matrix / how->groups * how->taps * how->depth * row_bytes +
                     (matrix % how->groups * how->columns + first * lanes) * j->size;
  if (how->depth % j->step || count < lanes) memset(to, 0, (size_t)(width * j->vector_bytes));
  for (int64_t tap = 0; tap < how->taps; ++tap) {
    for (int64_t k = 0; k < how->depth; k += j->step, to += width * lanes * lane_bytes) {
      for (int64_t i = 0; i < QO_MIN(j->step, how->depth - k); ++i, from += row_bytes) {
        spread(to + i * j->size, from, whole, j->size);
        if (whole < count)
          spread(to + whole * lane_bytes + i * j->size, from + (count - in_last) * j->size, in_last,
                 j->size);
      }
    }
  }
}

static qo_tensor *pack(qo_workspace *ws, const qo_product *p, const void *context) {
  const qo_packing *how = context;
  job j = {.how = *how,
           .size = qo_dtype_size(how->dtype),
           .step = qo_packing_step(how->dtype),
           .vectors = qo_divide_up(how->columns, how->kernel->lanes)};
  qo_tensor *filter = qo_compute(ws, qo_product_filter(ws, p, how->dtype));
  qo_dims vector = QO_DIMS(how->taps, qo_divide_up(how->depth, j.step), how->kernel->lanes, j.step);
  qo_tensor *packed = qo_tensor_new_from(
      filter, how->dtype, qo_dims_concat(QO_DIMS(p->batches, how->groups, j.vectors), vector));
  if (!packed) return NULL;
  j.tiles = qo_tile_count(j.vectors, how->kernel->tile_vectors);
  j.vector_bytes = qo_dims_product(vector) * j.size;
  j.filter = qo_elements_for(packed, filter);
  j.out = qo_address_of(packed);
  qo_launch(packed, qo_threads_for(ws, packed->count), p->batches * how->groups * j.tiles,
            pack_tile, &j, sizeof j);
  return packed;
}

qo_tensor *qo_pack_filter(qo_workspace *ws, const qo_product *p, const qo_packing *how) {
  qo_dims variant = QO_DIMS(ws->isa, how->dtype, how->taps, how->groups);
  return qo_derive_from_filter(ws, p, pack, how, &variant);
}
