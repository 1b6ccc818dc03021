#include "lib/tensor/print.h"

enum { MAX_IN_FULL = 1000, EDGE = 3 };

// Prints the `count` elements from `first` on, which span the axes from `axis` on.
static void print_part(FILE *stream, qo_tensor *x, int64_t axis, int64_t first, int64_t count) {
  if (axis == x->shape.count) {
    fputs(qo_tensor_format_element(x, first).text, stream);
    return;
  }
  int64_t size = count ? x->shape.at[axis] : 0;
  fputc('[', stream);
  for (int64_t i = 0; i < size; ++i) {
    if (i && axis + 1 == x->shape.count) fputs(", ", stream);
    if (i && axis + 1 < x->shape.count) fprintf(stream, ",\n%*s", (int)axis + 1, "");
    if (x->count > MAX_IN_FULL && i == EDGE && size > 2 * EDGE + 1) {
      fputs("...", stream);
      i = size - EDGE - 1;
    } else {
      print_part(stream, x, axis + 1, first + i * (count / size), count / size);
    }
  }
  fputc(']', stream);
}

void qo_tensor_print(FILE *stream, qo_tensor *tensor) {
  print_part(stream, tensor, 0, 0, tensor->count);
}
