#include "lib/ir/limits.h"

const qo_option_def qo_limit_flags[] = {
    [QO_MAX_NESTING] = {"max-nesting", QO_OPTION_COUNT, "500",
                        "Refuse brackets or regions that nest deeper"},
    [QO_MAX_ALIAS_BYTES] = {"max-alias-bytes", QO_OPTION_COUNT, "268435456",
                            "Refuse an alias that expands to more text"},
    [QO_MAX_INLINED_OPS] = {"max-inlined-ops", QO_OPTION_COUNT, "1000000",
                            "Refuse to copy more ops when inlining"},
    [QO_MAX_TENSOR_BYTES] = {"max-tensor-bytes", QO_OPTION_COUNT, "4294967296",
                             "Refuse to compute a larger tensor"},
    [QO_MAX_CALL_DEPTH] = {"max-call-depth", QO_OPTION_COUNT, "256",
                           "Refuse to execute calls that nest deeper"},
    [QO_MAX_LOOP_ITERATIONS] = {"max-loop-iterations", QO_OPTION_COUNT, "1000000",
                                "Refuse to execute more in one sample"},
    {0},
};

int64_t qo_limit(MlirContext context, qo_limit_kind kind) {
  return qo_option_int(qo_flags(context), qo_limit_flags[kind].name);
}

qo_workspace *qo_limited_workspace(MlirContext context) {
  qo_workspace *ws = qo_workspace_create();
  qo_workspace_set_max_tensor_bytes(ws, qo_limit(context, QO_MAX_TENSOR_BYTES));
  return ws;
}
