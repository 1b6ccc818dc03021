#include "dialects/common/rebuild.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/uniform_ops.h"
#include "dialects/tf_type/types.h"
#include "quant-opt/pass.h"

// A cast between a qint and the integer that holds it.
static bool is_storage_cast(MlirOperation op) {
  MlirType from = qo_operand_type(op, 0), to = qo_result_type(op, 0);
  return qo_is(op, "tf.Cast") && qo_tf_is_qint(from) != qo_tf_is_qint(to) &&
         QO_SAME(qo_element_type(qo_tf_storage_type(from)),
                 qo_element_type(qo_tf_storage_type(to)));
}

static bool all_users_are(bool (*holds)(MlirOperation), MlirValue value) {
  QO_FOR_EACH_USER(user, value)
    if (!holds(user)) return false;
  return !qo_is_unused(value);
}

// The result of a uniform op stays a qint, and so does that of a cast that only feeds such ops.
static bool stays_qint(MlirValue value) {
  return qo_is_tf_uniform_op(qo_def(value)) ||
         (is_storage_cast(qo_def(value)) && all_users_are(qo_is_tf_uniform_op, value));
}

static void cast_results(qo_builder *b, MlirOperation op) {
  MlirValue result = qo_result(op, 0);
  if (!qo_tf_is_qint(qo_type(result)) || all_users_are(is_storage_cast, result)) return;
  qo_insert_after(b, op);
  MlirValue stored = qo_tf_cast(b, result, qo_tf_storage_type(qo_type(result)));
  qo_replace_uses_except(b, result, stored, qo_def(stored));
}

// `types` are those that the operands had.
static void cast_operands(qo_builder *b, MlirOperation op, qo_types types) {
  qo_insert_before(b, op);
  for (int64_t i = 0; i < types.count; ++i)
    qo_set_operand(b, op, i, qo_tf_cast_if_needed(b, qo_operand(op, i), types.at[i]));
}

static bool decode_constant(qo_builder *b, MlirOperation op) {
  MlirAttribute value = qo_attr(op, "value");
  if (!qo_tf_is_tensor_proto(value) || !qo_tf_is_qint(qo_result_type(op, 0))) return true;
  qo_error error;
  value = qo_tf_tensor_proto_decode(value, &error);
  if (QO_IS_NULL(value)) return qo_op_error(op, "cannot be read: %s", error.message);
  qo_set_attr(b, op, "value", value);
  return true;
}

static bool run(qo_builder *b, MlirOperation func) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  qo_types *operand_types = QO_NEW(b->arena, qo_types, ops.count);
  QO_LIST(MlirValue) retyped = {0};
  for (int64_t i = 0; i <= ops.count; ++i) {
    MlirOperation op = i < ops.count ? ops.at[i] : func;
    if (qo_is(op, "tf.Const") && !decode_constant(b, op)) return false;
    if (qo_is_tf_uniform_op(op)) operand_types[i] = qo_operand_types(b->arena, op);
    QO_FOR_EACH_OF(value, qo_defined_values(b->arena, op))
      if (qo_tf_is_qint(qo_type(value)) && !stays_qint(value)) QO_PUSH(b->arena, &retyped, value);
  }
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_is_tf_uniform_op(ops.at[i])) cast_results(b, ops.at[i]);
  for (int64_t i = 0; i < retyped.count; ++i)
    qo_set_type(b, retyped.at[i], qo_tf_storage_type(qo_type(retyped.at[i])));
  for (int64_t i = 0; i < ops.count; ++i) cast_operands(b, ops.at[i], operand_types[i]);

  qo_types inputs =
      qo_map_types(b->arena, qo_function_inputs(b->arena, qo_func_type(func)), qo_tf_storage_type);
  qo_types results =
      qo_map_types(b->arena, qo_function_results(b->arena, qo_func_type(func)), qo_tf_storage_type);
  qo_set_attr(b, func, "function_type",
              mlirTypeAttrGet(qo_function_type(b->context, inputs, results)));
  return true;
}

const qo_pass_def qo_convert_tf_quant_types_pass = {
    .name = "convert-tf-quant-types",
    .summary = "Replace TensorFlow's qint types with the integers that hold them",
    .description = "Only the `tf.Uniform*` ops keep their `qint` operands and results, with a "
                   "`tf.Cast` before and after them. Signatures and constants change too.",
    .anchor = "func.func",
    .promise = QO_NO_PROMISE,
    .run = run,
};
