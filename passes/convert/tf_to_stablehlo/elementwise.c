// Constants, identities, casts, and the elementwise ops that are more than a formula.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf_type/types.h"
#include "lib/tensor/dtype.h"
#include "quant-opt/eval.h"

static MlirValue constant(qo_builder *b, MlirOperation op) {
  MlirAttribute value = qo_attr(op, "value");
  qo_error error;
  if (qo_tf_is_tensor_proto(value)) value = qo_tf_tensor_proto_decode(value, &error);
  if (QO_IS_NULL(value)) return qo_leave(b, op, "%s", error.message);
  return qo_emit_constant(b, value);
}

static bool identity(qo_builder *b QO_UNUSED, MlirOperation op, MlirValue *out_results) {
  for (int64_t i = 0; i < qo_result_count(op); ++i) out_results[i] = qo_operand(op, i);
  return true;
}

static int64_t mantissa_bits(MlirType type) {
  qo_dtype dtype;
  return qo_dtype_of(type, &dtype) ? qo_dtype_mantissa_bits(dtype) : 0;
}

static MlirValue bitcast(qo_builder *b, MlirOperation op) {
  if (qo_is_complex(qo_operand_type(op, 0)) != qo_is_complex(qo_result_type(op, 0)))
    return qo_leave(b, op, "only one of its two types is complex");
  return qo_emit(b, "bitcast_convert", qo_result_type(op, 0), QO_VALUES(qo_operand(op, 0)),
                 QO_NO_ATTRS);
}

// With `Truncate`, clears the bits that the narrower float lacks, so that nothing is rounded.
static MlirValue cast(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirType from = qo_type(x), to = qo_result_type(op, 0);
  int64_t lost = qo_is_float(from) && qo_is_float(to) ? mantissa_bits(from) - mantissa_bits(to) : 0;
  if (qo_attr_bool(op, "Truncate") && lost > 0)
    x = QO_FORMULA(b, "x != x ? x : bitcast(and(bits(x), mask), x)", {"x", x},
                   {"mask", .number = -(double)(INT64_C(1) << lost)});
  return qo_emit_as(b, x, to);
}

static MlirValue add_all(qo_builder *b, MlirOperation op) {
  qo_values x = qo_aligned_operands(b, op);
  MlirValue sum = x.at[0];
  for (int64_t i = 1; i < x.count; ++i) sum = qo_emit_binary(b, "add", sum, x.at[i]);
  return sum;
}

// Equal and NotEqual may answer with one i1 where the shapes do not fit.
static MlirValue equality(qo_builder *b, MlirOperation op) {
  qo_dims shape;
  if (!qo_dims_broadcast(qo_shape(qo_operand_type(op, 0)), qo_shape(qo_operand_type(op, 1)),
                         &shape))
    return qo_emit_scalar(b, qo_result_type(op, 0), qo_is(op, "tf.NotEqual") ? 1 : 0);
  qo_values x = qo_aligned_operands(b, op);
  return qo_emit_compare(b, qo_rule_target(b, op), x.at[0], x.at[1]);
}

static MlirValue clip(qo_builder *b, MlirOperation op) {
  if (qo_is_complex(qo_operand_type(op, 0))) return qo_leave(b, op, "it clips complex numbers");
  MlirValue lowered = qo_emit_binary(b, "minimum", qo_operand(op, 0), qo_operand(op, 2));
  return qo_emit_binary(b, "maximum", lowered, qo_operand(op, 1));
}

// A vector of conditions chooses along the first axis.
static MlirValue select_rows(qo_builder *b, MlirOperation op) {
  MlirValue condition = qo_operand(op, 0), chosen = qo_operand(op, 1);
  if (qo_value_rank(condition) == 1 && qo_value_rank(chosen) > 1)
    condition = qo_emit_spread(b, condition, QO_DIMS(0), chosen);
  return qo_emit_apply(b, "select", QO_VALUES(condition, chosen, qo_operand(op, 2)));
}

const qo_rule qo_elementwise_rules[] = {
    {"tf.Const", constant},
    {"tf.CheckNumerics", .lower_all = identity},
    {"tf.EnsureShape", .lower_all = identity},
    {"tf.Identity", .lower_all = identity},
    {"tf.IdentityN", .lower_all = identity},
    {"tf.PlaceholderWithDefault", .lower_all = identity},
    {"tf.PreventGradient", .lower_all = identity},
    {"tf.Snapshot", .lower_all = identity},
    {"tf.StopGradient", .lower_all = identity},
    {"tf.XlaSharding", .lower_all = identity},
    {"tf.Bitcast", bitcast},
    {"tf.Cast", cast},

    {"tf.AddN", add_all},
    {"tf.Equal", equality, .target = "EQ"},
    {"tf.NotEqual", equality, .target = "NE"},
    {"tf.ClipByValue", clip},
    {"tf.Select", select_rows},
    {0},
};
