// Calls of functions.
#include "dialects/tf/rows.h"
#include "quant-opt/func.h"

#include <inttypes.h>

// The last operand of a TPUPartitionedCall picks the device.
static int64_t argument_count(MlirOperation call) {
  return qo_operand_count(call) - qo_is(call, "tf.TPUPartitionedCall");
}

// Types need not match: an import leaves them unranked on one side or the other.
static bool verify_call(MlirOperation call, qo_symbols *symbols) {
  const char *name = qo_as_symbol(qo_attr(call, "f"));
  MlirOperation func = qo_symbols_lookup(symbols, call, name);
  if (!qo_is(func, "func.func"))
    return qo_op_error(call, "calls @%s, but the module has no such function", name);
  int64_t count = mlirFunctionTypeGetNumInputs(qo_func_type(func));
  return count == argument_count(call) ||
         qo_op_error(call, "passes %" PRId64 " arguments to @%s, which takes %" PRId64,
                     argument_count(call), name, count);
}

static bool evaluate_call(qo_eval *e, MlirOperation call) {
  MlirRegion body = qo_eval_function(e, qo_as_symbol(qo_attr(call, "f")));
  return qo_return_region(e, body, qo_tensors_slice(e->inputs, 0, argument_count(call)));
}

// clang-format off
#define SIGNATURE_ATTRS \
  {"f", &qo_symbol_kind}, \
  {"arg_attrs", &qo_array_kind, QO_OPTIONAL}, \
  {"res_attrs", &qo_array_kind, QO_OPTIONAL}
// clang-format on

#define ARGUMENTS {"args", &qo_any_tensor, QO_VARIADIC}
#define CALL(op_name)                                                                              \
  .name = (op_name), .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),               \
  .callee = "f", .verify_symbols = verify_call, .evaluate = evaluate_call

const qo_op_def qo_tf_call_ops[] = {
    {CALL("tf.PartitionedCall"), .traits = QO_PURE, .operands = QO_OPERANDS(ARGUMENTS),
     .attrs = QO_INHERENT(SIGNATURE_ATTRS, {"config", &qo_string_kind, QO_OPTIONAL, "\"\""},
                          {"config_proto", &qo_string_kind, QO_OPTIONAL, "\"\""},
                          {"executor_type", &qo_string_kind, QO_OPTIONAL, "\"\""})},
    {CALL("tf.StatefulPartitionedCall"), .operands = QO_OPERANDS(ARGUMENTS),
     .attrs = QO_INHERENT(SIGNATURE_ATTRS, {"config", &qo_string_kind},
                          {"config_proto", &qo_string_kind}, {"executor_type", &qo_string_kind})},
    {CALL("tf.LegacyCall"), .traits = QO_PURE, .operands = QO_OPERANDS(ARGUMENTS),
     .attrs = QO_INHERENT(SIGNATURE_ATTRS,
                          {"_disable_call_shape_inference", &qo_bool_kind, QO_OPTIONAL})},
    {CALL("tf.TPUPartitionedCall"),
     .operands = QO_OPERANDS(ARGUMENTS, {"device_ordinal", &qo_tf_integers}),
     .attrs = QO_INHERENT(SIGNATURE_ATTRS, {"autotuner_thresh", &qo_i64_kind, QO_OPTIONAL, "0"})},
    {.name = "tf.BatchFunction",
     .traits = QO_PURE | QO_TF_NO_FOLDING,
     .operands = QO_OPERANDS({"in_tensors", &qo_any_tensor, QO_VARIADIC},
                             {"captured_tensors", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"out_tensors", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"allowed_batch_sizes", &qo_array_kind, QO_OPTIONAL, "[]"},
                          {"batch_padding_policy", &qo_string_kind, QO_OPTIONAL, "\"PAD_UP\""},
                          {"batch_timeout_micros", &qo_i64_kind},
                          {"batching_queue", &qo_string_kind, QO_OPTIONAL, "\"\""},
                          {"container", &qo_string_kind, QO_OPTIONAL, "\"\""},
                          {"enable_large_batch_splitting", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"f", &qo_symbol_kind},
                          {"low_priority_allowed_batch_sizes", &qo_array_kind, QO_OPTIONAL, "[]"},
                          {"low_priority_batch_timeout_micros", &qo_i64_kind, QO_OPTIONAL, "0"},
                          {"low_priority_max_batch_size", &qo_i64_kind, QO_OPTIONAL, "0"},
                          {"low_priority_max_enqueued_batches", &qo_i64_kind, QO_OPTIONAL, "0"},
                          {"max_batch_size", &qo_i64_kind},
                          {"max_enqueued_batches", &qo_i64_kind, QO_OPTIONAL, "10"},
                          {"mixed_priority_policy", &qo_string_kind, QO_OPTIONAL,
                           "\"low_priority_padding_with_max_batch_size\""},
                          {"num_batch_threads", &qo_i64_kind},
                          {"shared_name", &qo_string_kind, QO_OPTIONAL, "\"\""},
                          {"operandSegmentSizes"}),
     .verify_symbols = verify_call,
     .evaluate = evaluate_call},
    {0},
};
