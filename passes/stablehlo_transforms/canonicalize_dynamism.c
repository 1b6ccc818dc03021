// Ops whose sizes have become constants -> their static counterparts.
#include "passes/stablehlo_transforms/refinement.h"
#include "passes/stablehlo_transforms/static_forms.h"
#include "quant-opt/pass.h"

// dynamic_reshape(x, constant) -> reshape(x), and likewise for broadcasts and iotas
static bool drop_constant_shape(qo_builder *b, MlirOperation op) {
  qo_dims shape;
  if (!qo_known_dims(qo_operand(op, qo_operand_count(op) - 1), &shape))
    return qo_decline(b, "its shape is not known");
  return qo_drop_shape_operand(b, op);
}

// Whether the result types say all that the shape operands do.
static bool shapes_are_spelled_out(qo_builder *b, MlirOperation op) {
  MlirType *given = QO_NEW(b->arena, MlirType, qo_result_count(op));
  qo_error error;
  if (!qo_custom_call_types(b->arena, op, given, &error))
    return qo_abort_pass(b, op, "%s", error.message);
  MlirAttribute indices = qo_attr(op, QO_SHAPE_OPERANDS_ATTR);
  qo_dims shape;
  for (int64_t i = 0; i < qo_list_size(indices); ++i)
    if (!qo_known_dims(qo_operand(op, qo_int_at(indices, i)), &shape))
      return qo_decline(b, "the shape of a result is not known");
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!QO_SAME(given[i], qo_result_type(op, i))) return qo_decline(b, "a result is dynamic");
  return true;
}

// custom_call(x, constant) {indices_of_shape_operands = [1]} -> custom_call(x)
static bool drop_shape_operands(qo_builder *b, MlirOperation op) {
  if (!qo_has_attr(op, QO_SHAPE_OPERANDS_ATTR) || !shapes_are_spelled_out(b, op)) return false;
  MlirAttribute indices = qo_attr(op, QO_SHAPE_OPERANDS_ATTR),
                layouts = qo_attr(op, "operand_layouts");
  bool *is_shape = QO_NEW(b->arena, bool, qo_operand_count(op));
  for (int64_t i = 0; i < qo_list_size(indices); ++i) is_shape[qo_int_at(indices, i)] = true;
  QO_LIST(MlirValue) operands = {0};
  QO_LIST(MlirAttribute) kept_layouts = {0};
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    if (is_shape[i]) continue;
    if (i != operands.count && qo_list_size(qo_attr(op, "output_operand_aliases")))
      return qo_decline(b, "its aliases count on the positions of its operands");
    QO_PUSH(b->arena, &operands, qo_operand(op, i));
    QO_PUSH(b->arena, &kept_layouts, qo_attr_at(layouts, i));
  }
  qo_set_operands(b, op, (qo_values){operands.at, operands.count});
  qo_set_attr(b, op, QO_SHAPE_OPERANDS_ATTR, (MlirAttribute){0});
  if (!QO_IS_NULL(layouts))
    qo_set_attr(b, op, "operand_layouts",
                qo_array_attr(b->context, kept_layouts.at, kept_layouts.count));
  return true;
}

const qo_pass_def qo_canonicalize_dynamism_pass = {
    .name = "stablehlo-canonicalize-dynamism",
    .summary = "Turn dynamic ops whose sizes are constants into static ones",
    .description =
        "`dynamic_broadcast_in_dim`, `dynamic_iota` and `dynamic_reshape` also need a static "
        "result type, which `-stablehlo-refine-shapes` gives them. `dynamic_conv`, "
        "`dynamic_gather`, `dynamic_pad` and `real_dynamic_slice` do not. A custom call loses the "
        "operands that its `indices_of_shape_operands` names.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(
        QO_PATTERNS(QO_PATTERN(drop_constant_shape, "stablehlo.dynamic_broadcast_in_dim",
                               "stablehlo.dynamic_iota", "stablehlo.dynamic_reshape"),
                    QO_PATTERN(drop_shape_operands, "stablehlo.custom_call")),
        qo_static_form_patterns),
};
