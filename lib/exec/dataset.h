// The inputs of a function's runs: arrays from files, or random numbers, for each argument.
// docs/quant-run.md says which files, and how they are cut into samples.
#ifndef QO_LIB_EXEC_DATASET_H
#define QO_LIB_EXEC_DATASET_H

#include "lib/support/run_files.h"
#include "quant-opt/eval.h"

typedef struct {
  const char *const *paths; // For the arguments in turn. Borrowed while the data set is open.
  int64_t path_count;
  bool fills_randomly; // The arguments that have no file.
  uint64_t seed;
} qo_dataset_source;

typedef struct qo_dataset qo_dataset;

// Whether `func` is of a JAX export for several platforms, and so first takes the position of the
// present one. That argument is 0, and has no file, unless every argument has one.
bool qo_takes_platform_index(MlirOperation func);

// Checks the files against the function's arguments. NULL on failure. The caller closes it.
qo_dataset *qo_dataset_open(MlirOperation func, const qo_dataset_source *source, qo_error *error);
// Accepts NULL.
void qo_dataset_close(qo_dataset *dataset);
// Makes the files inputs of a run, as opening them would. `paths` ends in NULL.
bool qo_dataset_protect(qo_run_files *files, const char *const *paths, qo_error *error);
// A hash of the samples, whichever kind of file holds them. Reads them all. NULL on failure.
const char *qo_dataset_fingerprint(qo_workspace *ws, qo_arena *arena, const qo_dataset *dataset,
                                   qo_error *error);
// For messages: the array that an argument was last read from. NULL if it has none.
const char *qo_dataset_origin(const qo_dataset *dataset, int64_t index);
// At least 1.
int64_t qo_dataset_count(const qo_dataset *dataset);
// Whether any file has an axis of samples.
bool qo_dataset_is_stacked(const qo_dataset *dataset);
// Whether an argument has an array without that axis, which every run gets.
bool qo_dataset_is_fixed(const qo_dataset *dataset, int64_t index);
// Where the only sample fills dynamic batches with one number of rows: that number, and in
// *out_elements how many all those arrays have. Else 0.
int64_t qo_dataset_batch_rows(const qo_dataset *dataset, int64_t *out_elements);
// Then makes each `rows` of them a sample, of which the last may be short. 0 undoes it.
void qo_dataset_cut(qo_dataset *dataset, int64_t rows);
// The arguments of one run, in the workspace's current scope. The list lasts until the next call.
bool qo_dataset_read(qo_workspace *ws, qo_dataset *dataset, int64_t sample,
                     qo_tensors *out_arguments, qo_error *error);
// One of them. NULL on failure. Without files, any number is a sample.
qo_tensor *qo_dataset_read_argument(qo_workspace *ws, const qo_dataset *dataset, int64_t index,
                                    int64_t sample, qo_error *error);

// The same seed gives the same elements on any machine. Floats lie in [-1, 1). Integers cover their
// type if it is quantized or has at most 8 bits, and else lie in [0, 10), since they are often
// indices. A dynamic size is 2. Refuses a type without a rank.
qo_tensor *qo_random_tensor(qo_workspace *ws, MlirType type, uint64_t seed);

#endif
