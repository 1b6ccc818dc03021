// Constant folding on request, for a pass that decides itself what is worth folding.
#ifndef QO_LIB_EXEC_CONSTANT_RESULT_H
#define QO_LIB_EXEC_CONSTANT_RESULT_H

#include "quant-opt/builder.h"

// Evaluates `op` and replaces it with a `constant_op`, whatever its size. It has one result, and
// its operands are constants or static broadcasts of constants. With `may_refine_type` the constant
// has the shape of its value, where the op's type says less. False, with nothing changed, if it
// cannot be evaluated.
bool qo_replace_with_result(qo_builder *b, MlirOperation op, const char *constant_op,
                            bool may_refine_type);
// Replaces a constant with the same one as a `constant_op`. False, with nothing changed, unless it
// is a tensor of the type of its `value`, and that is dense<...>: an elided one stays.
bool qo_respell_constant(qo_builder *b, MlirOperation constant, const char *constant_op);

#endif
