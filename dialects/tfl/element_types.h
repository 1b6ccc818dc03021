// The element types that LiteRT has, by their numbers in the schema's TensorType.
#ifndef QO_DIALECTS_TFL_ELEMENT_TYPES_H
#define QO_DIALECTS_TFL_ELEMENT_TYPES_H

#include "quant-opt/types.h"

// Null for a number that stands for none.
MlirType qo_tfl_element_type(MlirContext context, int64_t code);
// Of the elements as they are stored. Negative if LiteRT has no such type.
int64_t qo_tfl_type_code(MlirType type);

#endif
