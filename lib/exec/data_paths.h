// Which argument gets which array: from the paths that a user gave to the columns of a data set.
#ifndef QO_LIB_EXEC_DATA_PATHS_H
#define QO_LIB_EXEC_DATA_PATHS_H

#include "lib/exec/column.h"
#include "lib/exec/dataset.h"
#include "lib/formats/npz.h"

typedef struct {
  qo_arena arena;
  qo_column *at; // One for each argument. Those that got no array have no parts.
  int64_t count;
  int64_t first_given; // The arguments before this one are the platform index.
  QO_LIST(qo_npz *) archives;
} qo_columns;

// Also makes the files inputs of the context's run. The caller closes *out_columns, even after a
// failure.
bool qo_columns_open(MlirOperation func, const qo_dataset_source *source, qo_columns *out_columns,
                     qo_error *error);
void qo_columns_close(qo_columns *columns);

#endif
