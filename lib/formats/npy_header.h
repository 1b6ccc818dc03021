// The header of a .npy file: a magic string, a version, a length, and a Python dictionary.
#ifndef QO_LIB_FORMATS_NPY_HEADER_H
#define QO_LIB_FORMATS_NPY_HEADER_H

#include "quant-opt/tensor.h"

#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are read as little-endian memory");

typedef struct {
  qo_dtype dtype;
  qo_dims shape;
  bool big_endian, fortran_order;
} qo_npy_header;

// Leaves `stream` at the first element. The message does not name the file.
bool qo_npy_header_read(FILE *stream, qo_npy_header *out_header, qo_error *error);
// For a little-endian row-major array. `dtype` is no bf16, minifloat or tuple.
void qo_npy_header_write(FILE *stream, qo_dtype dtype, qo_dims shape);

#endif
