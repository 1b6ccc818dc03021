// Solvers, Fourier transforms and random numbers. Only the transforms can be executed.
#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"
#include "quant-opt/eval.h"

//===--- Solvers ------------------------------------------------------------------------------===//

static bool check_square(MlirType type, qo_error *error) {
  if (qo_rank(type) < 2)
    return qo_hlo_violates(error, 2, "takes matrices, not a %s", qo_type_text(type));
  return qo_sizes_compatible(qo_dim(type, -2), qo_dim(type, -1)) ||
         qo_hlo_violates(error, 3, "the matrices of %s must be square", qo_type_text(type));
}

static bool infer_cholesky(MlirOperation op, MlirType *types, qo_error *error) {
  types[0] = qo_operand_type(op, 0);
  return check_square(types[0], error);
}

static bool infer_triangular_solve(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType a = qo_operand_type(op, 0), b = qo_operand_type(op, 1);
  if (!qo_hlo_check_same_baselines(op, 0, 2, 1, error) || !check_square(a, error)) return false;
  qo_dims expected = qo_shape(a);
  expected.at[expected.count - (qo_attr_bool(op, "left_side") ? 1 : 2)] = QO_DYNAMIC;
  if (!qo_dims_compatible(expected, qo_shape(b)))
    return qo_hlo_violates(error, 3, "b must have the shape %s, not %s", QO_HLO_TEXT(expected),
                           QO_HLO_TEXT(qo_shape(b)));
  types[0] = b;
  return !qo_str_eq(qo_hlo_enum_name(qo_attr(op, "transpose_a")), "TRANSPOSE_INVALID") ||
         qo_fail(error, "transpose_a must be NO_TRANSPOSE, TRANSPOSE or ADJOINT");
}

//===--- Fourier transforms -------------------------------------------------------------------===//

static bool infer_fft(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0), part = qo_element_type(qo_hlo_real_type(operand));
  const char *kind = qo_hlo_enum_name(qo_attr(op, "fft_type"));
  bool from_real = qo_str_eq(kind, "RFFT"), to_real = qo_str_eq(kind, "IRFFT");
  qo_dims shape = qo_shape(operand), lengths = qo_attr_dims(op, "fft_length");
  if (lengths.count < 1 || lengths.count > 3)
    return qo_hlo_violates(error, 3, "fft_length %s must have 1 to 3 entries",
                           QO_HLO_TEXT(lengths));
  if (lengths.count > shape.count)
    return qo_hlo_violates(error, 1, "fft_length %s has more entries than %s has axes",
                           QO_HLO_TEXT(lengths), qo_type_text(operand));
  if (qo_is_complex(operand) == from_real || qo_bit_width(part) < 32)
    return qo_hlo_violates(error, 2, "%s takes %s, not %s", kind,
                           from_real ? "f32 or f64" : "complex numbers", qo_type_text(operand));
  types[0] = operand;
  if (!from_real && !to_real) return true;
  if (!qo_hlo_check_at_least("fft_length", lengths, 0, 0, error)) return false;

  // The spectrum of real numbers is symmetric, so only half of its last axis is kept.
  qo_dims halved = lengths, batch = qo_dims_slice(shape, 0, shape.count - lengths.count);
  int64_t *last = &halved.at[halved.count - 1];
  *last = *last ? *last / 2 + 1 : 0;
  qo_dims expected = qo_dims_concat(batch, from_real ? lengths : halved);
  if (!qo_dims_compatible(shape, expected))
    return qo_hlo_violates(error, from_real ? 4 : 5,
                           "for fft_length %s the operand must be %s, not %s", QO_HLO_TEXT(lengths),
                           QO_HLO_TEXT(expected), QO_HLO_TEXT(shape));
  types[0] = qo_tensor_type(qo_dims_concat(batch, from_real ? halved : lengths),
                            from_real ? mlirComplexTypeGet(part) : part);
  return true;
}

static bool evaluate_fft(qo_eval *e, MlirOperation op) {
  const char *kind = qo_hlo_enum_name(qo_attr(op, "fft_type"));
  qo_dims lengths = qo_attr_dims(op, "fft_length");
  qo_tensor *x = qo_input(e, 0);
  if (qo_str_eq(kind, "FFT")) return qo_return(e, qo_fft(e->ws, x, lengths.count));
  if (qo_str_eq(kind, "IFFT")) return qo_return(e, qo_inverse_fft(e->ws, x, lengths.count));
  if (qo_str_eq(kind, "RFFT")) return qo_return(e, qo_real_fft(e->ws, x, lengths));
  return qo_return(e, qo_inverse_real_fft(e->ws, x, lengths));
}

//===--- Random numbers -----------------------------------------------------------------------===//

