// The checks of checks.h that are about regions.
#include "dialects/stablehlo/checks.h"

static bool check_arity(MlirBlock body, int64_t arguments, int64_t results, int rule,
                        qo_error *error) {
  int64_t taken = mlirBlockGetNumArguments(body), returned = qo_operand_count(qo_last_op(body));
  return (taken == arguments && returned == results) ||
         qo_hlo_violates(error, rule,
                         "the region must take %" PRId64 " values and return %" PRId64
                         ", but takes %" PRId64 " and returns %" PRId64,
                         arguments, results, taken, returned);
}

// Floats of any two widths count, as real programs accumulate both more and less precisely.
static bool is_promotable(MlirType from, MlirType to) {
  if (qo_is_float(from) && qo_is_float(to)) return true;
  bool is_alike =
      (qo_is_integer(from) && qo_is_integer(to)) || (qo_is_complex(from) && qo_is_complex(to)) ||
      (qo_is_quantized(from) && qo_is_quantized(to) &&
       QO_SAME(qo_element_type(qo_expressed_type(from)), qo_element_type(qo_expressed_type(to))));
  return is_alike && qo_bit_width(from) <= qo_bit_width(to);
}

static bool is_subsequence(qo_dims part, qo_dims whole) {
  int64_t found = 0;
  for (int64_t i = 0; i < whole.count && found < part.count; ++i)
    found += qo_sizes_compatible(part.at[found], whole.at[i]);
  return found == part.count;
}

static bool check_accumulator(MlirOperation op, const qo_hlo_reducer *reducer, int64_t i, int rule,
                              qo_error *error) {
  MlirBlock body = qo_block(op, reducer->region);
  MlirType result = qo_operand_type(qo_last_op(body), i);
  MlirType left = qo_type(qo_argument(body, i));
  MlirType right = qo_type(qo_argument(body, reducer->count + i));
  bool right_fits =
      qo_hlo_types_fit(right, result) || (qo_is_tensor(right) && qo_is_float(right) &&
                                          qo_is_float(result) && qo_hlo_shapes_fit(right, result));
  if (!qo_is_tensor(result) || !qo_hlo_types_fit(left, result) || !right_fits)
    return qo_hlo_violates(error, rule,
                           "the region must combine two tensors into one of the same type, "
                           "not %s and %s into %s",
                           qo_type_text(left), qo_type_text(right), qo_type_text(result));

  MlirType input = qo_operand_type(op, reducer->inputs + i);
  MlirType init =
      reducer->inits < 0 ? qo_hlo_scalar_like(input) : qo_operand_type(op, reducer->inits + i);
  if (!qo_hlo_shapes_fit(init, result) || !is_promotable(init, result))
    return qo_hlo_violates(error, rule, "the region's %s cannot start from %s",
                           qo_type_text(result), qo_type_text(init));
  if (!is_promotable(input, right) || !is_subsequence(qo_shape(right), reducer->max_shape))
    return qo_hlo_violates(error, rule, "the region's %s cannot take the elements of %s",
                           qo_type_text(right), qo_type_text(input));
  return true;
}

bool qo_hlo_check_reducer(MlirOperation op, qo_hlo_reducer reducer, int rule, qo_error *error) {
  if (!check_arity(qo_block(op, reducer.region), 2 * reducer.count, reducer.count, rule, error))
    return false;
  for (int64_t i = 0; i < reducer.count; ++i)
    if (!check_accumulator(op, &reducer, i, rule, error)) return false;
  return true;
}

MlirType qo_hlo_accumulator(MlirOperation op, int64_t region, int64_t index, MlirType fallback) {
  MlirType type = qo_operand_type(qo_last_op(qo_block(op, region)), index);
  return qo_element_type(!QO_IS_NULL(type) && qo_is_tensor(type) ? type : fallback);
}

bool qo_hlo_check_scalar_arguments(MlirOperation op, int64_t region, int64_t count, int64_t repeats,
                                   int rule, qo_error *error) {
  MlirBlock body = qo_block(op, region);
  if (!check_arity(body, count * repeats, 1, rule, error)) return false;
  for (int64_t i = 0; i < count * repeats; ++i) {
    MlirType type = qo_type(qo_argument(body, i));
    MlirType expected = qo_hlo_scalar_like(qo_operand_type(op, i / repeats));
    if (!QO_SAME(type, expected))
      return qo_hlo_violates(error, rule, "argument %" PRId64 " of the region must be a %s, not %s",
                             i, qo_type_text(expected), qo_type_text(type));
  }
  return true;
}

bool qo_hlo_check_returns_predicate(MlirOperation op, int64_t region, int rule, qo_error *error) {
  MlirOperation last = qo_last_op(qo_block(op, region));
  MlirType type = qo_operand_type(last, 0);
  return (qo_operand_count(last) == 1 && qo_rank(type) == 0 && qo_is_bool(type)) ||
         qo_hlo_violates(error, rule, "region %" PRId64 " must return one tensor<i1>", region);
}
