// The portable panel kernels, and the choice among all.
#include "lib/tensor/panel.h"

#include <string.h>

// `STEP` values of k lie together in the weights. `element` is what column `c` multiplies with.
// Integer sums are unsigned, so that they wrap.
#define PANEL_KERNEL(name, In, Sum, STEP, element)                                                 \
  static void name(const qo_block_product *b) {                                                    \
    for (int64_t column = 0; column < b->columns; column += QO_PANEL_COLUMNS) {                    \
      for (int64_t row = 0; row < b->rows; ++row) {                                                \
        __typeof__(Sum) sums[QO_PANEL_COLUMNS] = {0}, *out = b->out;                               \
        const __typeof__(In) *w = b->weights;                                                      \
        w += column * b->taps * b->depth;                                                          \
        for (int64_t tap = 0; tap < b->taps; ++tap) {                                              \
          const __typeof__(In) *x = (const void *)(b->pixels[row * b->taps + tap] + b->offset);    \
          for (int64_t k = 0; k < b->depth; k += (STEP), w += (int64_t)(STEP) * QO_PANEL_COLUMNS)  \
            for (int64_t c = 0; c < QO_PANEL_COLUMNS; ++c)                                         \
              for (int64_t i = 0; i < (STEP); ++i)                                                 \
                sums[c] += (Sum)((element) * w[c * (STEP) + i]);                                   \
        }                                                                                          \
        size_t count = (size_t)QO_MIN(b->columns - column, QO_PANEL_COLUMNS);                      \
        memcpy(out + row * b->out_stride + column, sums, count * sizeof *out);                     \
      }                                                                                            \
    }                                                                                              \
  }

PANEL_KERNEL(panels_i16, int16_t, uint32_t, 2, x[k + i])
PANEL_KERNEL(panels_i64, uint64_t, uint64_t, 1, x[k])
PANEL_KERNEL(panels_f32, float, float, 1, x[k])
PANEL_KERNEL(panels_f64, double, double, 1, x[k])
PANEL_KERNEL(panels_depthwise, float, float, 1, x[column + c])

qo_isa qo_best_isa(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni")) return QO_ISA_AVX512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return QO_ISA_AVX2;
#endif
  return QO_ISA_PORTABLE;
}

qo_panel_kernel qo_panel_kernel_for(qo_isa isa QO_UNUSED, qo_dtype dtype, bool is_depthwise) {
#ifdef __x86_64__
  if (isa != QO_ISA_PORTABLE && (dtype == QO_I16 || dtype == QO_F32)) {
    const qo_vector_kernels *all = isa == QO_ISA_AVX512 ? &qo_avx512_kernels : &qo_avx2_kernels;
    qo_panel_loop run = is_depthwise ? all->depthwise : dtype == QO_F32 ? all->f32 : all->i16;
    return (qo_panel_kernel){run, .has_tails = true};
  }
#endif
  switch (dtype) {
  case QO_I16: return (qo_panel_kernel){.run = panels_i16};
  case QO_F32: return (qo_panel_kernel){.run = is_depthwise ? panels_depthwise : panels_f32};
  case QO_F64: return (qo_panel_kernel){.run = panels_f64};
  default: return (qo_panel_kernel){.run = panels_i64};
  }
}
