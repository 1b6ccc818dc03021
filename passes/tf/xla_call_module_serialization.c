// XlaCallModule {_entry_function = @f} and its functions -> XlaCallModule {module = "..."}.
#include "dialects/tf/xla_call_module.h"
#include "lib/ir/references.h"
#include "lib/ir/renaming.h"
#include "passes/stablehlo/entry_call.h"
#include "quant-opt/pass.h"

typedef struct {
  qo_builder *b;
  MlirOperation call, module;
  qo_map copied; // The functions of the op's module that have a copy.
  QO_LIST(MlirOperation) copies;
  qo_renaming renaming;
  QO_LIST(MlirAttribute) function_list;
} payload;

static void copy_function(payload *p, MlirOperation func, const char *name) {
  if (!qo_map_add(p->b->arena, &p->copied, func.ptr)) return;
  qo_insert_at_end(p->b, qo_block(p->module, 0));
  MlirOperation copy = qo_clone(p->b, func, NULL);
  qo_renaming_add(p->b, &p->renaming, qo_symbol_name(func), qo_symbol_rename(p->b, copy, name));
  qo_set_attr(p->b, copy, QO_FROM_XLA_CALL_MODULE_ATTR, (MlirAttribute){0});
  qo_set_public(p->b, copy, p->copies.count == 0);
  QO_PUSH(p->b->arena, &p->copies, copy);
}

// called_func = @f -> called_index = the position of @f in the function list
static bool number_callback(payload *p, MlirOperation callback) {
  MlirContext context = p->b->context;
  MlirAttribute config = qo_attr(callback, QO_TF_BACKEND_CONFIG_ATTR);
  MlirAttribute function = qo_dict_get(config, "called_func");
  if (!qo_as_symbol(function))
    return qo_op_error(callback, "needs a called_func in its " QO_TF_BACKEND_CONFIG_ATTR);
  int64_t index = 0;
  while (index < p->function_list.count && !QO_SAME(p->function_list.at[index], function)) index++;
  if (index == p->function_list.count) QO_PUSH(p->b->arena, &p->function_list, function);
  config = qo_dict_with(context, config, "called_func", (MlirAttribute){0});
  qo_set_attr(p->b, callback, QO_TF_BACKEND_CONFIG_ATTR,
              qo_dict_with(context, config, "called_index", qo_i64_attr(context, index)));
  return true;
}

static bool copy_functions(payload *p, MlirOperation entry) {
  copy_function(p, entry, "main");
  for (int64_t next = 0; next < p->copies.count; ++next) {
    MlirOperation copy = p->copies.at[next];
    QO_FOR_EACH_OF(custom, qo_collect(p->b->arena, copy, "stablehlo.custom_call"))
      if (qo_tf_is_function_callback(custom) && !number_callback(p, custom)) return false;
    const char *const *names = qo_symbol_references(p->b->arena, copy);
    int64_t count = 0;
    while (names[count]) count++;
    // From the last, which gives TensorFlow's order of functions.
    while (count-- > 0) {
      MlirOperation callee = qo_lookup(p->b, p->call, names[count]);
      if (qo_is(callee, "func.func")) copy_function(p, callee, names[count]);
    }
  }
  qo_renaming_apply(p->b, &p->renaming, p->module);
  return true;
}

static bool serialize(qo_builder *b, MlirOperation call) {
  MlirOperation entry = qo_entry_function(b, call);
  if (QO_IS_NULL(entry))
    return qo_op_error(call,
                       "needs an " QO_ENTRY_FUNCTION_ATTR " that names a function with a body");
  const char *version = qo_attr_string(call, QO_STABLEHLO_VERSION_ATTR);
  if (!version)
    return qo_op_error(call, "needs the version to write, as in " QO_STABLEHLO_VERSION_ATTR
                             " = \"1.8.0\"");
  qo_vhlo_version target;
  qo_error error;
  if (!qo_vhlo_target_parse(version, &target, &error))
    return qo_op_error(call, "cannot be serialized: %s", error.message);

  // Within the op's module for the time being, so that erasing it updates the symbol tables.
  qo_insert_before(b, entry);
  b->loc = qo_loc(call);
  payload p = {
      b, call,
      qo_create_with_regions(b, "builtin.module", QO_NO_TYPES, QO_NO_VALUES, QO_NO_ATTRS, 1)};
  qo_add_block(b, p.module, 0, QO_NO_TYPES);
  qo_set_attrs(b, p.module,
               qo_dict_entries(b->arena, qo_attr(call, QO_STABLEHLO_MODULE_ATTRS_ATTR)));
  bool ok = copy_functions(&p, entry) && qo_tf_payload_write(b, call, p.module, target);
  qo_set_attr(b, p.module, "sym_name", (MlirAttribute){0});
  qo_erase(b, p.module);
  if (!ok) return false;
  qo_set_attr(b, call, "function_list",
              qo_array_attr(b->context, p.function_list.at, p.function_list.count));
  qo_set_attr(b, call, QO_ENTRY_FUNCTION_ATTR, (MlirAttribute){0});
  qo_set_attr(b, call, QO_STABLEHLO_VERSION_ATTR, (MlirAttribute){0});
  qo_set_attr(b, call, QO_STABLEHLO_MODULE_ATTRS_ATTR, (MlirAttribute){0});
  return true;
}

// One that an op outside the payloads still calls has to stay, and so have its own callees.
static void erase_payload_functions(qo_builder *b, MlirOperation module) {
  qo_map embedded = {0};
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (qo_has_attr(op, QO_FROM_XLA_CALL_MODULE_ATTR)) qo_map_add(b->arena, &embedded, op.ptr);
  qo_map used = qo_reached_symbols(b, module, &embedded);
  QO_FOR_EACH_OF(op, qo_ops_in(b->arena, qo_block(module, 0)))
    if (qo_map_get(&embedded, op.ptr) && !qo_map_get(&used, op.ptr)) qo_erase(b, op);
}

static bool run(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(call, qo_collect(b->arena, module, "tf.XlaCallModule")) {
    bool is_done = qo_tf_has_payload(call) && !qo_has_attr(call, QO_ENTRY_FUNCTION_ATTR);
    if (!is_done && !serialize(b, call)) return false;
  }
  erase_payload_functions(b, module);
  return true;
}

const qo_pass_def qo_xla_call_module_serialization_pass = {
    .name = "tf-xla-call-module-serialization",
    .summary = "Move the functions of each tf.XlaCallModule into its StableHLO payload",
    .description =
        "The payload is a portable artifact of the op's `_stablehlo_version`. It holds the "
        "`_entry_function` as `@main`, and all that it calls. Functions with "
        "`_from_xla_call_module` then leave the module, unless something still refers to them.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
