// What quant-reduce does once it has read its command line.
#ifndef QO_LIB_DEBUG_REDUCE_REDUCE_H
#define QO_LIB_DEBUG_REDUCE_REDUCE_H

#include "lib/debug/reduce/outcome.h"
#include "quant-opt/ir.h"

#include <stdio.h>

typedef struct {
  const char *quant_opt;      // The program.
  const char *script;         // NULL unless that says what is interesting.
  qo_words flags;             // quant-opt's, but for its input, its output and its passes.
  qo_words passes;            // Each as -pass-pipeline takes it within builtin.module(...).
  qo_supervision supervision; // Of each run.
  const char *input, *output; // Where the runs can read and write. The caller deletes both files.
} qo_reduction;

// Prints the lit test to `out`.
bool qo_run_reduction(qo_reduction job, MlirOperation module, FILE *out, qo_error *error);

#endif
