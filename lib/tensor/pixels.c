#include "lib/tensor/pixels.h"

#include "lib/tensor/loops.h"
#include "lib/tensor/parallel.h"

// Over the first `rank` axes.
static void count_up(int64_t *coordinates, const qo_dims *limits, int64_t rank) {
  for (int64_t axis = rank - 1; axis >= 0 && ++coordinates[axis] == limits->at[axis]; --axis)
    coordinates[axis] = 0;
}

static void find_position(const qo_pixel_grid *g, int64_t row, int64_t *out_position) {
  const qo_dims *counts = &g->sliding.output;
  for (int64_t axis = counts->count - 1; axis > 0; row /= counts->at[axis--])
    out_position[axis] = row % counts->at[axis];
  out_position[0] = row;
}

// From a window's first element to its last.
static int64_t reach(const qo_window *w, int64_t axis) {
  return (w->sizes.at[axis] - 1) * w->window_dilations.at[axis];
}

static int64_t corner_of(const qo_window *w, const int64_t *position, int64_t axis) {
  return position[axis] * w->strides.at[axis] - w->low.at[axis];
}

// Where an `element` of the window lies along the first `rank` axes, or NULL in the padding.
static const char *find_element(const qo_pixel_grid *g, const int64_t *position,
                                const int64_t *element, int64_t rank) {
  const qo_window *w = &g->sliding.window;
  const char *pixel = g->input;
  for (int64_t axis = 0; axis < rank; ++axis) {
    int64_t at = corner_of(w, position, axis) + element[axis] * w->window_dilations.at[axis];
    if (at < 0 || at >= g->sizes.at[axis]) return NULL;
    pixel += at * g->strides.at[axis];
  }
  return pixel;
}

static void find_window(const qo_pixel_grid *g, const int64_t *position, const char **out_pixels) {
  const qo_window *w = &g->sliding.window;
  int64_t rank = g->sizes.count, offset = 0, axis = 0;
  for (; axis < rank; ++axis) {
    int64_t corner = corner_of(w, position, axis);
    if (corner < 0 || corner + reach(w, axis) >= g->sizes.at[axis]) break;
    offset += corner * g->strides.at[axis];
  }
  if (axis == rank) {
    for (int64_t tap = 0; tap < g->sliding.taps; ++tap)
      out_pixels[tap] = g->input + offset + g->tap_offsets[tap];
    return;
  }
  int64_t element[QO_MAX_RANK] = {0};
  for (int64_t tap = 0; tap < g->sliding.taps; ++tap, count_up(element, &w->sizes, rank)) {
    const char *pixel = find_element(g, position, element, rank);
    out_pixels[tap] = pixel ? pixel : g->padding;
  }
}

void qo_find_pixels(const qo_pixel_grid *g, int64_t first_row, int64_t rows,
                    const char **out_pixels) {
  const qo_window *w = &g->sliding.window;
  const qo_dims *counts = &g->sliding.output;
  int64_t position[QO_MAX_RANK] = {0}, taps = g->sliding.taps, last = QO_MAX(counts->count - 1, 0);
  find_position(g, first_row, position);
  int64_t stride = w->strides.at[last], room = g->sizes.at[last] - reach(w, last);
  for (int64_t run; rows > 0; rows -= run, out_pixels += run * taps) {
    find_window(g, position, out_pixels);
    // Until it meets an edge, the window slides along the last axis, and so do its pixels.
    int64_t left = corner_of(w, position, last);
    run = left >= 0 && left < room ? qo_divide_up(room - left, stride) : 1;
    run = QO_MIN(run, QO_MIN(rows, counts->at[last] - position[last]));
    for (int64_t tap = 0; run > 1 && tap < taps; ++tap) {
      const char *pixel = out_pixels[tap], **out = out_pixels + tap;
      int64_t step = pixel == g->padding ? 0 : stride * g->strides.at[last];
      for (int64_t i = 1; i < run; ++i) *(out += taps) = pixel += step;
    }
    position[last] += run - 1;
    count_up(position, counts, counts->count);
  }
}

QO_HOT static void fill(const char **out_pixels, int64_t count, const char *first, int64_t step) {
  for (int64_t i = 0; i < count; ++i) out_pixels[i] = first + i * step;
}

void qo_find_pixel_lines(const qo_pixel_grid *g, int64_t row, int64_t length,
                         const char **out_pixels) {
  const qo_window *w = &g->sliding.window;
  int64_t position[QO_MAX_RANK] = {0}, element[QO_MAX_RANK] = {0};
  int64_t last = QO_MAX(g->sizes.count - 1, 0), step = g->strides.at[last];
  find_position(g, row, position);
  int64_t left = corner_of(w, position, last), first = QO_MIN(QO_MAX(-left, 0), length);
  int64_t inside = QO_MIN(g->sizes.at[last] - left, length) - first;
  for (int64_t tap = 0; tap < g->sliding.taps; tap += w->sizes.at[last], out_pixels += length) {
    const char *line = find_element(g, position, element, last);
    int64_t count = line ? QO_MAX(inside, 0) : 0;
    for (int64_t i = 0; i < first; ++i) out_pixels[i] = g->padding;
    if (count) fill(out_pixels + first, count, line + (left + first) * step, step);
    for (int64_t i = first + count; i < length; ++i) out_pixels[i] = g->padding;
    count_up(element, &w->sizes, last);
  }
}
