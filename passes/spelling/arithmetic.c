#include "passes/spelling/arithmetic.h"

#include "quant-opt/emit.h"
#include "quant-opt/eval.h"

static bool is_tf(MlirOperation op) { return qo_in_dialect(op, "tf"); }

static bool is_tfl(MlirOperation op) { return qo_in_dialect(op, "tfl"); }

bool qo_has_spelling(MlirOperation op) {
  return is_tf(op) || is_tfl(op) || qo_in_dialect(op, "stablehlo");
}

bool qo_spells_out_broadcasts(MlirOperation op) { return qo_in_dialect(op, "stablehlo"); }

MlirValue qo_spell_constant(qo_builder *b, MlirOperation like, qo_tensor *values) {
  const char *name = is_tf(like)    ? "tf.Const"
                     : is_tfl(like) ? "tfl.pseudo_const"
                                    : "stablehlo.constant";
  return qo_build_constant(b, qo_is_constant_op(like) ? qo_name(like) : name,
                           qo_tensor_attr(b->context, values));
}

MlirValue qo_spell_operand(qo_builder *b, MlirOperation like, qo_tensor *values, MlirValue x) {
  if (is_tf(like) || is_tfl(like)) return qo_spell_constant(b, like, values);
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

static const char *name_for(MlirOperation like, const char *tf, const char *tfl, const char *hlo) {
  return is_tf(like) ? tf : is_tfl(like) ? tfl : hlo;
}

static MlirValue build_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y) {
  return qo_build(b, name, qo_type(x), QO_VALUES(x, y), QO_NO_ATTRS);
}

MlirValue qo_spell_sum(qo_builder *b, MlirOperation like, MlirValue x, qo_tensor *terms) {
  return build_binary(b, is_tf(like) ? "tf.AddV2" : "stablehlo.add", x,
                      qo_spell_operand(b, like, terms, x));
}

MlirValue qo_spell_product(qo_builder *b, MlirOperation like, MlirValue x, qo_tensor *factors) {
  return build_binary(b, name_for(like, "tf.Mul", "tfl.mul", "stablehlo.multiply"), x,
                      qo_spell_operand(b, like, factors, x));
}

MlirValue qo_spell_capped_relu(qo_builder *b, MlirOperation like, MlirValue x,
                               qo_tensor *ceilings) {
  MlirValue positive;
  if (is_tf(like) || is_tfl(like)) {
    positive =
        qo_build(b, is_tf(like) ? "tf.Relu" : "tfl.relu", qo_type(x), QO_VALUES(x), QO_NO_ATTRS);
  } else {
    MlirValue zero = qo_has_static_shape(qo_type(x))
                         ? qo_emit_constant(b, qo_splat_attr(qo_type(x), 0))
                         : qo_emit_spread(b, qo_emit_scalar(b, qo_type(x), 0), QO_NO_DIMS, x);
    positive = build_binary(b, "stablehlo.maximum", x, zero);
  }
  return build_binary(b, name_for(like, "tf.Minimum", "tfl.minimum", "stablehlo.minimum"), positive,
                      qo_spell_operand(b, like, ceilings, positive));
}

bool qo_evaluate_bare(qo_workspace *ws, MlirOperation op, qo_tensors inputs,
                      qo_tensor **out_result) {
  QO_SCRATCH(arena);
  MlirBlock stand_ins = mlirBlockCreate(0, NULL, NULL);
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirType type = qo_operand_type(op, i);
    mlirBlockAddArgument(
        stand_ins, qo_is_tensor(type) ? qo_unranked_type(qo_element_type(type)) : type, qo_loc(op));
  }
  MlirType result = qo_unranked_type(qo_element_type(qo_result_type(op, 0)));
  MlirOperation bare = qo_create_detached(qo_loc(op), qo_name(op), QO_TYPES(result),
                                          qo_arguments(&arena, stand_ins), qo_op_attrs(&arena, op));
  if (is_tfl(op) && qo_has_attr(op, "fused_activation_function"))
    mlirOperationSetAttributeByName(bare, qo_ref("fused_activation_function"),
                                    qo_string_attr(qo_context(op), "NONE"));
  bool ok = qo_evaluate_op(ws, bare, inputs, out_result);
  mlirOperationDestroy(bare);
  mlirBlockDestroy(stand_ins);
  return ok;
}
