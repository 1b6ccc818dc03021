// The canonical forms of shapes, variables and control flow in the tf dialect.
#include "dialects/tf/control_flow.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/rows.h"
#include "quant-opt/pattern.h"

MlirOperation qo_tf_create_for(qo_builder *b, MlirOperation old, const char *name, qo_types results,
                               qo_values operands, qo_attrs attrs) {
  MlirOperation op = qo_create(b, name, results, operands, attrs);
  QO_FOR_EACH_OF(other, qo_discardable_attrs(b->arena, old))
    if (other.name[0] == '_' || qo_str_eq(other.name, "device"))
      qo_set_attr(b, op, other.name, other.value);
  return op;
}

bool qo_tf_replace_by(qo_builder *b, MlirOperation old, const char *name, qo_values operands,
                      qo_attrs attrs) {
  qo_types types = qo_result_types(b->arena, old);
  return qo_replace_all(
      b, old, qo_results(b->arena, qo_tf_create_for(b, old, name, types, operands, attrs)));
}

// Reshape(Reshape(x, s), t) -> Reshape(x, t)
static bool merge_reshapes(qo_builder *b, MlirOperation reshape) {
  MlirValue x = qo_operand(qo_match(qo_operand(reshape, 0), "tf.Reshape"), 0);
  if (QO_IS_NULL(x)) return false;
  qo_set_operand(b, reshape, 0, x);
  return true;
}

// Bitcast(Bitcast(x)) -> Bitcast(x), if the inner one keeps the shape
static bool merge_bitcasts(qo_builder *b, MlirOperation bitcast) {
  MlirValue x = qo_operand(qo_match(qo_operand(bitcast, 0), "tf.Bitcast"), 0);
  if (QO_IS_NULL(x) || qo_bit_width(qo_type(x)) != qo_bit_width(qo_operand_type(bitcast, 0)))
    return false;
  qo_set_operand(b, bitcast, 0, x);
  return true;
}

// Reshape(x, Shape(x)) -> x
static bool drop_reshape_to_own_shape(qo_builder *b, MlirOperation reshape) {
  MlirValue x = qo_operand(reshape, 0);
  MlirValue measured = qo_operand(qo_match(qo_operand(reshape, 1), "tf.Shape"), 0);
  if (!QO_SAME(measured, x) || !QO_SAME(qo_type(x), qo_result_type(reshape, 0))) return false;
  return qo_replace(b, reshape, x);
}

// Concat(axis, parts...) -> ConcatV2(parts..., axis)
static bool upgrade_concat(qo_builder *b, MlirOperation concat) {
  qo_values old = qo_operands(b->arena, concat);
  qo_values operands =
      qo_values_concat(b->arena, qo_values_slice(old, 1, old.count), qo_values_slice(old, 0, 1));
  return qo_tf_replace_by(b, concat, "tf.ConcatV2", operands, QO_NO_ATTRS);
}

// Gather(x, indices) -> GatherV2(x, indices, 0)
static bool upgrade_gather(qo_builder *b, MlirOperation gather) {
  return qo_tf_replace_by(b, gather, "tf.GatherV2",
                          QO_VALUES(qo_operand(gather, 0), qo_operand(gather, 1), qo_tf_i32(b, 0)),
                          QO_ATTRS({"batch_dims", qo_i64_attr(b->context, 0)}));
}

// Pack(x) -> Reshape(x, the static shape of the result)
static bool pack_of_one_to_reshape(qo_builder *b, MlirOperation pack) {
  MlirType type = qo_result_type(pack, 0);
  if (qo_operand_count(pack) != 1 || !qo_has_static_shape(type) ||
      qo_element_count(qo_operand_type(pack, 0)) != qo_element_count(type) ||
      qo_element_count(type) > INT32_MAX)
    return false;
  return qo_tf_replace_by(b, pack, "tf.Reshape",
                          QO_VALUES(qo_operand(pack, 0), qo_tf_const_vector(b, 32, qo_shape(type))),
                          QO_NO_ATTRS);
}

