// The gradients of Fourier transforms, whose matrices are symmetric.
#include "passes/gradient/rules.h"

#include "dialects/stablehlo/attrs.h"

static MlirValue transform(qo_builder *b, MlirOperation op, const char *kind, MlirValue x,
                           MlirType type) {
  return qo_emit(b, "fft", type, QO_VALUES(x),
                 QO_ATTRS({"fft_type", qo_hlo_enum_attr(b->context, QO_HLO_FFT_TYPE, kind)},
                          {"fft_length", qo_attr(op, "fft_length")}));
}

static bool differentiate_fft(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  const char *kind = qo_hlo_enum_name(qo_attr(op, "fft_type"));
  MlirValue x = qo_operand(op, 0), dy = qo_result_gradient(g, 0);
  qo_dims lengths = qo_attr_dims(op, "fft_length");
  int64_t last = qo_value_rank(x) - 1, length = lengths.at[lengths.count - 1];
  if (qo_str_eq(kind, "RFFT")) {
    qo_dims low = qo_dims_filled(last + 1, 0), high = low;
    high.at[last] = QO_MAX(length - (length / 2 + 1), 0);
    dy = qo_emit_pad(b, dy, (MlirValue){0}, low, high);
    return qo_add_gradient(g, 0,
                           qo_emit_unary(b, "real", transform(b, op, "FFT", dy, qo_type(dy))));
  }
  if (!qo_str_eq(kind, "IRFFT"))
    return qo_add_gradient(g, 0, transform(b, op, kind, dy, qo_type(x)));
  // All frequencies but the first and the middle one also stand for their mirror images.
  MlirValue spectrum = transform(b, op, "RFFT", dy, qo_type(x));
  return qo_add_gradient(g, 0,
                         QO_FORMULA(b, "(k == 0 || 2 * k == length ? 1 : 2) / count * conj(s)",
                                    {"s", spectrum}, {"k", qo_emit_positions(b, x, last)},
                                    {"length", .number = (double)length},
                                    {"count", .number = (double)qo_dims_product(lengths)}));
}

const qo_gradient_rule qo_fourier_gradients[] = {
    {"stablehlo.fft", differentiate_fft},
    {0},
};
