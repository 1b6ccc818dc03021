// Fourier transforms, in complex<f64>. A length that is no power of two becomes a convolution of
// such a length (Bluestein), so every transform takes n log n steps.
#include "lib/tensor/dtype.h"
#include "lib/tensor/node.h"

#include <complex.h>
#include <math.h>

typedef double complex number;

// exp(-2 pi i * part / whole), exact at the quarter turns.
static number root_of_unity(int64_t part, int64_t whole) {
  static const number quarter_turns[] = {1, -I, -1, I};
  double angle = M_PI_2 * (double)(4 * part % whole) / (double)whole;
  return quarter_turns[4 * part / whole % 4] * (cos(angle) - I * sin(angle));
}

// In place. `roots` has the first n / 2 roots of unity.
static void transform_row(number *row, int64_t n, const number *roots) {
  for (int64_t i = 1, reversed = 0; i < n; ++i) {
    int64_t bit = n / 2;
    for (; reversed & bit; bit /= 2) reversed ^= bit;
    reversed |= bit;
    if (i >= reversed) continue;
    number value = row[i];
    row[i] = row[reversed];
    row[reversed] = value;
  }
  for (int64_t half = 1, step = n / 2; half < n; half *= 2, step /= 2) {
    for (number *low = row; low < row + n; low += 2 * half) {
      for (int64_t k = 0; k < half; ++k) {
        number turned = k == 0 ? low[half] : low[half + k] * roots[k * step];
        low[half + k] = low[k] - turned;
        low[k] += turned;
      }
    }
  }
}

// From here on, tensors are of complex<f64>, not empty, and transformed along their last axis.

static int64_t length_of(const qo_tensor *x) { return x->shape.at[x->shape.count - 1]; }

static qo_tensor *conjugate(qo_workspace *ws, qo_tensor *x) {
  return qo_unary(ws, QO_CONJUGATE, x);
}

static qo_tensor *transform_power_of_two(qo_workspace *ws, qo_tensor *x) {
  if (!qo_compute(ws, x)) return NULL;
  int64_t n = length_of(x);
  qo_tensor *result = qo_tensor_copy(ws, QO_COMPLEX_F64, x->shape, qo_tensor_data(x));
  qo_tensor *table = qo_tensor_new(ws, QO_COMPLEX_F64, QO_DIMS(n / 2));
  if (!result || !table) return NULL;
  number *rows = qo_tensor_data(result), *roots = qo_tensor_data(table);
  for (int64_t k = 0; k < n / 2; ++k) roots[k] = root_of_unity(k, n);
  for (int64_t first = 0; first < x->count; first += n) transform_row(rows + first, n, roots);
  return result;
}

static qo_tensor *transform(qo_workspace *ws, qo_tensor *x);

static qo_tensor *transform_back(qo_workspace *ws, qo_tensor *x) {
  if (!x) return NULL;
  return qo_divide(ws, conjugate(ws, transform(ws, conjugate(ws, x))),
                   qo_scalar_like(ws, x, (double)length_of(x)));
}

// Since 2 j k = j^2 + k^2 - (k - j)^2, the transform is a convolution with exp(pi i k^2 / n).
static qo_tensor *transform_by_convolving(qo_workspace *ws, qo_tensor *x, int64_t padded) {
  int64_t n = length_of(x), last = x->shape.count - 1;
  qo_tensor *chirp = qo_tensor_new(ws, QO_COMPLEX_F64, QO_DIMS(n));
  qo_tensor *filter = qo_tensor_new(ws, QO_COMPLEX_F64, QO_DIMS(padded));
  if (!chirp || !filter) return NULL;
  number *factors = qo_tensor_data(chirp), *taps = qo_tensor_data(filter);
  for (int64_t k = 0; k < padded; ++k) taps[k] = 0;
  for (int64_t k = 0, square = 0; k < n; square = (square + 2 * k + 1) % (2 * n), ++k) {
    factors[k] = root_of_unity(square, 2 * n);
    taps[k] = taps[(padded - k) % padded] = conj(factors[k]);
  }
  qo_dims low = qo_dims_filled(last + 1, 0), high = low;
  high.at[last] = padded - n;
  qo_tensor *y =
      qo_pad(ws, qo_multiply(ws, x, chirp), qo_scalar_like(ws, x, 0), low, high, QO_NO_DIMS);
  y = transform_back(ws, qo_multiply(ws, transform(ws, y), transform(ws, filter)));
  return qo_multiply(ws, qo_slice_axis(ws, y, last, 0, n), chirp);
}

