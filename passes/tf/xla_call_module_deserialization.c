// XlaCallModule {module = "..."} -> XlaCallModule {_entry_function = @main} and its functions.
#include "dialects/tf/xla_call_module.h"
#include "lib/ir/renaming.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// called_index = 0 -> called_func = @first_of_the_function_list
static bool name_callback(qo_builder *b, MlirOperation call, MlirOperation callback) {
  MlirAttribute config = qo_attr(callback, QO_TF_BACKEND_CONFIG_ATTR);
  MlirAttribute index = qo_dict_get(config, "called_index");
  MlirAttribute function = qo_attr_at(qo_attr(call, "function_list"), qo_as_int(index));
  if (QO_IS_NULL(index) || !mlirAttributeIsAInteger(index) || QO_IS_NULL(function))
    return qo_op_error(call,
                       "has a payload that calls a TF function whose called_index is not among "
                       "the %" PRId64 " of function_list",
                       qo_list_size(qo_attr(call, "function_list")));
  config = qo_dict_with(b->context, config, "called_index", (MlirAttribute){0});
  qo_set_attr(b, callback, QO_TF_BACKEND_CONFIG_ATTR,
              qo_dict_with(b->context, config, "called_func", function));
  return true;
}

// Moves the functions to the end of the op's module, each under a name that is free there.
static bool adopt_functions(qo_builder *b, MlirOperation call, MlirOperation payload) {
  qo_ops functions = qo_collect(b->arena, payload, "func.func");
  qo_renaming renaming = {0};
  qo_insert_at_end(b, qo_block(qo_ancestor(call, "builtin.module"), 0));
  QO_FOR_EACH_OF(func, functions) {
    const char *old_name = qo_symbol_name(func);
    qo_move_here(b, func);
    const char *name = qo_symbol_insert(b, func);
    qo_renaming_add(b, &renaming, old_name, name);
    qo_set_public(b, func, false);
    qo_set_attr(b, func, QO_FROM_XLA_CALL_MODULE_ATTR, mlirUnitAttrGet(b->context));
    if (qo_str_eq(old_name, "main"))
      qo_set_attr(b, call, QO_ENTRY_FUNCTION_ATTR, qo_symbol_attr(b->context, name));
  }
  QO_FOR_EACH_OF(func, functions) {
    qo_renaming_apply(b, &renaming, func);
    QO_FOR_EACH_OF(custom, qo_collect(b->arena, func, "stablehlo.custom_call"))
      if (qo_tf_is_function_callback(custom) && !name_callback(b, call, custom)) return false;
  }
  return true;
}

static bool deserialize(qo_builder *b, qo_sandbox *sandbox, MlirOperation call) {
  qo_vhlo_version version;
  MlirModule module = qo_tf_payload_read(sandbox, call, &version);
  if (QO_IS_NULL(module)) return false;
  MlirOperation payload = mlirModuleGetOperation(module);
  bool ok = adopt_functions(b, call, payload);
  qo_set_attrs(b, call,
               QO_ATTRS({QO_STABLEHLO_MODULE_ATTRS_ATTR,
                         qo_dict_attr(b->context, qo_op_attrs(b->arena, payload))},
                        {QO_STABLEHLO_VERSION_ATTR,
                         qo_string_attr(b->context, qo_vhlo_version_format(version).text)},
                        {"module", qo_string_attr(b->context, "")}));
  qo_set_attr(b, call, "function_list", (MlirAttribute){0});
  mlirModuleDestroy(module);
  return ok;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_ops calls = qo_collect(b->arena, module, "tf.XlaCallModule");
  qo_sandbox sandbox = {0};
  bool ok = true;
  for (int64_t i = 0; ok && i < calls.count; ++i)
    ok = qo_has_attr(calls.at[i], QO_ENTRY_FUNCTION_ATTR) || deserialize(b, &sandbox, calls.at[i]);
  qo_sandbox_end(&sandbox);
  return ok;
}

const qo_pass_def qo_xla_call_module_deserialization_pass = {
    .name = "tf-xla-call-module-deserialization",
    .summary = "Move the StableHLO payload of each tf.XlaCallModule into the module",
    .description =
        "The functions become private, get `_from_xla_call_module`, and a suffix where their name "
        "is taken. The op names its entry in `_entry_function`, and keeps the payload's version "
        "and module attributes for `-tf-xla-call-module-serialization`.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
