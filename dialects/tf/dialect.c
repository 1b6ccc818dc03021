// The tf dialect: its tables, and what holds for all of its ops.
#include "dialects/tf/rows.h"

#include "dialects/tf/attributes.h"
#include "quant-opt/pattern.h"

static bool holds_floats(MlirType type) {
  type = qo_tf_drop_ref(type);
  return qo_is_tensor(type) && (qo_is_float(type) || qo_is_complex(type));
}

static bool holds_bools(MlirType type) {
  return qo_is_tensor(type) && qo_is_bool(qo_tf_drop_ref(type));
}

static bool holds_integers(MlirType type) {
  return qo_is_tensor(type) && qo_is_integer(qo_tf_drop_ref(type)) && !holds_bools(type);
}

static bool holds_qints(MlirType type) {
  return qo_is_tensor(type) && qo_tf_is_qint(qo_tf_drop_ref(type));
}

static bool holds_numbers(MlirType type) {
  return holds_floats(type) || holds_integers(type) || holds_qints(type);
}

static bool holds_strings(MlirType type) {
  return qo_is_tensor(type) && qo_tf_is_string(qo_tf_drop_ref(type));
}

static bool holds_resources(MlirType type) {
  return qo_is_tensor(type) && qo_tf_is_resource(qo_tf_drop_ref(type));
}

const qo_type_kind qo_tf_numbers = {"a tensor of floats or integers", holds_numbers};
const qo_type_kind qo_tf_floats = {"a tensor of floats", holds_floats};
const qo_type_kind qo_tf_integers = {"a tensor of integers", holds_integers};
const qo_type_kind qo_tf_qints = {"a tensor of !tf_type.qint8 or its like", holds_qints};
const qo_type_kind qo_tf_bools = {"a tensor of i1", holds_bools};
const qo_type_kind qo_tf_strings = {"a tensor of !tf_type.string", holds_strings};
const qo_type_kind qo_tf_resources = {"a tensor of !tf_type.resource", holds_resources};

static bool verify_same_elements(MlirOperation op) {
  MlirType result = qo_result_type(op, 0);
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!qo_tf_elements_compatible(qo_operand_type(op, i), result))
      return qo_op_error(op, "needs one element type throughout, but takes %s and gives %s",
                         qo_type_text(qo_operand_type(op, i)), qo_type_text(result));
  return true;
}

static bool verify_by_inferring(MlirOperation op) {
  QO_SCRATCH(arena);
  qo_error error;
  const MlirType *inferred = qo_infer_result_types(&arena, op, &error);
  if (!inferred) return qo_op_error(op, "%s", error.message);
  for (int64_t i = 0; qo_has_trait(op, QO_TF_CHECKS_RESULTS) && i < qo_result_count(op); ++i)
    if (!qo_tf_cast_compatible(inferred[i], qo_result_type(op, i)))
      return qo_op_error(op, "gives %s for these operands, not %s", qo_type_text(inferred[i]),
                         qo_type_text(qo_result_type(op, i)));
  return true;
}

static bool verify(MlirOperation op) {
  if (qo_has_trait(op, QO_TF_SAME_ELEMENTS) && !verify_same_elements(op)) return false;
  return !qo_has_trait(op, QO_TF_CHECKS_OPERANDS | QO_TF_CHECKS_RESULTS) || verify_by_inferring(op);
}

static MlirOperation materialize_constant(MlirAttribute value, MlirType type, MlirLocation loc) {
  if (!qo_is_tensor(type) || !qo_elements_kind.holds(value)) return (MlirOperation){0};
  return qo_create_detached(loc, "tf.Const", QO_TYPES(type), QO_NO_VALUES,
                            QO_ATTRS({"value", value}));
}

// A call to a TPU is what places the function there.
static bool may_inline(MlirOperation call, MlirOperation callee) {
  return !qo_is(call, "tf.TPUPartitionedCall") && !qo_attr_bool(callee, "tf._noinline");
}

// An op without a device of its own runs where the call did.
static void inherit_device(MlirOperation call, MlirOperation op) {
  const char *own = qo_attr_string(op, "device");
  if (qo_attr_string(call, "device") && qo_in_dialect(op, "tf") && !(own && *own))
    mlirOperationSetAttributeByName(op, qo_ref("device"), qo_attr(call, "device"));
}

const qo_dialect_def qo_tf_dialect = {
    .name = "tf",
    .op_tables = QO_OP_TABLES(
        qo_tf_binary_ops, qo_tf_box_ops, qo_tf_calibration_ops, qo_tf_call_ops, qo_tf_complex_ops,
        qo_tf_constant_ops, qo_tf_control_flow_ops, qo_tf_convolution_ops, qo_tf_diagonal_ops,
        qo_tf_dump_ops, qo_tf_fake_quant_ops, qo_tf_gather_ops, qo_tf_gradient_ops,
        qo_tf_identity_ops, qo_tf_image_ops, qo_tf_join_ops, qo_tf_list_ops,
        qo_tf_normalization_ops, qo_tf_pooling_ops, qo_tf_product_ops, qo_tf_reduction_ops,
        qo_tf_reshape_ops, qo_tf_runtime_ops, qo_tf_shape_ops, qo_tf_slice_ops, qo_tf_table_ops,
        qo_tf_unary_ops, qo_tf_uniform_ops, qo_tf_variable_ops, qo_tf_window_gradient_ops,
        qo_tf_xla_ops, qo_tf_xla_region_ops),
    .dependencies = QO_NAMES("tf_type"),
    .allows_unknown_ops = true,
    .verify = verify,
    .fold = qo_tf_fold,
    .has_meaning = qo_tf_check_attributes,
    .canonicalize = QO_PATTERN_SETS(qo_tf_arithmetic_patterns, qo_tf_structure_patterns),
    .materialize_constant = materialize_constant,
    .may_inline = may_inline,
    .cast_op = "tf.Cast",
    .adjust_inlined = inherit_device,
};
