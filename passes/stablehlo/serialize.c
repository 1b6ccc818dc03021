// StableHLO -> VHLO, which -emit-bytecode then writes as a portable artifact.
#include "dialects/sdy/sdy.h"
#include "dialects/tf/xla_call_module.h"
#include "dialects/vhlo/artifact.h"
#include "passes/quantize/layer.h"
#include "quant-opt/bytecode.h"
#include "quant-opt/pass.h"

// The quantizer leaves these on the functions of layers, and VHLO has no unit attribute.
static void remove_layer_marks(qo_builder *b, MlirOperation module) {
  qo_ops functions = qo_collect(b->arena, module, "func.func");
  for (int64_t i = 0; i < functions.count; ++i) {
    qo_set_attr(b, functions.at[i], QO_COMPOSITE_ATTR, (MlirAttribute){0});
    qo_set_attr(b, functions.at[i], QO_FROM_XLA_CALL_MODULE_ATTR, (MlirAttribute){0});
  }
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_vhlo_version target;
  qo_error error;
  if (!qo_vhlo_target_parse(qo_option_string(b->options, "target"), &target, &error))
    return qo_error_at(qo_loc(module), "%s", error.message);
  // An artifact can be the input too, to give it another version.
  bool was_vhlo = qo_vhlo_is_present(module);
  if (was_vhlo && !(qo_vhlo_import(b, module) && mlirOperationVerify(module))) return false;
  remove_layer_marks(b, module);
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
    .description = "With `-emit-bytecode` the output is an artifact that StableHLO reads from the "
                   "`target` version on. An op, attribute or type that the target lacks is an "
                   "error at its op, and so is any op outside StableHLO and `func`. The unit "
                   "attributes that mark the functions of layers are dropped.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .options = QO_OPTIONS({.name = "target",
                           .kind = QO_OPTION_STRING,
                           .default_value = "1.17.0",
                           .help = "The version to write: one like 1.8.0, current or minimum"}),
    .run = run,
};
