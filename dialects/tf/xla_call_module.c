#include "dialects/tf/xla_call_module.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/tf_type/types.h"
#include "dialects/vhlo/artifact.h"
#include "lib/reader/source.h"
#include "quant-opt/func.h"

#include <inttypes.h>
#include <stdlib.h>

//===--- The payload --------------------------------------------------------------------------===//

bool qo_tf_is_function_callback(MlirOperation op) {
  return qo_is(op, "stablehlo.custom_call") &&
         qo_attr_is(op, "call_target_name", "tf.call_tf_function");
}

bool qo_tf_has_payload(MlirOperation call) {
  return qo_as_bytes(qo_attr(call, "module")).length > 0;
}

// Null unless `module` has a @main with a body.
static MlirOperation main_of(MlirModule module) {
  QO_FOR_EACH_OP(func, mlirModuleGetBody(module))
    if (qo_is(func, "func.func") && qo_str_eq(qo_symbol_name(func), "main") &&
        !QO_IS_NULL(qo_block(func, 0)))
      return func;
  return (MlirOperation){0};
}

static MlirModule read_payload(qo_sandbox *sandbox, MlirOperation call, qo_error *error) {
  MlirStringRef bytes = qo_as_bytes(qo_attr(call, "module"));
  if (!qo_vhlo_check_header(bytes, error)) return (MlirModule){0};
  qo_error refusal = {0};
  MlirModule module =
      qo_module_parse_with(sandbox, qo_context(call), bytes, "<tf.XlaCallModule>", &refusal);
  if (QO_IS_NULL(module) || !qo_vhlo_unpack(module))
    qo_fail(error, "it is no valid StableHLO%s%s", *refusal.message ? ": " : "", refusal.message);
  else if (QO_IS_NULL(main_of(module)))
    qo_fail(error, "it does not define @main");
  else
    return module;
  if (!QO_IS_NULL(module)) mlirModuleDestroy(module);
  return (MlirModule){0};
}

MlirModule qo_tf_payload_read(qo_sandbox *sandbox, MlirOperation call,
                              qo_vhlo_version *out_version) {
  // The op's first versions held text, which any reader of artifacts can stand in for.
  if (!qo_vhlo_artifact_version(qo_as_bytes(qo_attr(call, "module")), out_version))
    *out_version = QO_VHLO_OLDEST;
  qo_error error;
  MlirModule module = read_payload(sandbox, call, &error);
  if (QO_IS_NULL(module)) qo_op_error(call, "cannot read its payload: %s", error.message);
  return module;
}

bool qo_tf_payload_write(qo_builder *b, MlirOperation call, MlirOperation module,
                         qo_vhlo_version target) {
  // A builder of its own, so that the bytes of one payload are freed before the next is made.
  qo_builder *packer = qo_builder_create(b->context);
  qo_string bytes;
  bool ok = qo_vhlo_pack(packer, module, target, &bytes);
  if (ok)
    qo_set_attr(b, call, "module",
                mlirStringAttrGet(b->context, mlirStringRefCreate(bytes.text, bytes.length)));
  qo_builder_destroy(packer);
  return ok;
}

MlirOperation qo_tf_build_xla_call_module(qo_builder *b, MlirOperation entry, qo_types results,
                                          qo_values operands, const char *const *platforms) {
  MlirContext context = b->context;
  qo_set_attr(b, entry, QO_FROM_XLA_CALL_MODULE_ATTR, mlirUnitAttrGet(context));
  MlirAttribute *shapes = QO_NEW(b->arena, MlirAttribute, results.count);
  for (int64_t i = 0; i < results.count; ++i) shapes[i] = qo_tf_shape_attr(results.at[i]);
  QO_LIST(MlirAttribute) names = {0};
  for (; *platforms; ++platforms) QO_PUSH(b->arena, &names, qo_string_attr(context, *platforms));
  MlirAttribute none = qo_array_attr(context, NULL, 0);
  MlirAttribute module_attrs =
      qo_dict_attr(context, QO_ATTRS({"jax.uses_shape_polymorphism", qo_bool_attr(context, true)}));
  return qo_create(
      b, "tf.XlaCallModule", results, operands,
      QO_ATTRS({"Sout", qo_array_attr(context, shapes, results.count)}, {"dim_args_spec", none},
               {"disabled_checks", none}, {"function_list", none},
               {"has_token_input_output", qo_bool_attr(context, false)},
               {"module", qo_string_attr(context, "")},
               {"platforms", qo_array_attr(context, names.at, names.count)},
               {"version", qo_i64_attr(context, 9)},
               {QO_ENTRY_FUNCTION_ATTR, qo_symbol_attr(context, qo_symbol_name(entry))},
               {QO_STABLEHLO_MODULE_ATTRS_ATTR, module_attrs},
               {QO_STABLEHLO_VERSION_ATTR, qo_string_attr(context, "1.8.8")}));
}

int64_t qo_tf_platform_index(MlirOperation call) {
  MlirAttribute platforms = qo_attr(call, "platforms");
  if (qo_list_size(platforms) < 2) return -1;
  for (int64_t i = 0; i < qo_list_size(platforms); ++i)
    if (qo_str_eq(qo_as_string(qo_attr_at(platforms, i)), "CPU")) return i;
  return 0;
}

//===--- Evaluation ---------------------------------------------------------------------------===//

// Holds the @main of the payload, whose module belongs to the executor.
static const qo_state_def payload_state = {.size = sizeof(MlirOperation)};

