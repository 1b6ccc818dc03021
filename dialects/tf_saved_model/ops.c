// The ops of the tf_saved_model dialect.
#include "dialects/tf_saved_model/saved_model.h"
#include "dialects/tf_saved_model/verify_attrs.h"
#include "quant-opt/func.h"
#include "quant-opt/pattern.h"

static bool verify_global_tensor(MlirOperation op) {
  MlirType type = qo_as_type(qo_attr(op, "type"));
  if (!qo_is_tensor(type))
    return qo_op_error(op, "has the type %s, which is no tensor", qo_type_text(type));
  if (qo_has_attr(op, "value")) {
    MlirType held = mlirAttributeGetType(qo_attr(op, "value"));
    if (!qo_is_tensor(held) || !qo_shapes_compatible(type, held))
      return qo_op_error(op, "has the type %s, but a value of %s", qo_type_text(type),
                         qo_type_text(held));
  }
  return qo_has_attr(op, "is_mutable") || qo_has_static_shape(type) ||
         qo_op_error(op, "is not mutable, so its shape must be static, unlike %s",
                     qo_type_text(type));
}

static bool verify_initializers(MlirOperation op, qo_symbols *symbols) {
  MlirAttribute names = qo_attr(op, "initializers");
  bool has_restore_op = false, has_init_op = false;
  for (int64_t i = 0; i < qo_list_size(names); ++i) {
    MlirOperation func = qo_symbols_lookup(symbols, op, qo_as_symbol(qo_attr_at(names, i)));
    const char *name = qo_attr_text(qo_attr_at(names, i));
    if (!qo_is(func, "func.func")) return qo_op_error(op, "lists %s, which is no function", name);
    if (mlirFunctionTypeGetNumResults(qo_func_type(func)) > 0)
      return qo_op_error(op, "lists %s, but an initializer must return nothing", name);
    if (qo_list_size(qo_attr(func, QO_EXPORTED_NAMES)) != 1)
      return qo_op_error(op, "lists %s, but an initializer must be exported under one name", name);
    if (!qo_has_attr(func, QO_INITIALIZER_TYPE)) continue;
    bool *is_taken =
        qo_attr_is(func, QO_INITIALIZER_TYPE, QO_INIT_OP) ? &has_init_op : &has_restore_op;
    if (*is_taken) return qo_op_error(func, "is the second initializer of its type");
    *is_taken = true;
  }
  return true;
}

// session_initializer [@f], func @f() { return } -> nothing
static bool drop_empty_initializers(qo_builder *b, MlirOperation session_initializer) {
  qo_ops funcs = qo_initializers(b, qo_parent(session_initializer));
  for (int64_t i = 0; i < funcs.count; ++i) {
    MlirBlock body = qo_block(funcs.at[i], 0);
    if (QO_IS_NULL(body) || !qo_is(qo_first_op(body), "func.return")) continue;
    qo_erase_initializer(b, funcs.at[i]);
    return true;
  }
  if (funcs.count == 0) qo_erase(b, session_initializer);
  return funcs.count == 0;
}

static const qo_op_def ops[] = {
    {
        .name = "tf_saved_model.global_tensor",
        .attrs =
            QO_INHERENT({"is_mutable", &qo_unit_kind, QO_OPTIONAL}, {"sym_name", &qo_string_kind},
                        {"type", &qo_type_attr_kind}, {"value", &qo_elements_kind, QO_OPTIONAL}),
        .verify = verify_global_tensor,
    },
    {
        .name = "tf_saved_model.asset",
        .traits = QO_SYMBOL,
        .attrs = QO_INHERENT({"filename", &qo_string_kind}, {"sym_name", &qo_string_kind}),
    },
    {
        .name = "tf_saved_model.session_initializer",
        .attrs = QO_INHERENT({"initializers", &qo_array_kind}),
        .verify_symbols = verify_initializers,
        .canonicalize =
            QO_PATTERNS(QO_PATTERN(drop_empty_initializers, "tf_saved_model.session_initializer")),
    },
    {0},
};

const qo_dialect_def qo_tf_saved_model_dialect = {
    .name = "tf_saved_model",
    .op_tables = QO_OP_TABLES(ops),
    .dependencies = QO_NAMES("tf_type"),
    .verify_op_attr = qo_saved_model_verify_op_attr,
    .verify_argument_attr = qo_saved_model_verify_argument_attr,
    .verify_result_attr = qo_saved_model_verify_result_attr,
};
