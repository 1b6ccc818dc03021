#include "lib/tensor/special.h"

#include "quant-opt/support.h"

#include <math.h>

// B(2), B(4), ...
static const double bernoulli[] = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                   5.0 / 66, -691.0 / 2730, 7.0 / 6,  -3617.0 / 510};

double qo_erf_inv(double y) {
  double size = fabs(y);
  if (!(size < 1)) return size == 1 ? y * INFINITY : NAN;
  // Winitzki's closed form is good to 0.2%, and Halley's method triples the digits in each step.
  double log_term = log1p(-size * size), t = 2 / (M_PI * 0.147) + log_term / 2;
  double x = size < 1e-4 ? size / M_2_SQRTPI : sqrt(sqrt(t * t - log_term / 0.147) - t);
  for (int i = 0; i < 3; ++i) {
    double error = size < 0.5 ? erf(x) - size : (1 - size) - erfc(x);
    x -= error / (M_2_SQRTPI * exp(-x * x) + x * error);
  }
  return copysign(x, y);
}

double qo_lgamma(double x) {
  int sign;
  return lgamma_r(x, &sign);
}

double qo_digamma(double x) {
  if (x <= 0) return x == floor(x) ? NAN : qo_digamma(1 - x) - M_PI / tan(M_PI * (x - round(x)));
  double sum = 0;
  while (x < 12) sum -= 1 / x++;
  sum += log(x) - 0.5 / x;
  double power = 1;
  for (int64_t k = 0; k < QO_COUNT(bernoulli); ++k) {
    power *= x * x;
    sum -= bernoulli[k] / (2 * (double)(k + 1) * power);
  }
  return sum;
}

// By the Euler-Maclaurin formula.
double qo_hurwitz_zeta(double s, double q) {
  if (s == 1) return INFINITY;
  if (!(s > 1) || isnan(q) || (q <= 0 && s != floor(s))) return NAN;
  if (q <= 0 && q == floor(q)) return fmod(s, 2) == 0 ? INFINITY : NAN;
  if (q < 0) {
    // The terms below zero mirror those of two series that start above it.
    double fraction = q - floor(q);
    double negative = qo_hurwitz_zeta(s, 1 - fraction) - qo_hurwitz_zeta(s, 1 - q);
    return qo_hurwitz_zeta(s, fraction) + (fmod(s, 2) == 0 ? negative : -negative);
  }
  double sum = 0;
  for (int i = 0; i < 16; ++i) sum += pow(q++, -s);
  double term = pow(q, -s);
  if (term == 0) return sum;
  sum += term * (q / (s - 1) + 0.5);
  term *= s / (2 * q);
  for (int64_t k = 0; k < QO_COUNT(bernoulli); ++k) {
    double n = 2 * (double)(k + 1);
    sum += bernoulli[k] * term;
    term *= (s + n - 1) * (s + n) / ((n + 1) * (n + 2) * q * q);
  }
  return sum;
}

double qo_polygamma(double n, double x) {
  if (n == 0) return qo_digamma(x);
  if (n < 0 || n != floor(n)) return NAN;
  return (fmod(n, 2) == 0 ? -1 : 1) * tgamma(n + 1) * qo_hurwitz_zeta(n + 1, x);
}

double qo_bessel_i1e(double x) {
  double size = fabs(x), sum = 0, term = 1;
  if (size < 25) { // The power series.
    for (int k = 1; term > sum * 1e-18; ++k) {
      sum += term;
      term *= size * size / (4.0 * k * (k + 1));
    }
    return sum * x / 2 * exp(-size);
  }
  for (int k = 1; k < 30; ++k) { // Hankel's asymptotic expansion.
    sum += term;
    term *= ((2.0 * k - 1) * (2.0 * k - 1) - 4) / (8.0 * k * size);
  }
  return copysign(sum / sqrt(2 * M_PI * size), x);
}
