// Pointers to the pixels under a sliding window, through which kernels read their input in place.
#ifndef QO_LIB_TENSOR_PIXELS_H
#define QO_LIB_TENSOR_PIXELS_H

#include "lib/tensor/window.h"

// Axis 0 counts images. A row is one position of the window, in row-major order.
typedef struct {
  qo_dims sizes, strides; // Of the input, without its features. The strides are in bytes.
  qo_sliding sliding;
  const int64_t *tap_offsets; // In bytes.
  const char *input;
  const char *padding; // What stands for a pixel outside the input.
} qo_pixel_grid;

// out_pixels[row * taps + tap]
void qo_find_pixels(const qo_pixel_grid *grid, int64_t first_row, int64_t rows,
                    const char **out_pixels);
// For each line of taps along the last axis, `length` pixels from where it starts in `row`.
void qo_find_pixel_lines(const qo_pixel_grid *grid, int64_t row, int64_t length,
                         const char **out_pixels);

#endif
