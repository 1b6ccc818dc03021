#include "dialects/tf/fake_quant.h"

#include "dialects/tf/emit.h"
#include "lib/ir/limits.h"

// NULL if the bound is not known, has no elements, or is a splat that claims too many.
static double *read_bound(qo_arena *arena, MlirOperation op, const char *name, int64_t operand,
                          int64_t *out_count) {
  bool is_attr = qo_is(op, "tf.FakeQuantWithMinMaxArgs");
  MlirAttribute list = qo_constant(qo_tf_skip_identities(qo_operand(op, operand)));
  *out_count = is_attr ? 1 : qo_list_size(list);
  if (*out_count == 0 ||
      *out_count > qo_limit(qo_context(op), QO_MAX_TENSOR_BYTES) / (int64_t)sizeof(double))
    return NULL;
  double *values = QO_NEW(arena, double, *out_count);
  for (int64_t i = 0; i < *out_count; ++i)
    values[i] = is_attr ? qo_attr_float(op, name) : qo_float_at(list, i);
  return values;
}

bool qo_tf_fake_quant_of(qo_arena *arena, MlirOperation op, qo_tf_fake_quant *out_parameters) {
  if (!QO_IS_ANY(op, QO_TF_FAKE_QUANT_OPS)) return false;
  int64_t min_count, max_count;
  const double *min = read_bound(arena, op, "min", 1, &min_count);
  const double *max = read_bound(arena, op, "max", 2, &max_count);
  if (!min || !max || min_count != max_count) return false;
  *out_parameters =
      (qo_tf_fake_quant){.bits = qo_attr_int(op, "num_bits"),
                         .narrow_range = qo_attr_bool(op, "narrow_range"),
                         .is_per_channel = qo_is(op, "tf.FakeQuantWithMinMaxVarsPerChannel"),
                         .count = min_count,
                         .min = min,
                         .max = max};
  return true;
}

qo_levels qo_tf_symmetric_levels(MlirOperation op, int64_t bits) {
  bool is_signed = qo_attr_bool(op, "signed_input");
  return qo_levels_of(bits, is_signed, is_signed && qo_attr_bool(op, "narrow_range"));
}
