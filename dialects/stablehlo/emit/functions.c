// CHLO's elementwise functions in terms of StableHLO's.
#include "dialects/stablehlo/emit/functions.h"

#include "quant-opt/emit.h"

#define LOG_2 "0.69314718055994531"

static const qo_hlo_function functions[] = {
    {.name = "is_inf", .text = "abs(x) == inf"},
    {.name = "is_pos_inf", .text = "x == inf"},
    {.name = "is_neg_inf", .text = "x == -inf"},
    // The bits of a float count its magnitudes in order.
    {.name = "next_after",
     .text = "away = bitcast(bits(x == 0 ? 0 * sign(y) : x) + 1, x); "
             "x != x ? x : y != y ? y : x == y ? y : x == 0 ? away : "
             "(y > x) == (x > 0) ? away : bitcast(bits(x) - 1, x)",
     .keeps_type = true},

    {.name = "conj", .text = "x", .complex_text = "complex(real(x), -imag(x))", .keeps_type = true},
    {.name = "times_i", .text = "complex(-imag(x), real(x))"},

    {.name = "acos",
     .text = "atan2(sqrt((1 - x) * (1 + x)), x)",
     .complex_text = "pi / 2 - asin(x)"},
    {.name = "asin",
     .text = "atan2(x, sqrt((1 - x) * (1 + x)))",
     .complex_text = "-times_i(asinh(times_i(x)))"},
    {.name = "atan", .text = "atan2(x, 1)", .complex_text = "-times_i(atanh(times_i(x)))"},

    // These neither cancel for small results nor overflow before their results do.
    {.name = "acosh",
     .text = "d = x - 1; x > 1e9 ? log(x) + " LOG_2 " : log_plus_one(d + sqrt(d) * sqrt(x + 1))",
     .complex_text = "log(x + sqrt(x + 1) * sqrt(x - 1))"},
    {.name = "asinh",
     .text = "a = abs(x); s = a * a; "
             "sign(x) * (a > 1e9 ? log(a) + " LOG_2 " : log_plus_one(a + s / (1 + sqrt(1 + s))))",
     .complex_text = "flips = real(x) < 0; z = flips ? -x : x; "
                     "w = log_plus_one(z + z * z / (1 + sqrt(1 + z * z))); flips ? -w : w"},
    {.name = "atanh", .text = "0.5 * (log_plus_one(x) - log_plus_one(-x))"},
    {.name = "cosh",
     .text = "h = exponential(0.5 * abs(x)); 0.5 * h * h + 0.5 / h / h",
     .complex_text = "0.5 * (exponential(x) + exponential(-x))"},
    {.name = "sinh",
     .text = "a = abs(x); e = exponential_minus_one(a); h = exponential(0.5 * a); "
             "sign(x) * (a < 20 ? 0.5 * (e + e / (e + 1)) : 0.5 * h * h)",
     .complex_text = "0.5 * (exponential_minus_one(x) - exponential_minus_one(-x))"},

    {.name = "erf", .text = "a = abs(x); a < 1 ? erf_series(x) : sign(x) * (1 - erfc_tail(a))"},
    {.name = "erfc",
     .text = "a = abs(x); t = erfc_tail(a); a < 1 ? 1 - erf_series(x) : x > 0 ? t : 2 - t"},
    // Taylor's series, for |x| < 1.
    {.name = "erf_series",
     .text = "x * poly(x * x, 1.12837917, -0.376126389, 0.112837917, -0.0268661706, 0.00522397763, "
             "-0.000854832702, 0.00012055333, -1.49256504e-05, 1.64621144e-06, -1.63658447e-07, "
             "1.48071928e-08)",
     .f64_text = "x * poly(x * x, 1.1283791670955126, -0.37612638903183754, 0.11283791670955126, "
                 "-0.026866170645131252, 0.0052239776254421879, -0.00085483270234508533, "
                 "0.00012055332981789664, -1.4925650358406252e-05, 1.6462114365889248e-06, "
                 "-1.6365844691234924e-07, 1.4807192815879216e-08, -1.2290555301717928e-09, "
                 "9.42275906465041e-11, -6.7113668551641097e-12, 4.4632242632864775e-13, "
                 "-2.7835162072109212e-14, 1.6342614095367152e-15, -9.0639708428086728e-17)"},
    // For x >= 1, which 1 - 8 / (x + 3) maps to [-1, 1]. There, the polynomial is the Chebyshev
    // series of erfc(x) * exp(x^2) * (x + 3), cut off at a relative error of 2e-8, or of 1e-15.
    {.name = "erfc_tail", .text = "s = x + 3; exponential(-(x * x)) * erfc_fit(1 - 8 / s) / s"},
    {.name = "erfc_fit",
     .text = "poly(x, 0.885637112, -0.479661444, 0.223872226, -0.0876256542, 0.0273220937, "
             "-0.00599267746, 0.000499440154, 0.000207416185, -6.89372936e-05)",
     .f64_text = "poly(x, 0.88563710186454914, -0.47966144308433523, 0.22387273334254712, "
                 "-0.087625716652896285, 0.027317987193083555, -0.0059921014453919634, "
                 "0.00051115986865537123, 0.00020565984020092521, -8.285361216883044e-05, "
                 "2.2200951805145806e-06, 6.2271324650914342e-06, -1.1154196745399858e-06, "
                 "-4.4417761610127113e-07, 1.5254345925974632e-07, 3.5484209854885762e-08, "
                 "-1.8263605490176359e-08, -3.2522970272452766e-09, 1.9973607834344874e-09, "
                 "2.4206414650507213e-10, -1.4803390513407065e-10)"},

    // Winitzki's approximation has three digits, and each step of Halley's method triples them.
    {.name = "erf_inv",
     .text = "a = abs(x); l = log_plus_one(-a) + log_plus_one(a); t = 4.33 + 0.5 * l; "
             "guess = sqrt(maximum(sqrt(t * t - l / 0.147) - t, 0)); "
             "sign(x) * (a == 1 ? inf : erf_inv_steps(a, guess))"},
    {.name = "erf_inv_steps",
     .text = "erf_inv_step(x, erf_inv_step(x, y))",
     .f64_text = "erf_inv_step(x, erf_inv_step(x, erf_inv_step(x, y)))"},
    {.name = "erf_inv_step",
     .text = "miss = y < 1 ? erf_series(y) - x : 1 - x - erfc_tail(y); "
             "d = miss * exponential(y * y) * 0.88622692545275801; y - d / (1 + y * d)"},

    // Stirling's series from 8 on, the recurrence of the gamma function down to 1/2, and Euler's
    // reflection below that.
    {.name = "lgamma",
     .text = "z = x < 0.5 ? 1 - x : x; w = z < 8 ? z + 8 : z; "
             "rising = z < 8 ? z * poly(z, 5040, 13068, 13132, 6769, 1960, 322, 28, 1) : 1; "
             "g = (w - 0.5) * (log(w) - 1) + 0.41893853320467274 - log(rising) + "
             "poly(1 / (w * w), 0.083333333333333333, -0.0027777777777777778, "
             "0.00079365079365079365, -0.00059523809523809524, 0.00084175084175084175, "
             "-0.0019175269175269175, 0.0064102564102564103) / w; "
             "s = abs(sine(pi * (x - round_nearest_even(x)))); "
             "abs(x) == inf ? inf : x < 0.5 ? 1.1447298858494002 - log(s) - g : g"},
    {.name = "digamma",
     .text = "z = x < 0.5 ? 1 - x : x; w = z + 8; u = 1 / (w * w); "
             "g = log(w) - 0.5 / w - u * poly(u, 0.083333333333333333, -0.0083333333333333333, "
             "0.0039682539682539683, -0.0041666666666666667, 0.0075757575757575758, "
             "-0.021092796092796093, 0.083333333333333333) - (1 / (z + 7) + 1 / (z + 6) + "
             "1 / (z + 5) + 1 / (z + 4) + 1 / (z + 3) + 1 / (z + 2) + 1 / (z + 1) + 1 / z); "
             "t = pi * (x - round_nearest_even(x)); "
             "x < 0.5 ? (t == 0 ? t / t : g - pi * cosine(t) / sine(t)) : g"},
};

const qo_hlo_function *qo_hlo_find_function(const char *name) {
  for (int64_t i = 0; i < QO_COUNT(functions); ++i)
    if (qo_str_eq(functions[i].name, name)) return &functions[i];
  return NULL;
}

bool qo_emit_has_function(const char *name) { return qo_hlo_find_function(name) != NULL; }
