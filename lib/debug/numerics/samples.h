// The inputs of a function's runs: files, else an argument's QO_INPUT_ATTR, else made-up values.
#ifndef QO_LIB_DEBUG_NUMERICS_SAMPLES_H
#define QO_LIB_DEBUG_NUMERICS_SAMPLES_H

#include "lib/debug/numerics/recipes.h"
#include "quant-opt/exec.h"

typedef struct {
  qo_arena arena;
  MlirOperation func,
      rewritten; // The second may be null, and may fix sizes that the first leaves open.
  uint64_t seed;
  struct qo_dataset *dataset;
  int64_t file_count;
  // Without files, any number below this is a sample. The later ones are for small functions.
  int64_t count;
  qo_edges edges;
  qo_index_range *index_ranges; // For each argument.
  bool has_indices, has_dynamic_sizes;
  int64_t least_size; // Of dynamic axes.
} qo_samples;

// Which inputs to read.
typedef struct {
  int64_t index;
  bool has_least_size; // Else each sample has sizes of its own: even, odd, mixed or 1.
} qo_sample;

// Fails if the files do not fit. `paths` is NULL-terminated, or NULL. The caller closes the
// samples in any case.
bool qo_samples_open(MlirOperation func, const char *const *paths, qo_samples *out_samples,
                     qo_error *error);
void qo_samples_close(qo_samples *samples);
// Seeks the edges of `func`, and of what it calls, as well.
void qo_samples_aim_at(qo_samples *samples, MlirOperation func);
// Finds the least size with which the function runs and has elements in its results.
void qo_samples_fit_sizes(qo_samples *samples, qo_workspace *ws, qo_executor *executor);

// QO_UNIT_VALUES where nothing is made up.
qo_recipe qo_sample_recipe(const qo_samples *samples, qo_sample sample);
// In the workspace's current scope, and listed in `arena`.
bool qo_samples_read(qo_workspace *ws, qo_arena *arena, const qo_samples *samples, qo_sample sample,
                     qo_tensors *out_arguments, qo_error *error);

#endif
