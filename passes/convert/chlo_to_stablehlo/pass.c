// CHLO -> StableHLO.
#include "passes/convert/chlo_to_stablehlo/lowering.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"
#include "quant-opt/pass.h"

#include <string.h>

static bool replace(qo_builder *b, MlirOperation op, MlirValue result) {
  return qo_replace_converting(b, op, QO_VALUES(result));
}

static bool refuse(MlirOperation op) {
  return qo_op_error(op, "has no form in StableHLO for elements of type %s",
                     qo_type_text(qo_element_type(qo_operand_type(op, 0))));
}

//===--- Elementwise ops ----------------------------------------------------------------------===//

static bool replace_with_op(qo_builder *b, MlirOperation op, const char *name, qo_values operands) {
  return replace(
      b, op, qo_emit(b, name, qo_result_type(op, 0), operands, qo_discardable_attrs(b->arena, op)));
}

static bool replace_with_formula(qo_builder *b, MlirOperation op, const char *name,
                                 qo_values operands) {
  if (!qo_emit_has_function(name) || !qo_is_float(qo_operand_type(op, 0))) return refuse(op);
  return replace(b, op, qo_emit_apply(b, name, operands));
}

// broadcast_op(x, y) -> op(broadcast_in_dim(x), broadcast_in_dim(y))
static bool lower_broadcasting(qo_builder *b, MlirOperation op, const char *name) {
  qo_values operands = qo_chlo_broadcast_operands(b, op);
  if (qo_str_eq(name, "compare")) {
    const char *order = qo_hlo_enum_name(qo_attr(op, "compare_type"));
    MlirValue result = qo_emit_compare(b, qo_hlo_enum_name(qo_attr(op, "comparison_direction")),
                                       operands.at[0], operands.at[1]);
    if (order)
      qo_set_attr(b, qo_def(result), "compare_type",
                  qo_hlo_enum_attr(b->context, QO_HLO_COMPARISON_TYPE, order));
    return replace(b, op, result);
  }
  if (qo_str_index(name, QO_NAMES("next_after", "polygamma", "zeta")) >= 0)
    return replace_with_formula(b, op, name, operands);
  return replace_with_op(b, op, name, operands);
}

//===--- Constants ----------------------------------------------------------------------------===//

static bool lower_constant(qo_builder *b, MlirOperation op) {
  return replace(
      b, op,
      qo_emit(b, "constant", qo_result_type(op, 0), QO_NO_VALUES, qo_op_attrs(b->arena, op)));
}

// constant_like(x) -> broadcast_in_dim(constant)
static bool lower_constant_like(qo_builder *b, MlirOperation op) {
  MlirAttribute value = qo_attr(op, "value");
  if (!mlirAttributeIsAInteger(value) && !mlirAttributeIsAFloat(value))
    return qo_op_error(op, "has the value %s, which is no integer or float", qo_attr_text(value));
  MlirType type = qo_hlo_scalar_like(mlirAttributeGetType(value));
  MlirValue scalar = qo_emit_constant(b, mlirDenseElementsAttrSplatGet(type, value));
  return replace(b, op, qo_emit_spread(b, scalar, QO_NO_DIMS, qo_operand(op, 0)));
}

//===--- top_k --------------------------------------------------------------------------------===//

// x[..., :k]
static MlirValue build_head(qo_builder *b, MlirValue x, int64_t k) {
  qo_dims shape = qo_value_shape(x);
  qo_dims zeros = qo_dims_filled(shape.count, 0), ones = qo_dims_filled(shape.count, 1);
  shape.at[shape.count - 1] = k;
  MlirType type = qo_tensor_type(shape, qo_element_type(qo_type(x)));
  if (qo_has_static_shape(qo_type(x))) return qo_emit_slice(b, x, zeros, shape, ones);
  MlirValue starts = qo_emit_shape_i64(b, zeros, x, NULL);
  MlirValue limits = qo_emit_shape_i64(b, shape, x, NULL);
  MlirValue strides = qo_emit_shape_i64(b, ones, x, NULL);
  return qo_emit(b, "real_dynamic_slice", type, QO_VALUES(x, starts, limits, strides), QO_NO_ATTRS);
}

