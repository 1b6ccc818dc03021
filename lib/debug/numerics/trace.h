// All values of one run, and a second run that is steered along them.
//
// Float error grows from op to op, and a rounding can turn it into a whole step. So the second run
// goes on with the first one's value wherever its own equals that up to float error, and wherever
// an op would have given that value for an operand within float error. But an exact operand
// has no error, so equal operands must give equal results. What is left of the difference is a
// change of meaning. Values are paired by their contents, which no pass can rename.
#ifndef QO_LIB_DEBUG_NUMERICS_TRACE_H
#define QO_LIB_DEBUG_NUMERICS_TRACE_H

#include "quant-opt/exec.h"

// A value as it is stored, and as the real numbers that it stands for. Often the same tensor.
typedef struct {
  qo_tensor *stored, *real;
} qo_views;

// One result of one run of an op.
typedef struct {
  MlirOperation op;
  int64_t index;
  qo_tensors operands;
  qo_views value;
  bool is_matched; // The other run has this value too.
} qo_traced;

// Start from {0}, with `ws` and `arena` set.
typedef struct {
  qo_workspace *ws;
  qo_arena *arena;
  qo_map magnitudes; // From an op's result to a double.
} qo_gauge;

// Start from {0}, with `ws` set. It ends early when a run is very long.
typedef struct qo_trace {
  qo_workspace *ws;
  qo_arena arena;
  QO_LIST(qo_traced *) values;
  qo_map origins; // From a stored tensor to the first value that it is.
  qo_map by_shape;
  int64_t bytes;
  struct qo_trace *guide;
  const qo_gauge *gauge; // May be NULL.
} qo_trace;

// Like qo_executor_run. `guide` is the trace to steer along, or NULL.
bool qo_trace_run(qo_trace *trace, qo_trace *guide, qo_executor *executor, qo_tensors arguments,
                  qo_tensors *out_results);
// Whether an op has made an infinity of operands that had none.
bool qo_trace_overflows(const qo_trace *trace);
void qo_trace_release(qo_trace *trace);

//===--- exactness.c --------------------------------------------------------------------------===//

// For each element of the value, whether the op that gave it had operands without any float error
// of this run's own. NULL if there are none such.
qo_tensor *qo_find_exact_elements(qo_trace *trace, const qo_traced *value);

//===--- gauge.c ------------------------------------------------------------------------------===//

// Where terms happen to cancel in a whole tensor, its own magnitude says nothing of their error.
// This records the magnitudes that random arguments give, each as large as one of `arguments` or as
// `least_magnitude`.
void qo_gauge_run(qo_gauge *gauge, qo_executor *executor, qo_tensors arguments, qo_types types,
                  double least_magnitude);

//===--- divergence.c -------------------------------------------------------------------------===//

typedef struct {
  const qo_traced *before; // NULL if there is no telling.
  const char *difference;
} qo_divergence;

// The first value that has changed, on the way to a result of `after` that is wrong.
qo_divergence qo_find_divergence(qo_arena *arena, const qo_trace *before, const qo_trace *after,
                                 qo_tensor *result);

#endif
