// The values that one argument takes in a data set, from an array or from a folder of arrays.
#ifndef QO_LIB_EXEC_COLUMN_H
#define QO_LIB_EXEC_COLUMN_H

#include "lib/formats/npy.h"
#include "quant-opt/eval.h"

// Start from its first two fields.
typedef struct {
  MlirType type;
  int64_t index; // Of the argument.

  const char *name;     // Of the array or the folder. NULL while it has neither.
  int64_t sample_count; // 0 if every run gets the whole array.
  int64_t piece;        // The rows in each sample, if a dynamic batch is cut. Else 0.
  QO_LIST(struct qo_column_part) parts;
  qo_npy_reader *reader; // Of one part at a time, since a folder can have any number.
  int64_t open_part;
} qo_column;

// These two check the arrays against the argument's type. The first takes `reader`, and passes on
// the failure of one that is NULL. The second borrows the paths, whose list ends in NULL.
bool qo_column_take_array(qo_arena *arena, qo_column *column, qo_npy_reader *reader,
                          qo_error *error);
bool qo_column_take_files(qo_arena *arena, qo_column *column, const char *folder,
                          const char *const *paths, qo_error *error);
void qo_column_close(qo_column *column);

// The shape of the one array that fills the argument's dynamic batch. No axes for other columns.
qo_dims qo_column_batch_shape(const qo_column *column);
// Makes each `rows` of that batch a sample, of which the last may be short. 0 undoes it.
void qo_column_cut(qo_column *column, int64_t rows);

// In the shape of the argument, and the element type of the file. NULL on failure.
qo_tensor *qo_column_read(qo_workspace *ws, qo_column *column, int64_t sample, qo_error *error);
// The name of the array that was read last. NULL without arrays.
const char *qo_column_origin(const qo_column *column);

#endif
