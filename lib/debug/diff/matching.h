// Finds the tensors of two models that stand for the same value, by their locations.
#ifndef QO_LIB_DEBUG_DIFF_MATCHING_H
#define QO_LIB_DEBUG_DIFF_MATCHING_H

#include "lib/debug/diff/report.h"
#include "quant-opt/ir.h"

// A result of an op, as a first run showed it.
typedef struct qo_model_tensor {
  MlirLocation loc;
  int64_t result_number;
  qo_dims shape;
  bool is_real; // Floats, or quantized ones.
  struct qo_model_tensor *partner;
} qo_model_tensor;
// In the order of execution.
typedef QO_LIST(qo_model_tensor *) qo_model_tensors;

// Sets the partners, which have the same shape up to axes of size 1.
void qo_match_tensors(qo_arena *arena, const qo_model_tensors sides[QO_SIDES]);
bool qo_can_be_compared(const qo_model_tensor *a, const qo_model_tensor *b);
// Its first name, or else its position in the text. NULL if it has neither.
const char *qo_tensor_label(qo_arena *arena, const qo_model_tensor *tensor);

#endif
