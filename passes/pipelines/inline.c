// -quant-inline
#include "lib/ir/inline.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) { return qo_inline_calls(b, module, NULL); }

const qo_pass_def qo_inline_pass = {
    .name = "quant-inline",
    .summary = "Inline all calls, and change nothing else",
    .description = "Unlike `-inline`, it takes linear time and does not canonicalize. A call stays "
                   "if it is recursive or goes to another device, or if its function has "
                   "`no_inline` or `tf._noinline`, or holds a `tf_executor.graph`. A TF op without "
                   "a `device` gets that of the call.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