static void end_sandbox(void *sandbox) { qo_sandbox_end(sandbox); }
static const qo_state_def sandbox_state = {.size = sizeof(qo_sandbox), .destroy = end_sandbox};

bool qo_tf_prepare_xla_call_module(qo_eval *e, MlirOperation call) {
  if (qo_has_attr(call, QO_ENTRY_FUNCTION_ATTR)) return true;
  if (!qo_tf_has_payload(call))
    return qo_eval_error(e, "it has neither a payload nor an " QO_ENTRY_FUNCTION_ATTR);
  qo_error error;
  MlirModule module = read_payload(qo_eval_state(e, &sandbox_state, "payloads"), call, &error);
  if (QO_IS_NULL(module)) return qo_eval_error(e, "cannot read its payload: %s", error.message);
  qo_eval_adopt(e, module);
  MlirOperation *entry = qo_eval_state(e, &payload_state, NULL);
  *entry = main_of(module);
  qo_eval_require(e, *entry);
  return true;
}

static MlirRegion entry_body(qo_eval *e, MlirOperation call) {
  if (qo_has_attr(call, QO_ENTRY_FUNCTION_ATTR))
    return qo_eval_function(e, qo_as_symbol(qo_attr(call, QO_ENTRY_FUNCTION_ATTR)));
  const MlirOperation *entry = qo_eval_state(e, &payload_state, NULL);
  if (QO_IS_NULL(*entry) && !qo_tf_prepare_xla_call_module(e, call)) return (MlirRegion){0};
  return mlirOperationGetRegion(*entry, 0);
}

// An entry of `dim_args_spec`, such as "0.1", names an operand and one of its axes.
static bool size_named_by(qo_eval *e, const char *spec, int64_t *out_size) {
  char *end;
  int64_t operand = strtoll(spec, &end, 10), axis = *end == '.' ? strtoll(end + 1, &end, 10) : -1;
  if (*end || operand < 0 || operand >= e->inputs.count || axis < 0 ||
      axis >= e->inputs.at[operand]->shape.count)
    return qo_eval_error(e, "'%s' in dim_args_spec names no axis of an operand", spec);
  *out_size = e->inputs.at[operand]->shape.at[axis];
  return true;
}

// The entry takes the platform's index, then the sizes of `dim_args_spec`, and then the operands.
// Tokens, which only order side effects, come on top of those.
static bool make_arguments(qo_eval *e, MlirOperation call, qo_values parameters,
                           qo_tensor **out_arguments) {
  MlirAttribute specs = qo_attr(call, "dim_args_spec");
  int64_t platform = qo_tf_platform_index(call), first_size = platform >= 0;
  int64_t first_operand = first_size + qo_list_size(specs), given = first_operand + e->inputs.count;
  int64_t taken = 0;
  for (int64_t i = 0; i < parameters.count; ++i)
    taken += !qo_hlo_is_token(qo_type(parameters.at[i]));
  if (taken != given)
    return qo_eval_error(e,
                         "its entry takes %" PRId64 " arguments, but the op passes %" PRId64
                         ", of which %" PRId64 " are operands",
                         taken, given, e->inputs.count);

  for (int64_t i = 0, next = 0; i < parameters.count; ++i) {
    MlirType type = qo_type(parameters.at[i]);
    if (qo_hlo_is_token(type)) {
      out_arguments[i] = qo_tuple(e->ws, 0, NULL);
      continue;
    }
    int64_t position = next++, number = platform;
    qo_dtype dtype;
    if (position >= first_operand) {
      out_arguments[i] = qo_input(e, position - first_operand);
      continue;
    }
    if (position >= first_size &&
        !size_named_by(e, qo_as_string(qo_attr_at(specs, position - first_size)), &number))
      return false;
    if (!qo_is_integer(type) || !qo_dtype_of(type, &dtype))
      return qo_eval_error(e, "argument %" PRId64 " of its entry must be an integer, not %s", i,
                           qo_type_text(type));
    out_arguments[i] = qo_scalar_int(e->ws, dtype, number);
  }
  return true;
}

static bool run_entry(qo_eval *e, qo_arena *arena, MlirOperation call, MlirRegion body) {
  MlirBlock block = mlirRegionGetFirstBlock(body);
  qo_values parameters = qo_arguments(arena, block);
  qo_tensor **arguments = QO_NEW(arena, qo_tensor *, parameters.count);
  qo_tensors results;
  if (!make_arguments(e, call, parameters, arguments) ||
      !qo_eval_region(e, body, (qo_tensors){arguments, parameters.count}, &results))
    return false;
  QO_LIST(qo_tensor *) outputs = {0};
  for (int64_t i = 0; i < results.count; ++i)
    if (!qo_hlo_is_token(qo_operand_type(qo_last_op(block), i)))
      QO_PUSH(arena, &outputs, results.at[i]);
  if (outputs.count != e->output_count)
    return qo_eval_error(e, "its entry gives %" PRId64 " results, but the op has %" PRId64,
                         outputs.count, e->output_count);
  return qo_return_all(e, (qo_tensors){outputs.at, outputs.count});
}

bool qo_tf_evaluate_xla_call_module(qo_eval *e, MlirOperation call) {
  MlirRegion body = entry_body(e, call);
  QO_SCRATCH(arena);
  return !QO_IS_NULL(body) && run_entry(e, &arena, call, body);
}
