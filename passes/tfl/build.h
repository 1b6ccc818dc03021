// Building tfl ops. Where an op would change nothing, its operand comes back.
#ifndef QO_PASSES_TFL_BUILD_H
#define QO_PASSES_TFL_BUILD_H

#include "dialects/tfl/rows.h"
#include "quant-opt/emit.h"
#include "quant-opt/pattern.h"

#define QO_TFL_ACTIVATION_ATTR "fused_activation_function"

MlirValue qo_tfl_tensor(qo_builder *b, qo_tensor *values);
// With the elements of `like`.
MlirValue qo_tfl_scalar(qo_builder *b, MlirValue like, double number);
// A vector of i32, in which QO_DYNAMIC becomes -1.
MlirValue qo_tfl_ints(qo_builder *b, qo_dims values);
MlirValue qo_tfl_none(qo_builder *b);

// An op without attributes, with the elements of its first operand and the shape that follows.
#define QO_TFL(b, name, ...) qo_build(b, name, QO_INFER, QO_VALUES(__VA_ARGS__), QO_NO_ATTRS)
MlirValue qo_tfl_cast(qo_builder *b, MlirValue x, MlirType element);
// A vector of i32.
MlirValue qo_tfl_shape(qo_builder *b, MlirValue x);
// At most one size is dynamic.
MlirValue qo_tfl_reshape(qo_builder *b, MlirValue x, qo_dims shape);
MlirValue qo_tfl_transpose(qo_builder *b, MlirValue x, qo_dims order);
// A null `value` stands for zero. Negative edges cut, along static axes.
MlirValue qo_tfl_pad(qo_builder *b, MlirValue x, MlirValue value, qo_dims low, qo_dims high);
MlirValue qo_tfl_concatenate(qo_builder *b, qo_values parts, int64_t axis, MlirType type);

int64_t qo_tfl_dynamic_size_count(qo_dims shape);
bool qo_tfl_has_activation(MlirOperation op);
// The op that defines `value`, if it is a `name` without a fused activation. Else null.
MlirOperation qo_tfl_match(MlirValue value, const char *name);
// Replaces `op` with `value`, whose op takes over its type and its name.
bool qo_tfl_absorb(qo_builder *b, MlirOperation op, MlirValue value);

#endif
