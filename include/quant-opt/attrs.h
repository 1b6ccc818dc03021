// Reading and making MLIR's builtin attributes. The context owns them and their strings.
#ifndef QO_ATTRS_H
#define QO_ATTRS_H

#include "quant-opt/types.h"

#include "mlir-c/BuiltinAttributes.h"

QO_BEGIN_C

// A copy that lives as long as the context. Equal texts get one address.
const char *qo_intern(MlirContext context, MlirStringRef text);
// As it is printed, for messages.
const char *qo_attr_text(MlirAttribute attr);

//===--- Reading ------------------------------------------------------------------------------===//

// These take any attribute. A null one, or one of another kind, gives 0, NULL or nothing.

int64_t qo_as_int(MlirAttribute attr);
bool qo_as_bool(MlirAttribute attr);
// From a float or an integer.
double qo_as_float(MlirAttribute attr);
const char *qo_as_string(MlirAttribute attr);
// For strings that may hold a NUL.
MlirStringRef qo_as_bytes(MlirAttribute attr);
MlirType qo_as_type(MlirAttribute attr);
// The name in `@name`.
const char *qo_as_symbol(MlirAttribute attr);

// Whether `attr` is a list of integers: [1, 2], array<i64: 1, 2> or dense<[1, 2]>, of any width
// (booleans too) and any shape. The list may be too long for qo_dims.
bool qo_is_int_list(MlirAttribute attr);
// The number of elements in [...], array<...> or dense<...>.
int64_t qo_list_size(MlirAttribute attr);
// An element of such a list, in row-major order, if it has that index and holds numbers.
int64_t qo_int_at(MlirAttribute attr, int64_t index);
double qo_float_at(MlirAttribute attr, int64_t index);
// An element of [...].
MlirAttribute qo_attr_at(MlirAttribute attr, int64_t index);
qo_dims qo_as_dims(MlirAttribute attr);

MlirAttribute qo_dict_get(MlirAttribute dictionary, const char *name);
qo_attrs qo_dict_entries(qo_arena *arena, MlirAttribute dictionary);

//===--- Making -------------------------------------------------------------------------------===//

MlirAttribute qo_bool_attr(MlirContext context, bool value);
MlirAttribute qo_i32_attr(MlirContext context, int64_t value);
MlirAttribute qo_i64_attr(MlirContext context, int64_t value);
MlirAttribute qo_f32_attr(MlirContext context, double value);
MlirAttribute qo_string_attr(MlirContext context, const char *text);
MlirAttribute qo_symbol_attr(MlirContext context, const char *name);
// array<i64: 1, 2>, as StableHLO writes a list.
MlirAttribute qo_dims_attr(MlirContext context, qo_dims values);
// [1, 2], as TensorFlow does.
MlirAttribute qo_int_list_attr(MlirContext context, qo_dims values);
MlirAttribute qo_array_attr(MlirContext context, const MlirAttribute *elements, int64_t count);
// Of two entries with one name, the later counts.
MlirAttribute qo_dict_attr(MlirContext context, qo_attrs entries);
// A copy of `dictionary`, which may be null, with one entry set or, for a null `value`, removed.
MlirAttribute qo_dict_with(MlirContext context, MlirAttribute dictionary, const char *name,
                           MlirAttribute value);

// dense<...> of `type`, a static tensor of integers or floats. A splat may also be complex.
MlirAttribute qo_splat_attr(MlirType type, double value);
// `values` has one entry for each element.
MlirAttribute qo_dense_ints_attr(MlirType type, const int64_t *values);
MlirAttribute qo_dense_floats_attr(MlirType type, const double *values);
// dense<[1, 2]> : tensor<2xi32>, for 32 bits.
MlirAttribute qo_int_vector_attr(MlirContext context, int64_t bits, qo_dims values);

QO_END_C
#endif
