// Showing a tensor's elements.
#ifndef QO_LIB_TENSOR_PRINT_H
#define QO_LIB_TENSOR_PRINT_H

#include "quant-opt/tensor.h"

#include <stdio.h>

// Nested lists with a row on each line, and no line break at the end. Of a tensor with over 1,000
// elements, only the first and the last three along each axis are shown.
void qo_tensor_print(FILE *stream, qo_tensor *tensor);

#endif