// top_k(x) -> slice(sort(x, iota))
static bool lower_top_k(qo_builder *b, MlirOperation op) {
  if (qo_is_quantized(qo_operand_type(op, 0))) return refuse(op);
  MlirOperation sort = qo_emit_ranking(b, qo_operand(op, 0));
  MlirValue values = build_head(b, qo_result(sort, 0), qo_attr_int(op, "k"));
  MlirValue positions = build_head(b, qo_result(sort, 1), qo_attr_int(op, "k"));
  return qo_replace_converting(b, op, QO_VALUES(values, positions));
}

//===--- shape.shape_of -----------------------------------------------------------------------===//

// dynamic_broadcast_in_dim(y, shape_of(x)) -> dynamic_broadcast_in_dim(y, sizes of x in i64)
// A bias with a dynamic batch has this form. Other users may need the elements to be `index`.
static void lower_shape_of(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_insert_before(b, op);
  if (!qo_has_rank(qo_type(x)) ||
      !qo_has_only_users(qo_result(op, 0), "stablehlo.dynamic_broadcast_in_dim"))
    return;
  qo_replace(b, op, qo_emit_shape_i64(b, qo_value_shape(x), x, NULL));
}

//===--- The pass -----------------------------------------------------------------------------===//

static bool check_ranks(qo_builder *b, MlirOperation op) {
  QO_FOR_EACH_OF(value, qo_operands_and_results(b->arena, op))
    if (!qo_has_rank(qo_type(value)))
      return qo_op_error(op, "has a %s, but tensors in StableHLO need a rank",
                         qo_type_text(qo_type(value)));
  return true;
}

static bool lower(qo_builder *b, MlirOperation op) {
  const char *name = qo_name(op) + strlen("chlo.");
  qo_values operands = qo_operands(b->arena, op);
  if (qo_str_starts_with(name, "broadcast_"))
    return lower_broadcasting(b, op, name + strlen("broadcast_"));
  if (qo_str_eq(name, "conj")) return replace(b, op, qo_emit_apply(b, name, operands));
  if (qo_str_eq(name, "constant")) return lower_constant(b, op);
  if (qo_str_eq(name, "constant_like")) return lower_constant_like(b, op);
  if (qo_str_eq(name, "square"))
    return replace_with_op(b, op, "multiply", QO_VALUES(operands.at[0], operands.at[0]));
  if (qo_str_eq(name, "tan")) return replace_with_op(b, op, name, operands);
  if (qo_str_eq(name, "top_k")) return lower_top_k(b, op);
  return replace_with_formula(b, op, name, operands);
}

static bool run(qo_builder *b, MlirOperation func) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  QO_FOR_EACH_OF(op, ops) {
    qo_insert_before(b, op);
    if (qo_in_dialect(op, "chlo") && !(check_ranks(b, op) && lower(b, op))) return false;
  }
  ops = qo_collect(b->arena, func, "shape.shape_of");
  for (int64_t i = 0; i < ops.count; ++i) lower_shape_of(b, ops.at[i]);
  return true;
}

const qo_pass_def qo_chlo_legalize_to_stablehlo_pass = {
    .name = "chlo-legalize-to-stablehlo",
    .summary = "Write CHLO ops in StableHLO, so that a portable artifact can hold them",
    .description =
        "Broadcasts become explicit, and dynamic sizes are computed in StableHLO, without the "
        "`shape` dialect; so is a `shape.shape_of` that only broadcasts use. `top_k` becomes a "
        "sort. Functions such as `erf`, `asinh` and `lgamma` "
        "become formulas, which work in f32 for narrower floats.\n\n"
        "It is an error if a tensor has no rank, if such a function has complex or quantized "
        "operands, and for `bessel_i1e`, `polygamma`, `ragged_dot` and `zeta`.",
    .anchor = "func.func",
    .spelling = "stablehlo",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