static qo_tensor *transform(qo_workspace *ws, qo_tensor *x) {
  if (!x) return NULL;
  int64_t n = length_of(x), power = 1;
  while (power < n) power *= 2;
  return power == n ? transform_power_of_two(ws, x) : transform_by_convolving(ws, x, 2 * power);
}

// Along the axes [first, end).
static qo_tensor *along_axes(qo_workspace *ws, qo_tensor *(*how)(qo_workspace *, qo_tensor *),
                             qo_tensor *x, int64_t first, int64_t end) {
  x = qo_convert(ws, x, QO_COMPLEX_F64);
  for (int64_t axis = first; x && x->count > 0 && axis < end; ++axis) {
    qo_dims order = qo_dims_complement(QO_DIMS(axis), x->shape.count);
    qo_dims_push(&order, axis);
    x = qo_transpose(ws, how(ws, qo_transpose(ws, x, order)), qo_dims_invert_permutation(order));
  }
  return x;
}

//===--- The kernels --------------------------------------------------------------------------===//

static bool require_axes(qo_workspace *ws, const qo_tensor *x, int64_t rank) {
  if (!qo_require_tensor(ws, x)) return false;
  if (rank >= 1 && rank <= x->shape.count) return true;
  return qo_refuse(ws, "%s has no Fourier transform along %" PRId64 " axes",
                   qo_tensor_format_type(x).text, rank);
}

static qo_dtype spectrum_dtype(const qo_tensor *x) {
  return qo_dtype_of_parts(x->dtype) == QO_F64 ? QO_COMPLEX_F64 : QO_COMPLEX_F32;
}

qo_tensor *qo_fft(qo_workspace *ws, qo_tensor *x, int64_t rank) {
  if (!require_axes(ws, x, rank)) return NULL;
  int64_t end = x->shape.count;
  return qo_convert(ws, along_axes(ws, transform, x, end - rank, end), spectrum_dtype(x));
}

qo_tensor *qo_inverse_fft(qo_workspace *ws, qo_tensor *x, int64_t rank) {
  if (!require_axes(ws, x, rank)) return NULL;
  int64_t end = x->shape.count;
  return qo_convert(ws, along_axes(ws, transform_back, x, end - rank, end), spectrum_dtype(x));
}

// The shapes on both sides of a real transform.
static bool real_shapes(qo_workspace *ws, const qo_tensor *x, qo_dims lengths, qo_dims *out_signal,
                        qo_dims *out_spectrum) {
  if (!require_axes(ws, x, lengths.count) ||
      !qo_require_list(ws, lengths, lengths.count, 0, "lengths"))
    return false;
  *out_signal = qo_dims_concat(qo_dims_slice(x->shape, 0, x->shape.count - lengths.count), lengths);
  *out_spectrum = *out_signal;
  int64_t *last = &out_spectrum->at[x->shape.count - 1];
  if (*last > 0) *last = *last / 2 + 1;
  return true;
}

static qo_tensor *cut_to(qo_workspace *ws, qo_tensor *x, qo_dims shape) {
  return qo_slice(ws, x, qo_dims_filled(shape.count, 0), shape, QO_NO_DIMS);
}

qo_tensor *qo_real_fft(qo_workspace *ws, qo_tensor *x, qo_dims lengths) {
  qo_dims signal, spectrum;
  if (!real_shapes(ws, x, lengths, &signal, &spectrum)) return NULL;
  if (x->count == 0) return qo_fill(ws, spectrum_dtype(x), spectrum, 0);
  return cut_to(ws, qo_fft(ws, cut_to(ws, x, signal), lengths.count), spectrum);
}

qo_tensor *qo_inverse_real_fft(qo_workspace *ws, qo_tensor *x, qo_dims lengths) {
  qo_dims signal, spectrum;
  if (!real_shapes(ws, x, lengths, &signal, &spectrum)) return NULL;
  qo_dtype dtype = qo_dtype_of_parts(spectrum_dtype(x));
  if (x->count == 0 || qo_dims_contains(signal, 0)) return qo_fill(ws, dtype, signal, 0);
  int64_t last = signal.count - 1;
  qo_tensor *half =
      along_axes(ws, transform_back, cut_to(ws, x, spectrum), signal.count - lengths.count, last);
  // The frequencies that were left out mirror the others.
  qo_tensor *mirrored = qo_slice_axis(ws, half, last, 1, signal.at[last] - spectrum.at[last] + 1);
  qo_tensor *parts[] = {half, conjugate(ws, qo_reverse(ws, mirrored, QO_DIMS(last)))};
  return qo_convert(ws, transform_back(ws, qo_concat(ws, 2, parts, last)), dtype);
}
