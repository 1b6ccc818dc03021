// StableHLO -> VHLO, which -emit-bytecode then writes as a portable artifact.
#include "dialects/sdy/sdy.h"
#include "dialects/tf/xla_call_module.h"
#include "dialects/vhlo/artifact.h"
#include "dialects/vhlo/forms.h"
#include "passes/stablehlo/foldable_shapes.h"
#include "quant-opt/bytecode.h"
#include "quant-opt/pass.h"

// TensorFlow's notes on a function, and the quantizer's, mean nothing outside of a TF graph. Those
// that VHLO cannot hold, such as `tf.signature.is_stateful`, are no reason to refuse it.
static bool is_dispensable(qo_vhlo_gate *gate, qo_named_attr attr) {
  qo_error ignored;
  return (qo_str_starts_with(attr.name, "tf.") || qo_str_starts_with(attr.name, "tf_") ||
          qo_str_eq(attr.name, QO_FROM_XLA_CALL_MODULE_ATTR)) &&
         QO_IS_NULL(qo_vhlo_admit_attr(gate, attr.value, &ignored));
}

static void remove_tf_notes(qo_builder *b, qo_vhlo_gate *gate, MlirOperation func) {
  const MlirAttribute none = {0};
  qo_attrs attrs = qo_discardable_attrs(b->arena, func);
  for (const qo_named_attr *attr = attrs.at; attr < attrs.at + attrs.count; ++attr)
    if (is_dispensable(gate, *attr)) qo_set_attr(b, func, attr->name, none);
  for (int64_t i = 0; i < qo_list_size(qo_attr(func, "arg_attrs")); ++i) {
    attrs = qo_dict_entries(b->arena, qo_attr_at(qo_attr(func, "arg_attrs"), i));
    for (const qo_named_attr *attr = attrs.at; attr < attrs.at + attrs.count; ++attr)
      if (is_dispensable(gate, *attr)) qo_set_argument_attr(b, func, i, attr->name, none);
  }
}

static bool is_dynamic(MlirType type) { return qo_is_tensor(type) && !qo_has_static_shape(type); }

// tf.XlaCallModule and JAX fit a module to the shapes of its operands only if it asks for that.
static void ask_for_shape_refinement(qo_builder *b, MlirOperation module) {
  const char *name = "jax.uses_shape_polymorphism";
  MlirOperation entry = qo_lookup(b, module, "main");
  if (qo_has_attr(module, name) || !qo_is(entry, "func.func")) return;
  bool has_any = qo_any_has_type(qo_arguments(b->arena, qo_block(entry, 0)), is_dynamic);
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL))
    has_any = has_any || qo_any_has_type(qo_results(b->arena, op), is_dynamic);
  if (!has_any) return;
  qo_set_attr(b, module, name, qo_bool_attr(b->context, true));
  qo_make_shapes_foldable(b, module);
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_vhlo_version target;
  qo_error error;
  if (!qo_vhlo_target_parse(qo_option_string(b->options, "target"), &target, &error))
    return qo_error_at(qo_loc(module), "%s", error.message);
  // An artifact can be the input too, to give it another version.
  bool was_vhlo = qo_vhlo_is_present(module);
  if (was_vhlo && !(qo_vhlo_import(b, module) && mlirOperationVerify(module))) return false;
  qo_vhlo_gate gate = {target, b->arena};
  QO_FOR_EACH_OF(function, qo_collect(b->arena, module, "func.func"))
    remove_tf_notes(b, &gate, function);
  if (!was_vhlo) ask_for_shape_refinement(b, module);
  qo_sdy_remove_annotations(b, module);
  if (!qo_vhlo_export(b, module, target)) return false;
  qo_set_bytecode_header(b, module, qo_vhlo_producer(b->arena, target),
                         qo_vhlo_bytecode_version(target));
  return true;
}

const qo_pass_def qo_stablehlo_serialize_pass = {
    .name = "stablehlo-serialize",
    .aliases = QO_NAMES("tf-stablehlo-serialize"),
    .summary = "Turn StableHLO into the VHLO of one version, for a portable artifact",
    .description =
        "With `-emit-bytecode` the output is an artifact that StableHLO reads from the "
        "`target` version on. An op, attribute or type that the target lacks is an "
        "error at its op, and so is any op outside StableHLO and `func`. Shardy's annotations are "
        "dropped, and so are those of TensorFlow's attributes on functions that VHLO cannot hold. "
        "A module with a `@main` and dynamic shapes gets `jax.uses_shape_polymorphism`, without "
        "which `tf.XlaCallModule` refuses it.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .options = QO_OPTIONS({"target", QO_OPTION_STRING, "1.17.0",
                           "The version to write: one like 1.8.0, current or minimum"}),
    .run = run,
};
