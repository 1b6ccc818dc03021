// Verifying an op without reporting anything. Other threads keep their diagnostics meanwhile.
#ifndef QO_LIB_IR_VALIDITY_H
#define QO_LIB_IR_VALIDITY_H

#include "quant-opt/op.h"

// Where the first complaint is. Null if `op` is valid.
MlirLocation qo_find_invalid(MlirOperation op);
bool qo_verifies_quietly(MlirOperation op);
// The same, with the first complaint as the error.
bool qo_check_validity(MlirOperation op, qo_error *error);

// Adds the text of `diagnostic` to the message.
void qo_append_diagnostic(qo_error *error, MlirDiagnostic diagnostic);

// Whether the op has the counts and kinds that the fields of its row list. It reports if not, and
// calls no hook.
bool qo_fits_row(MlirOperation op, const qo_op_def *row);

#endif
