#include "dialects/tf/shape_list.h"

#include <errno.h>
#include <stdlib.h>

bool qo_tf_parse_next_shape(const char **text, qo_dims *out_shape) {
  *out_shape = QO_NO_DIMS;
  while (**text && **text != ':') {
    char *end;
    errno = 0;
    int64_t size = strtoll(*text, &end, 10);
    if (**text == '?') {
      ++end;
      size = -1;
    }
    if (end == *text || errno || size < -1 || out_shape->count == QO_MAX_RANK) return false;
    qo_dims_push(out_shape, size < 0 ? QO_DYNAMIC : size);
    *text = end + (*end == ',');
  }
  *text += **text == ':';
  return true;
}
