// TensorFlow's resource variables as LiteRT's. These are no patterns, since a module runs only
// once a handle and all of its users are converted.
#include "dialects/tf_saved_model/saved_model.h"
#include "dialects/tf_type/types.h"
#include "passes/convert/to_tfl/rules.h"
#include "quant-opt/func.h"

static MlirValue read(qo_builder *b, MlirValue handle, MlirType type) {
  return qo_build(b, "tfl.read_variable", type, QO_VALUES(handle), QO_NO_ATTRS);
}

// The builtin needs a name.
static void convert_handle(qo_builder *b, MlirOperation op) {
  if (qo_attr_is(op, "shared_name", "")) return;
  qo_replace(b, op,
             qo_build(b, "tfl.var_handle", qo_result_type(op, 0), QO_NO_VALUES,
                      QO_ATTRS({"container", qo_attr(op, "container")},
                               {"shared_name", qo_attr(op, "shared_name")})));
}

// ResourceGather(v, ids) -> gather(read_variable(v), ids)
static void convert_lookup(qo_builder *b, MlirOperation op) {
  MlirType table = qo_tf_subtype(qo_operand_type(op, 0), 0);
  if (QO_IS_NULL(table)) return;
  MlirAttribute axis = qo_i32_attr(b->context, qo_attr_int(op, "batch_dims"));
  qo_replace(b, op,
             qo_build(b, "tfl.gather", qo_result_type(op, 0),
                      QO_VALUES(read(b, qo_operand(op, 0), table), qo_operand(op, 1)),
                      QO_ATTRS({"axis", axis}, {"batch_dims", axis})));
}

static void convert_assignment(qo_builder *b, MlirOperation op) {
  MlirValue handle = qo_operand(op, 0), x = qo_operand(op, 1);
  if (!qo_is(op, "tf.AssignVariableOp"))
    x = QO_TFL(b, qo_is(op, "tf.AssignAddVariableOp") ? "tfl.add" : "tfl.sub",
               read(b, handle, qo_type(x)), x);
  qo_create(b, "tfl.assign_variable", QO_NO_TYPES, QO_VALUES(handle, x), QO_NO_ATTRS);
  qo_erase(b, op);
}

static void call_initializers_once(qo_builder *b, MlirOperation module) {
  qo_ops initializers = qo_initializers(b, module);
  if (initializers.count == 0) return;
  QO_FOR_EACH_OF(func, initializers)
    if (mlirBlockGetNumArguments(qo_block(func, 0)) > 0) return; // It reads a file.
  qo_erase(b, qo_session_initializer(module));
  QO_FOR_EACH_OF(func, initializers) {
    qo_set_public(b, func, false);
    qo_set_attr(b, func, QO_EXPORTED_NAMES, (MlirAttribute){0});
    qo_set_attr(b, func, QO_INITIALIZER_TYPE, (MlirAttribute){0});
  }
  QO_FOR_EACH_OF(entry, qo_collect(b->arena, module, QO_FUNC)) {
    if (!qo_is_public(entry) || QO_IS_NULL(qo_block(entry, 0))) continue;
    qo_insert_at_start(b, qo_block(entry, 0));
    QO_FOR_EACH_OF(func, initializers)
      qo_create(
          b, "tfl.call_once", QO_NO_TYPES, QO_NO_VALUES,
          QO_ATTRS({"session_init_function", qo_symbol_attr(b->context, qo_symbol_name(func))}));
  }
}

void qo_variables_to_tfl(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL)) {
    qo_insert_before(b, op);
    if (qo_is(op, "tf.VarHandleOp"))
      convert_handle(b, op);
    else if (qo_is(op, "tf.ReadVariableOp"))
      qo_replace(b, op, read(b, qo_operand(op, 0), qo_result_type(op, 0)));
    else if (qo_is(op, "tf.ResourceGather"))
      convert_lookup(b, op);
    else if (QO_IS_ANY(op, "tf.AssignVariableOp", "tf.AssignAddVariableOp",
                       "tf.AssignSubVariableOp"))
      convert_assignment(b, op);
  }
  call_initializers_once(b, module);
}
