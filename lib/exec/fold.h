// Running one op at a time, many times over.
#ifndef QO_LIB_EXEC_FOLD_H
#define QO_LIB_EXEC_FOLD_H

#include "quant-opt/eval.h"
#include "quant-opt/func.h"

// As qo_evaluate_op, which builds the module's symbol table for each call that it runs. This one
// borrows `symbols`, unless that is NULL.
bool qo_evaluate_op_among(qo_workspace *ws, qo_symbols *symbols, MlirOperation op,
                          qo_tensors inputs, qo_tensor **out_results);

#endif
