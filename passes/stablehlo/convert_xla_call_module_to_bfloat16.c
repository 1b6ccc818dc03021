// XlaCallModule(x : f32) : f32 -> Cast(XlaCallModule(Cast(x) : bf16) : bf16) : f32
#include "passes/stablehlo/bfloat16.h"

#include "dialects/tf/emit.h"
#include "dialects/tf/xla_call_module.h"

static bool convert_payload(qo_builder *b, qo_sandbox *sandbox, MlirOperation call) {
  if (!qo_tf_has_payload(call))
    return qo_op_error(call, "has no payload; run -tf-xla-call-module-serialization first");
  qo_vhlo_version version;
  MlirModule module = qo_tf_payload_read(sandbox, call, &version);
  if (QO_IS_NULL(module)) return false;
  MlirOperation payload = mlirModuleGetOperation(module);
  qo_ops functions = qo_collect(b->arena, payload, "func.func");
  bool ok = true;
  for (int64_t i = 0; ok && i < functions.count; ++i)
    ok = qo_convert_func_to_bfloat16(b, functions.at[i]);
  ok = ok && mlirOperationVerify(payload) && qo_tf_payload_write(b, call, payload, version);
  mlirModuleDestroy(module);
  return ok;
}

static void cast_around(qo_builder *b, MlirOperation call) {
  qo_insert_before(b, call);
  for (int64_t i = 0; i < qo_operand_count(call); ++i) {
    MlirValue operand = qo_operand(call, i);
    qo_set_operand(b, call, i,
                   qo_tf_cast_if_needed(b, operand, qo_bfloat16_type(qo_type(operand))));
  }
  qo_insert_after(b, call);
  for (int64_t i = 0; i < qo_result_count(call); ++i) {
    MlirValue result = qo_result(call, i);
    MlirType wide = qo_type(result);
    qo_set_type(b, result, qo_bfloat16_type(wide));
    MlirValue cast = qo_tf_cast_if_needed(b, result, wide);
    if (!QO_SAME(cast, result)) qo_replace_uses_except(b, result, cast, qo_def(cast));
  }
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_ops calls = qo_collect(b->arena, module, "tf.XlaCallModule");
  qo_sandbox sandbox = {0};
  bool ok = true;
  for (int64_t i = 0; ok && i < calls.count; ++i) {
    ok = convert_payload(b, &sandbox, calls.at[i]);
    if (ok) cast_around(b, calls.at[i]);
  }
  qo_sandbox_end(&sandbox);
  return ok;
}

const qo_pass_def qo_convert_xla_call_module_to_bfloat16_pass = {
    .name = "stablehlo-convert-xla-call-module-op-to-bfloat16",
    .aliases = QO_NAMES("tf-stablehlo-convert-xla-call-module-op-to-bfloat16"),
    .summary = "Make the payload of each tf.XlaCallModule compute in bf16",
    .description =
        "The payload is converted as by `-stablehlo-convert-func-to-bfloat16`, and keeps "
        "its version. `tf.Cast` ops around the op keep the types outside as they were.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .run = run,
};
