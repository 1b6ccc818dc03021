// The tfr dialect, in which an op is defined by other ops: its types, and parts of its rows.
#ifndef QO_DIALECTS_TFR_TFR_H
#define QO_DIALECTS_TFR_TFR_H

#include "quant-opt/op.h"
#include "quant-opt/pattern.h"

//===--- types.c ------------------------------------------------------------------------------===//

// !tfr.tensor, !tfr.tensor_list and !tfr.attr. The first two may have keys, as in
// !tfr.tensor_list<N, T>: the attributes that give the length and the element types.
extern const qo_type_def qo_tfr_tensor_row, qo_tfr_list_row, qo_tfr_attr_row;

// Without keys.
MlirType qo_tfr_type(MlirContext context, const qo_type_def *row);
bool qo_tfr_is_tensor(MlirType type);
bool qo_tfr_is_list(MlirType type);
bool qo_tfr_is_attr(MlirType type);
// What carries the value of an attribute: !tfr.attr, a number or a vector.
bool qo_tfr_holds_attr(MlirType type);
// NULL past the last.
const char *qo_tfr_key(MlirType type, int64_t index);

//===--- values.c -----------------------------------------------------------------------------===//

// What a constant of any dialect holds, or null.
MlirAttribute qo_tfr_constant_of(MlirValue value);
// An arith.constant for a number or a vector, and else a tfr.constant.
MlirValue qo_tfr_build_constant(qo_builder *b, MlirAttribute value);
// dense<...> of a number, a vector, or nested lists of numbers of one type. Else null.
MlirAttribute qo_tfr_tensor_attr(qo_arena *arena, MlirAttribute value);
// A builtin tensor as a !tfr.tensor, and several as a !tfr.tensor_list.
MlirValue qo_tfr_wrap(qo_builder *b, MlirValue tensor);
MlirValue qo_tfr_wrap_list(qo_builder *b, qo_values tensors);
// The builtin tensor that `value` was cast from, or null.
MlirValue qo_tfr_unwrap(MlirValue value);
// The elements of a quantized type as plain integers, unsigned where they are.
MlirType qo_tfr_integer_type(qo_arena *arena, MlirType type);
// Whether the attribute passes from an op to all that it is decomposed into, as `device` does.
bool qo_tfr_is_inherited(const char *name);

//===--- func.c -------------------------------------------------------------------------------===//

extern const qo_op_def qo_tfr_function_ops[];
// The `tfr.name` of an argument, or NULL.
const char *qo_tfr_parameter_name(MlirOperation func, int64_t index);

//===--- Patterns -----------------------------------------------------------------------------===//

// Each changes only its root. The first two are the dialect's canonicalization.
extern const qo_pattern *const qo_tfr_patterns[], *const qo_tfr_quantization_patterns[];
extern const qo_pattern *const qo_tfr_activation_patterns[];
// Replaces a tfr.cast between a quantized type and its integers with a quant.scast. Else false.
bool qo_tfr_cast_storage(qo_builder *b, MlirOperation cast);
// The integers of a quantized tensor, and any other as it is.
MlirValue qo_tfr_to_integers(qo_builder *b, MlirValue tensor);

#endif
