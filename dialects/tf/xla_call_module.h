// The StableHLO that a tf.XlaCallModule runs.
//
// In a saved model it is a payload: an artifact in the op's `module`, whose entry is @main. Between
// the quantizer's passes `module` is empty, and the functions stand in the op's own module.
#ifndef QO_DIALECTS_TF_XLA_CALL_MODULE_H
#define QO_DIALECTS_TF_XLA_CALL_MODULE_H

#include "dialects/vhlo/version.h"
#include "lib/reader/sandbox.h"
#include "quant-opt/eval.h"

// On an op without a payload: its entry as a symbol, and what the payload was like.
#define QO_ENTRY_FUNCTION_ATTR "_entry_function"
#define QO_STABLEHLO_VERSION_ATTR "_stablehlo_version"
#define QO_STABLEHLO_MODULE_ATTRS_ATTR "_stablehlo_module_attrs"
// A unit attribute on each function that belongs into a payload.
#define QO_FROM_XLA_CALL_MODULE_ATTR "_from_xla_call_module"

// A custom call of a TF function names it in this dictionary: within a payload by `called_index`,
// its position in the op's `function_list`, and outside by `called_func`.
#define QO_TF_BACKEND_CONFIG_ATTR "tf.backend_config"
bool qo_tf_is_function_callback(MlirOperation op);

bool qo_tf_has_payload(MlirOperation call);
// The payload as verified StableHLO that has a @main, and its version. The caller destroys the
// module; it is null after an error at the op.
MlirModule qo_tf_payload_read(qo_sandbox *sandbox, MlirOperation call,
                              qo_vhlo_version *out_version);
// Makes `module` the op's payload, and leaves it as VHLO. Reports an error if it cannot.
bool qo_tf_payload_write(qo_builder *b, MlirOperation call, MlirOperation module,
                         qo_vhlo_version target);

// An op without a payload, with the attributes that TensorFlow 2.19's quantizer gives it. Marks
// `entry` as belonging into a payload. `platforms` is NULL-terminated.
MlirOperation qo_tf_build_xla_call_module(qo_builder *b, MlirOperation entry, qo_types results,
                                          qo_values operands, const char *const *platforms);

// An op for several platforms passes its entry the position of the present one, before its
// operands. This is that of the CPU, or else 0; -1 for an op that passes none.
int64_t qo_tf_platform_index(MlirOperation call);

// The hooks of the row.
bool qo_tf_prepare_xla_call_module(qo_eval *e, MlirOperation call);
bool qo_tf_evaluate_xla_call_module(qo_eval *e, MlirOperation call);

#endif
