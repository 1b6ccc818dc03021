// Where the weights of a layer come from, if not from a constant of its own.
#ifndef QO_PASSES_QUANTIZE_WEIGHT_SOURCES_H
#define QO_PASSES_QUANTIZE_WEIGHT_SOURCES_H

#include "quant-opt/builder.h"

// The float constant that `weights` are picked from at run time, as a loop over layers does it.
// Each op on the way only moves the elements of its first operand. Null if there is none.
MlirValue qo_stack_of(MlirValue weights);
// Whether `value` is a constant, with a pair of casts or without, or is picked from a stack.
bool qo_is_stored_weights(MlirValue value);
// Whether the first operand of a product is that, and the second is not.
bool qo_has_weights_first(MlirOperation product);

// Makes `product` read its matrix the other way round. False, with nothing changed, if it cannot.
typedef bool qo_flip_weights(qo_builder *b, MlirOperation product);
// Where a product's constant matrix is the transpose of a table or of an earlier layer's, as after
// folding x @ transpose(w), it takes that one instead.
void qo_share_transposed_weights(qo_builder *b, MlirOperation func, qo_flip_weights *flip);

#endif
