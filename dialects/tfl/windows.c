#include "dialects/tfl/windows.h"

static int64_t factor(MlirOperation op, const char *name) {
  return QO_MAX(qo_as_int(qo_attr(op, name)), 1);
}

bool qo_tfl_geometry(MlirOperation op, qo_dims shape, qo_dims sizes, qo_tf_geometry *out_geometry,
                     qo_error *error) {
  static const char *const strides[] = {"stride_d", "stride_h", "stride_w"};
  static const char *const dilations[] = {"dilation_d_factor", "dilation_h_factor",
                                          "dilation_w_factor"};
  *out_geometry = (qo_tf_geometry){.window = {.sizes = sizes}, .result_shape = shape};
  qo_window *window = &out_geometry->window;
  bool fits = shape.count == sizes.count + 2;
  for (int64_t i = 0; fits && i < sizes.count; ++i) {
    int64_t named = QO_COUNT(strides) - sizes.count + i, size = shape.at[i + 1], taps = sizes.at[i];
    int64_t stride = factor(op, strides[named]), dilation = factor(op, dilations[named]);
    int64_t low = 0, high = 0;
    fits = size <= INT32_MAX && taps <= INT32_MAX && taps != 0;
    if (fits && qo_attr_is(op, "padding", "SAME"))
      qo_tf_same_padding(size, taps, stride, dilation, &low, &high);
    qo_dims_push(&window->strides, stride);
    qo_dims_push(&window->window_dilations, dilation);
    qo_dims_push(&window->low, low);
    qo_dims_push(&window->high, high);
    out_geometry->result_shape.at[i + 1] =
        !fits || size == QO_DYNAMIC || taps == QO_DYNAMIC
            ? QO_DYNAMIC
            : QO_MAX(size + low + high - (taps - 1) * dilation - 1 + stride, 0) / stride;
  }
  return fits || qo_fail(error, "cannot slide a window of %s over %s", qo_dims_format(sizes).text,
                         qo_dims_format(shape).text);
}
