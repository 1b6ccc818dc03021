// Fourier transforms. The other ops on complex numbers are formulas.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/stablehlo/attrs.h"

#include <string.h>

// Cuts the last axes to `sizes`, or fills them up with zeros.
static MlirValue fit_last_axes(qo_builder *b, MlirValue x, qo_dims sizes) {
  qo_dims shape = qo_value_shape(x), none = qo_dims_filled(shape.count, 0), missing = none;
  for (int64_t i = 0, axis = shape.count - sizes.count; i < sizes.count; ++i, ++axis)
    missing.at[axis] = sizes.at[i] - shape.at[axis];
  return qo_emit_pad(b, x, (MlirValue){0}, none, missing);
}

static MlirValue fft(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  const char *kind = qo_rule_target(b, op);
  int64_t rank = qo_value_rank(x), count = strstr(qo_name(op), "3D")   ? 3
                                           : strstr(qo_name(op), "2D") ? 2
                                                                       : 1;
  if (rank < count) return qo_leave(b, op, "its operand has too few axes");
  qo_dims lengths = qo_dims_slice(qo_value_shape(x), rank - count, rank);
  if (!qo_dims_are_static(lengths)) return qo_leave(b, op, "it transforms an axis of dynamic size");
  if (qo_operand_count(op) == 2) {
    qo_dims sizes = lengths = qo_operand_ints(op, 1);
    int64_t *last = &sizes.at[sizes.count - 1];
    if (qo_str_eq(kind, "IRFFT") && *last > 0) *last = *last / 2 + 1;
    x = fit_last_axes(b, x, sizes);
  }
  return qo_emit(b, "fft", QO_INFER, QO_VALUES(x),
                 QO_ATTRS({"fft_type", qo_hlo_enum_attr(b->context, QO_HLO_FFT_TYPE, kind)},
                          {"fft_length", qo_dims_attr(b->context, lengths)}));
}

const qo_rule qo_fourier_rules[] = {
    {"tf.FFT", fft, .target = "FFT"},
    {"tf.FFT2D", fft, .target = "FFT"},
    {"tf.FFT3D", fft, .target = "FFT"},
    {"tf.IFFT", fft, .target = "IFFT"},
    {"tf.IFFT2D", fft, .target = "IFFT"},
    {"tf.IFFT3D", fft, .target = "IFFT"},
    {"tf.RFFT", fft, .target = "RFFT", .constants = QO_AT(1)},
    {"tf.RFFT2D", fft, .target = "RFFT", .constants = QO_AT(1)},
    {"tf.RFFT3D", fft, .target = "RFFT", .constants = QO_AT(1)},
    {"tf.IRFFT", fft, .target = "IRFFT", .constants = QO_AT(1)},
    {"tf.IRFFT2D", fft, .target = "IRFFT", .constants = QO_AT(1)},
    {"tf.IRFFT3D", fft, .target = "IRFFT", .constants = QO_AT(1)},
    {0},
};
