// The static counterparts of ops that take sizes as operands.
#ifndef QO_PASSES_STABLEHLO_TRANSFORMS_STATIC_FORMS_H
#define QO_PASSES_STABLEHLO_TRANSFORMS_STATIC_FORMS_H

#include "quant-opt/pattern.h"

// The operands that a custom call takes the shapes of its results from.
#define QO_SHAPE_OPERANDS_ATTR "indices_of_shape_operands"

// Whether `value` is a constant of integers, or a shape.const_shape.
bool qo_known_dims(MlirValue value, qo_dims *out_dims);
// Whether a real_dynamic_slice has strides of 1 and its limits are its starts plus constants.
bool qo_known_slice_sizes(MlirOperation op, qo_dims *out_sizes);
// dynamic_broadcast_in_dim, dynamic_iota or dynamic_reshape -> the static op with the same type.
bool qo_drop_shape_operand(qo_builder *b, MlirOperation op);

// For dynamic_conv, dynamic_gather, dynamic_pad and real_dynamic_slice with constant operands.
extern const qo_pattern *const qo_static_form_patterns[];

#endif
