// Folds constant subgraphs of StableHLO, but never stores what a broadcast repeats.
#include "passes/stablehlo/prepare_lifting.h"

#include "lib/exec/constant_result.h"
#include "quant-opt/eval.h"

#define BROADCAST "stablehlo.broadcast_in_dim"

static qo_dims axes_of(MlirOperation broadcast) {
  return qo_attr_dims(broadcast, "broadcast_dimensions");
}

static MlirValue build_broadcast(qo_builder *b, MlirValue x, qo_dims axes, MlirType type) {
  return qo_build(b, BROADCAST, type, QO_VALUES(x),
                  QO_ATTRS({"broadcast_dimensions", qo_dims_attr(b->context, axes)}));
}

// The elements of a constant, or of the constant that `value` is a broadcast of. Else null.
static MlirAttribute stored_elements(MlirValue value) {
  if (qo_is_quantized(qo_type(value))) return (MlirAttribute){0};
  MlirOperation broadcast = qo_match(value, BROADCAST);
  return qo_constant(QO_IS_NULL(broadcast) ? value : qo_operand(broadcast, 0));
}

static int64_t count_of(MlirAttribute elements) {
  return qo_element_count(mlirAttributeGetType(elements));
}

// broadcast_in_dim(broadcast_in_dim(x)) -> broadcast_in_dim(x)
static bool merge_broadcasts(qo_builder *b, MlirOperation outer) {
  MlirOperation inner = qo_match(qo_operand(outer, 0), BROADCAST);
  MlirType type = qo_result_type(outer, 0);
  if (QO_IS_NULL(inner) || qo_is_quantized(type)) return false;
  qo_dims axes = qo_dims_pick(axes_of(outer), axes_of(inner));
  return qo_replace(b, outer, build_broadcast(b, qo_operand(inner, 0), axes, type));
}

// broadcast_in_dim(c : 1x1x8) -> broadcast_in_dim(c : 8)
static bool squeeze_broadcast_constant(qo_builder *b, MlirOperation broadcast) {
  MlirAttribute elements = stored_elements(qo_result(broadcast, 0));
  MlirType type = qo_operand_type(broadcast, 0);
  qo_dims shape = qo_shape(type), kept = QO_NO_DIMS;
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (shape.at[axis] != 1) qo_dims_push(&kept, axis);
  if (QO_IS_NULL(elements) || kept.count == shape.count) return false;
  elements =
      mlirDenseElementsAttrReshapeGet(elements, qo_with_shape(type, qo_dims_pick(shape, kept)));
  return qo_replace(b, broadcast,
                    build_broadcast(b, qo_build_constant(b, "stablehlo.constant", elements),
                                    qo_dims_pick(axes_of(broadcast), kept),
                                    qo_result_type(broadcast, 0)));
}

// op(constants) -> constant, if that has no more elements than they have
static bool fold_constant_op(qo_builder *b, MlirOperation op) {
  if (!qo_in_dialect(op, "stablehlo") && !qo_in_dialect(op, "chlo")) return false;
  if (qo_result_count(op) != 1 || qo_is_constant_op(op)) return false;
  MlirType type = qo_result_type(op, 0);
  if (!qo_has_static_shape(type) || qo_is_quantized(type)) return false;
  int64_t stored = 0;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirAttribute elements = stored_elements(qo_operand(op, i));
    if (QO_IS_NULL(elements) || __builtin_add_overflow(stored, count_of(elements), &stored))
      return false;
  }
  // Positions are cheap, and a table of position embeddings is read with them.
  bool is_range = qo_is(op, "stablehlo.iota") && qo_rank(type) == 1;
  if (!qo_is_pure(op) || (qo_element_count(type) > stored && !is_range)) return false;
  return qo_replace_with_result(b, op, "stablehlo.constant", false);
}

// op(broadcast_in_dim(c), broadcast_in_dim(d)) -> broadcast_in_dim(op(c, d))
// For an elementwise op whose constants have one layout, or are splats.
static bool sink_constant_broadcasts(qo_builder *b, MlirOperation op) {
  int64_t count = qo_operand_count(op);
  MlirOperation widest = {0};
  for (int64_t i = 0; i < count; ++i) {
    MlirAttribute elements = stored_elements(qo_operand(op, i));
    MlirOperation broadcast = qo_match(qo_operand(op, i), BROADCAST);
    if (QO_IS_NULL(elements)) return false;
    if (!QO_IS_NULL(broadcast) &&
        (QO_IS_NULL(widest) || count_of(elements) > qo_element_count(qo_operand_type(widest, 0))))
      widest = broadcast;
  }
  MlirType type = qo_result_type(op, 0);
  if (QO_IS_NULL(widest) || !qo_has_static_shape(type)) return false;

  qo_dims shape = qo_shape(qo_operand_type(widest, 0));
  MlirAttribute *narrow = QO_NEW(b->arena, MlirAttribute, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirOperation broadcast = qo_match(qo_operand(op, i), BROADCAST);
    MlirType wanted = qo_with_shape(qo_operand_type(op, i), shape);
    narrow[i] = stored_elements(qo_operand(op, i));
    if (mlirDenseElementsAttrIsSplat(narrow[i]))
      narrow[i] =
          mlirDenseElementsAttrSplatGet(wanted, mlirDenseElementsAttrGetSplatValue(narrow[i]));
    else if (QO_IS_NULL(broadcast) || !QO_SAME(qo_operand_type(broadcast, 0), wanted) ||
             !qo_dims_equal(axes_of(broadcast), axes_of(widest)))
      return qo_decline(b, "its constants vary along different axes");
  }
  MlirValue *operands = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i)
    operands[i] = qo_build_constant(b, "stablehlo.constant", narrow[i]);
  MlirOperation small =
      qo_rebuild(b, op, QO_TYPES(qo_with_shape(type, shape)), (qo_values){operands, count});
  return qo_replace(b, op, build_broadcast(b, qo_result(small, 0), axes_of(widest), type));
}

const qo_pattern *const qo_hlo_constant_subgraph_patterns[] = {
    QO_PATTERN(merge_broadcasts, BROADCAST),
    QO_PATTERN(squeeze_broadcast_constant, BROADCAST),
    QO_PATTERN(sink_constant_broadcasts, "stablehlo.add", "stablehlo.subtract",
               "stablehlo.multiply", "stablehlo.divide", "stablehlo.maximum", "stablehlo.minimum",
               "stablehlo.power", "stablehlo.negate", "stablehlo.abs", "stablehlo.sqrt",
               "stablehlo.rsqrt", "stablehlo.exponential", "stablehlo.log", "stablehlo.convert"),
    QO_PATTERN_FOR_ANY_OP(fold_constant_op),
    NULL,
};