static bool check_rng(MlirOperation op, qo_error *error) {
  if (qo_rank(qo_operand_type(op, 0)) != 0 || qo_rank(qo_operand_type(op, 1)) != 0)
    return qo_fail(error, "the parameters of the distribution must be scalars");
  if (!qo_hlo_check_same_elements(op, 0, 2, 1, error) || !qo_hlo_check_elements_kept(op, error))
    return false;
  if (qo_str_eq(qo_hlo_enum_name(qo_attr(op, "rng_distribution")), "NORMAL") &&
      !qo_is_float(qo_operand_type(op, 0)))
    return qo_hlo_violates(error, 2, "the NORMAL distribution gives only floats");
  return qo_hlo_check_shape_operand(op, 2, 3, error);
}

static bool check_bit_generator(MlirOperation op, qo_error *error) {
  MlirType state = qo_operand_type(op, 0), output = qo_result_type(op, 1);
  if (qo_is_bool(state) || qo_is_bool(qo_result_type(op, 0)))
    return qo_fail(error, "the state must hold numbers, not i1");
  if (!qo_hlo_shapes_fit(state, qo_result_type(op, 0)))
    return qo_hlo_violates(error, 1, "the new state must be shaped like %s", qo_type_text(state));
  return (qo_has_static_shape(output) && !qo_is_bool(output)) ||
         qo_fail(error, "the output must be numbers of a static shape, not %s",
                 qo_type_text(output));
}

//===--- Rows ---------------------------------------------------------------------------------===//

QO_HLO_DEFINE_ROW_KIND(fft_type_kind, qo_hlo_enum_rows[QO_HLO_FFT_TYPE],
                       "a #stablehlo<fft_type ...>");
QO_HLO_DEFINE_ROW_KIND(transpose_kind, qo_hlo_enum_rows[QO_HLO_TRANSPOSE],
                       "a #stablehlo<transpose ...>");
QO_HLO_DEFINE_ROW_KIND(distribution_kind, qo_hlo_enum_rows[QO_HLO_RNG_DISTRIBUTION],
                       "a #stablehlo<rng_distribution ...>");
QO_HLO_DEFINE_ROW_KIND(generator_kind, qo_hlo_enum_rows[QO_HLO_RNG_ALGORITHM],
                       "a #stablehlo<rng_algorithm ...>");

const qo_op_def qo_hlo_numerical_ops[] = {
    {"stablehlo.cholesky", QO_PURE, QO_OPERANDS({"a", &qo_hlo_inexact}),
     QO_HLO_RESULT(qo_hlo_inexact), QO_INHERENT({"lower", &qo_bool_kind, QO_OPTIONAL, "false"}),
     .infer = infer_cholesky, QO_HLO_SYNTAX(" $operands<, lower = $bool(lower)>$attrs : $type")},
    {"stablehlo.fft", QO_PURE, QO_OPERANDS({"operand", &qo_hlo_plain_inexact}),
     QO_HLO_RESULT(qo_hlo_plain_inexact),
     QO_INHERENT({"fft_type", &fft_type_kind}, {"fft_length", &qo_dims_kind}), .infer = infer_fft,
     .evaluate = evaluate_fft,
     QO_HLO_SYNTAX(" $operands, type = $fft_type(fft_type), length = $dims(fft_length)"
                   "$attrs : $signature")},
    {"stablehlo.rng",
     .operands = QO_OPERANDS({"a", &qo_hlo_plain_reals}, {"b", &qo_hlo_plain_reals},
                             {"shape", &qo_hlo_shape_vector}),
     QO_HLO_RESULT(qo_hlo_plain_reals), QO_INHERENT({"rng_distribution", &distribution_kind}),
     QO_HLO_SYNTAX(" $operands, distribution = $distribution(rng_distribution)$attrs : $signature",
                   .check = check_rng)},
    {"stablehlo.rng_bit_generator", QO_PURE | QO_NAMED_RESULTS,
     QO_OPERANDS({"initial_state", &qo_hlo_plain_reals}),
     QO_RESULTS({"output_state", &qo_hlo_plain_reals}, {"output", &qo_hlo_plain_reals}),
     QO_INHERENT({"rng_algorithm", &generator_kind}),
     QO_HLO_SYNTAX(" $operands, algorithm = $generator(rng_algorithm)$attrs : $signature",
                   .check = check_bit_generator)},
    {"stablehlo.triangular_solve", QO_PURE,
     QO_OPERANDS({"a", &qo_hlo_plain_inexact}, {"b", &qo_hlo_plain_inexact}),
     QO_HLO_RESULT(qo_hlo_plain_inexact),
     QO_INHERENT({"left_side", &qo_bool_kind}, {"lower", &qo_bool_kind},
                 {"unit_diagonal", &qo_bool_kind}, {"transpose_a", &transpose_kind}),
     .infer = infer_triangular_solve},
    {0},
};
