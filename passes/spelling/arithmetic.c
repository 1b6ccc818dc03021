#include "passes/spelling/arithmetic.h"

#include "quant-opt/emit.h"
#include "quant-opt/eval.h"

static bool is_tf(MlirOperation op) { return qo_in_dialect(op, "tf"); }

bool qo_has_spelling(MlirOperation op) { return is_tf(op) || qo_in_dialect(op, "stablehlo"); }

bool qo_spells_out_broadcasts(MlirOperation op) { return qo_in_dialect(op, "stablehlo"); }

MlirValue qo_spell_constant(qo_builder *b, MlirOperation like, qo_tensor *values) {
  const char *name = is_tf(like) ? "tf.Const" : "stablehlo.constant";
  return qo_build_constant(b, qo_is_constant_op(like) ? qo_name(like) : name,
                           qo_tensor_attr(b->context, values));
}

MlirValue qo_spell_operand(qo_builder *b, MlirOperation like, qo_tensor *values, MlirValue x) {
  if (is_tf(like)) return qo_spell_constant(b, like, values);
  qo_dims sizes = QO_NO_DIMS, axes = QO_NO_DIMS;
  for (int64_t i = 0; i < values->shape.count; ++i) {
    int64_t axis = qo_value_rank(x) - values->shape.count + i;
    if (values->shape.at[i] == 1 && (values->count > 1 || i < values->shape.count - 1)) continue;
    qo_dims_push(&sizes, values->shape.at[i]);
    qo_dims_push(&axes, axis);
  }
  return qo_emit_spread(b, qo_emit_tensor(b, qo_reshape(qo_builder_workspace(b), values, sizes)),
                        axes, x);
}

static MlirValue build_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y) {
  return qo_build(b, name, qo_type(x), QO_VALUES(x, y), QO_NO_ATTRS);
}

MlirValue qo_spell_sum(qo_builder *b, MlirOperation like, MlirValue x, qo_tensor *terms) {
  return build_binary(b, is_tf(like) ? "tf.AddV2" : "stablehlo.add", x,
                      qo_spell_operand(b, like, terms, x));
}

MlirValue qo_spell_product(qo_builder *b, MlirOperation like, MlirValue x, qo_tensor *factors) {
  return build_binary(b, is_tf(like) ? "tf.Mul" : "stablehlo.multiply", x,
                      qo_spell_operand(b, like, factors, x));
}

MlirValue qo_spell_capped_relu(qo_builder *b, MlirOperation like, MlirValue x,
                               qo_tensor *ceilings) {
  MlirValue positive;
  if (is_tf(like)) {
    positive = qo_build(b, "tf.Relu", qo_type(x), QO_VALUES(x), QO_NO_ATTRS);
  } else {
    MlirValue zero = qo_has_static_shape(qo_type(x))
                         ? qo_emit_constant(b, qo_splat_attr(qo_type(x), 0))
                         : qo_emit_spread(b, qo_emit_scalar(b, qo_type(x), 0), QO_NO_DIMS, x);
    positive = build_binary(b, "stablehlo.maximum", x, zero);
  }
  return build_binary(b, is_tf(like) ? "tf.Minimum" : "stablehlo.minimum", positive,
                      qo_spell_operand(b, like, ceilings, positive));
}