// ShapeN(x, y) -> Shape(x), Shape(y), if there is only one operand or some can be folded
static bool split_shape_n(qo_builder *b, MlirOperation op) {
  int64_t count = qo_operand_count(op), dynamic = 0;
  for (int64_t i = 0; i < count; ++i) dynamic += !qo_has_static_shape(qo_operand_type(op, i));
  if (dynamic == count && count != 1) return false;
  MlirValue *shapes = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i)
    shapes[i] =
        qo_build(b, "tf.Shape", qo_result_type(op, i), QO_VALUES(qo_operand(op, i)), QO_NO_ATTRS);
  return qo_replace_all(b, op, (qo_values){shapes, count});
}

// ReadVariableOp(Cast(variable)) -> ReadVariableOp(variable)
static bool read_variable_without_cast(qo_builder *b, MlirOperation read) {
  MlirValue variable = qo_operand(qo_match(qo_operand(read, 0), "tf.Cast"), 0);
  if (QO_IS_NULL(variable) || !qo_tf_resources.holds(qo_type(variable)) ||
      !qo_has_one_use(qo_operand(read, 0)))
    return false;
  qo_set_operand(b, read, 0, variable);
  return true;
}

// Assert(true, ...) -> nothing
static bool drop_true_assertion(qo_builder *b, MlirOperation op) {
  double truth;
  if (!qo_const_splat(qo_operand(op, 0), &truth) || truth == 0) return false;
  return qo_erase(b, op);
}

// The branch that a constant first operand picks, or -1.
static int64_t taken_branch(MlirOperation op) {
  int64_t choice;
  bool is_known = qo_rank(qo_operand_type(op, 0)) == 0 && qo_const_int(qo_operand(op, 0), &choice);
  return is_known ? qo_tf_taken_branch(op, choice) : -1;
}

// If(true, x) {then_branch = @f} -> PartitionedCall(x) {f = @f}, and likewise for Case
static bool call_taken_branch(qo_builder *b, MlirOperation op) {
  int64_t taken = taken_branch(op);
  if (taken < 0) return false;
  MlirAttribute callee = qo_symbol_attr(b->context, qo_tf_part_function(op, taken));
  MlirAttribute none = qo_string_attr(b->context, "");
  const char *name =
      qo_attr_bool(op, "is_stateless") ? "tf.PartitionedCall" : "tf.StatefulPartitionedCall";
  return qo_tf_replace_by(
      b, op, name, qo_values_slice(qo_operands(b->arena, op), 1, qo_operand_count(op)),
      QO_ATTRS({"f", callee}, {"config", none}, {"config_proto", none}, {"executor_type", none}));
}

// IfRegion(true) {a} {b} -> a, and likewise for CaseRegion
static bool inline_taken_branch(qo_builder *b, MlirOperation op) {
  int64_t taken = taken_branch(op);
  return taken >= 0 &&
         qo_tf_replace_casting(b, op, qo_clone_body(b, qo_block(op, taken), QO_NO_VALUES));
}

const qo_pattern *const qo_tf_structure_patterns[] = {
    QO_PATTERN(merge_reshapes, "tf.Reshape"),
    QO_PATTERN(merge_bitcasts, "tf.Bitcast"),
    QO_PATTERN(drop_reshape_to_own_shape, "tf.Reshape"),
    QO_PATTERN(upgrade_concat, "tf.Concat"),
    QO_PATTERN(upgrade_gather, "tf.Gather"),
    QO_PATTERN(pack_of_one_to_reshape, "tf.Pack"),
    QO_PATTERN(split_shape_n, "tf.ShapeN"),
    QO_PATTERN(read_variable_without_cast, "tf.ReadVariableOp"),
    QO_PATTERN(drop_true_assertion, "tf.Assert"),
    QO_PATTERN(call_taken_branch, "tf.If", "tf.Case"),
    QO_PATTERN(inline_taken_branch, "tf.IfRegion", "tf.CaseRegion"),
    NULL,
};
