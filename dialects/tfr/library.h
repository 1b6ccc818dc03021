// Composite ops: those that a tfr.func defines, in --composite-library or in their own module.
// docs/composite-ops.md has the rules.
#ifndef QO_DIALECTS_TFR_LIBRARY_H
#define QO_DIALECTS_TFR_LIBRARY_H

#include "quant-opt/eval.h"

#define QO_COMPOSITE_LIBRARY_FLAG "composite-library"

// An op of any dialect, as its definition sees it. "MyOp" is defined by @tf__my_op.
typedef struct {
  MlirOperation op; // Gives the operands, the result types and the location.
  const char *name;
  qo_attrs attrs;
} qo_composite;

// False if neither the flag nor any module has brought the tfr dialect.
bool qo_has_composite_definitions(MlirContext context);
// For a tfl.custom, and, with the tfr dialect, for a TF op that has no way to execute.
bool qo_as_composite(qo_arena *arena, MlirOperation op, qo_composite *out_composite);

//===--- In passes ----------------------------------------------------------------------------===//

typedef struct qo_composite_library qo_composite_library;
// Reads the file of the flag, if there is one. NULL after reporting an error.
qo_composite_library *qo_composite_library_open(MlirContext context);
// Accepts NULL.
void qo_composite_library_close(qo_composite_library *library);

bool qo_composite_is_defined(qo_composite_library *library, qo_composite composite);
// Replaces the op with TF ops that have shapes. On failure it stays as it is.
bool qo_composite_replace(qo_builder *b, qo_composite_library *library, qo_composite composite,
                          qo_error *error);

// The tfr dialect's `lend_row`: a row that runs the definition, for the ops that qo_as_composite
// takes.
const qo_op_def *qo_composite_row(MlirOperation op);

#endif
