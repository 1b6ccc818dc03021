// Rewriting composite ops step by step: into calls, into the bodies of those, and into TF ops.
//
// The steps do not go through the pattern driver, since they also serve to execute an op while a
// pass is being verified or replayed.
#ifndef QO_DIALECTS_TFR_EXPANSION_H
#define QO_DIALECTS_TFR_EXPANSION_H

#include "dialects/tfr/library.h"
#include "dialects/tfr/tfr.h"

// Start from {0}, with the first fields set.
typedef struct {
  qo_builder *b;
  qo_composite_library *library;
  MlirOperation user; // The tfr.func ops of the module around it go before the library's.
  bool decomposes, raises;
  // Set to get ops that execute: with shapes, and with integers for quantized tensors. It gets the
  // first problem. Otherwise the result is TensorFlow's, and problems are reported at their ops.
  qo_error *error;

  qo_map is_refused;
  int64_t copied_ops;
  bool has_failed;
} qo_expansion;

// Takes all steps within `func`. An op that has a problem stays. False if a limit is reached, or
// if `error` is set and there was a problem.
bool qo_expand(qo_expansion *x, MlirOperation func);

// Says why `op` stays as it is. Returns false.
bool qo_expansion_refuse(qo_expansion *x, MlirOperation op, const char *format, ...) QO_PRINTF(3);
// The tfr.func of that name, or null.
MlirOperation qo_find_tfr_func(qo_composite_library *library, MlirOperation user, const char *name);

// decompose.c. "MyOp" -> "tf__my_op"
const char *qo_definition_name(qo_arena *arena, const char *op_name);
// Inserts a call of `definition` for an op with these operands, attributes and result types, and
// gives the results. False after refusing `op`.
bool qo_call_definition(qo_expansion *x, MlirOperation op, MlirOperation definition,
                        qo_values operands, qo_attrs attrs, qo_values *out_results);

// raise.c. Replaces a tfr.call with the TF op that it names, if its operands are known by now.
bool qo_raise_call(qo_expansion *x, MlirOperation call);

#endif
