// Turning what MLIR prints into strings.
#ifndef QO_LIB_IR_TEXT_H
#define QO_LIB_IR_TEXT_H

#include "quant-opt/attrs.h"

// Start from {0}, and pass its address with qo_text_append to one of MLIR's print functions.
typedef struct {
  qo_arena arena;
  qo_string string;
} qo_text;

void qo_text_append(MlirStringRef piece, void *text);
// Frees `text`, and returns a copy that lives as long as the context.
const char *qo_text_intern(MlirContext context, qo_text *text);

#endif
