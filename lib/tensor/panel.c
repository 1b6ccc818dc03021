// The portable panel kernels, and the choice among all.
#include "lib/tensor/panel.h"

#include <string.h>

// `STEP` values of k lie together in the weights. Integer sums are unsigned, so that they wrap.
#define PANEL_KERNEL(name, In, Sum, STEP)                                                          \
  static void name(const qo_panel *p) {                                                            \
    for (int64_t row = 0; row < p->rows; ++row) {                                                  \
      __typeof__(Sum) sums[QO_PANEL_COLUMNS] = {0};                                                \
      const __typeof__(In) *w = p->weights;                                                        \
      for (int64_t tap = 0; tap < p->taps; ++tap) {                                                \
        const __typeof__(In) *x = p->input;                                                        \
        x += p->row_offsets[row] + p->tap_offsets[tap];                                            \
        for (int64_t k = 0; k < p->depth; k += (STEP), w += (int64_t)(STEP) * QO_PANEL_COLUMNS)    \
          for (int64_t column = 0; column < QO_PANEL_COLUMNS; ++column)                            \
            for (int64_t i = 0; i < (STEP); ++i)                                                   \
              sums[column] += (Sum)(x[k + i] * w[column * (STEP) + i]);                            \
      }                                                                                            \
      memcpy((__typeof__(Sum) *)p->out + row * p->out_stride, sums, sizeof sums);                  \
    }                                                                                              \
  }

PANEL_KERNEL(panel_i16, int16_t, uint32_t, 2)
PANEL_KERNEL(panel_i64, uint64_t, uint64_t, 1)
PANEL_KERNEL(panel_f32, float, float, 1)
PANEL_KERNEL(panel_f64, double, double, 1)

qo_panel_kernel qo_panel_kernel_for(qo_dtype dtype) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (dtype == QO_I16) return qo_panel_i16_avx2;
    if (dtype == QO_F32) return qo_panel_f32_avx2;
  }
#endif
  switch (dtype) {
  case QO_I16: return panel_i16;
  case QO_F32: return panel_f32;
  case QO_F64: return panel_f64;
  default: return panel_i64;
  }
}
