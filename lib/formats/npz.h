// NumPy's .npz files: zip archives of .npy files. Error messages name the file.
#ifndef QO_LIB_FORMATS_NPZ_H
#define QO_LIB_FORMATS_NPZ_H

#include "lib/formats/npy.h"

typedef struct qo_npz qo_npz;

// Whether a file starts as an archive does. Of a pipe, only one byte can be seen beforehand.
bool qo_is_npz(FILE *stream);
// Takes `stream`, and refuses an archive without arrays. NULL on failure. The caller closes it,
// after its arrays.
qo_npz *qo_npz_open(FILE *stream, const char *path, qo_error *error);
// Accepts NULL.
void qo_npz_close(qo_npz *archive);
// Of the arrays, in the order of the archive and without ".npy". The list ends in NULL.
const char *const *qo_npz_names(const qo_npz *archive);
// Checks the array's checksum. One that is compressed is unpacked into a temporary file. NULL on
// failure. The caller closes the reader.
qo_npy_reader *qo_npz_open_array(qo_npz *archive, int64_t index, qo_error *error);

#endif
