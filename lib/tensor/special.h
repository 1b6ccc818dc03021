// The special functions that the C library lacks.
#ifndef QO_LIB_TENSOR_SPECIAL_H
#define QO_LIB_TENSOR_SPECIAL_H

double qo_erf_inv(double y);
// lgamma() without its write to a global.
double qo_lgamma(double x);
double qo_digamma(double x);
// The sum of (q + k)^-s over all k >= 0.
double qo_hurwitz_zeta(double s, double q);
double qo_polygamma(double n, double x);
// exp(-|x|) * I1(x)
double qo_bessel_i1e(double x);

#endif
