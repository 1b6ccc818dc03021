// The types that StableHLO allows for operands and results, and the kinds of its attributes.
#include "dialects/common/attrs.h"
#include "dialects/stablehlo/async.h"
#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"

#include <math.h>

//===--- Elements -----------------------------------------------------------------------------===//

enum {
  BOOL = 1 << 0,
  SIGNED = 1 << 1,
  UNSIGNED = 1 << 2,
  FLOAT = 1 << 3,
  COMPLEX = 1 << 4,
  PER_TENSOR = 1 << 5,
  PER_AXIS = 1 << 6,
  PER_BLOCK = 1 << 7, // Beyond the specification.
  INDEX = 1 << 8,
  INTEGER = SIGNED | UNSIGNED,
  PLAIN = BOOL | INTEGER | FLOAT | COMPLEX,
  QUANTIZED = PER_TENSOR | PER_AXIS | PER_BLOCK,
  ANY = PLAIN | QUANTIZED,
};

static bool has_usual_width(MlirType type, int64_t most) {
  int64_t bits = qo_bit_width(type);
  return bits >= 2 && bits <= most && (bits & (bits - 1)) == 0;
}

static bool check_uniform(MlirType type, const qo_quantization *uniform, qo_error *error) {
  if (!has_usual_width(type, 32) || (uniform->spells_sign && uniform->is_signed))
    return qo_fail(error, "its storage must be i or u with 2, 4, 8, 16 or 32 bits");
  for (int64_t i = 0; i < uniform->count; ++i) {
    int64_t zero_point = uniform->zero_points[i];
    if (!isfinite(uniform->scales[i]) || uniform->scales[i] <= 0)
      return qo_fail(error, "the scale %g is not positive and finite", uniform->scales[i]);
    if (zero_point < uniform->storage_min || zero_point > uniform->storage_max)
      return qo_fail(error, "the zero point %" PRId64 " is not from %" PRId64 " to %" PRId64,
                     zero_point, uniform->storage_min, uniform->storage_max);
  }
  if (!qo_has_rank(type) || qo_quantization_fits(*uniform, qo_shape(type))) return true;
  if (qo_is_per_block(type))
    return qo_fail(error, "%s blocks of %s do not make up its shape",
                   qo_dims_format(uniform->grid).text, qo_dims_format(uniform->block).text);
  if (uniform->axis >= qo_rank(type))
    return qo_fail(error, "it has no axis %" PRId64, uniform->axis);
  return qo_fail(error,
                 "axis %" PRId64 " has size %" PRId64 ", but the scales are for size %" PRId64,
                 uniform->axis, qo_dim(type, uniform->axis), uniform->count);
}

bool qo_hlo_check_quantization(MlirType type, qo_error *error) {
  for (int64_t i = 0; mlirTypeIsATuple(type) && i < mlirTupleTypeGetNumTypes(type); ++i)
    if (!qo_hlo_check_quantization(mlirTupleTypeGetType(type, i), error)) return false;
  if (!qo_is_quantized(type)) return true;
  QO_SCRATCH(arena);
  qo_quantization uniform = qo_quantization_of(&arena, type);
  return check_uniform(type, &uniform, error);
}

// 0 for elements that StableHLO does not have.
static int class_of(MlirType type) {
  MlirType element = qo_element_type(type);
  if (qo_is_float(element))
    return qo_bit_width(element) <= 64 && !mlirTypeIsATF32(element) ? FLOAT : 0;
  if (qo_is_integer(element)) {
    if (mlirIntegerTypeIsSigned(element)) return 0;
    if (qo_is_unsigned(element)) return has_usual_width(element, 64) ? UNSIGNED : 0;
    return qo_is_bool(element) ? BOOL : has_usual_width(element, 64) ? SIGNED : 0;
  }
  if (qo_is_per_tensor(element)) return PER_TENSOR;
  if (qo_is_quantized(element)) return qo_is_per_axis(element) ? PER_AXIS : PER_BLOCK;
  if (qo_is_complex(element)) {
    MlirType part = mlirComplexTypeGetElementType(element);
    return mlirTypeIsAF32(part) || mlirTypeIsAF64(part) ? COMPLEX : 0;
  }
  return mlirTypeIsAIndex(element) ? INDEX : 0;
}

//===--- Types --------------------------------------------------------------------------------===//

static bool is_loose_tensor_of(MlirType type, int classes) {
  return qo_is_tensor(type) && qo_rank(type) <= QO_MAX_RANK && (class_of(type) & classes);
}

static bool is_tensor_of(MlirType type, int classes) {
  return qo_has_rank(type) && is_loose_tensor_of(type, classes);
}

static bool is_value(MlirType type, bool needs_rank) {
  if (!mlirTypeIsATuple(type))
    return qo_hlo_is_token(type) ||
           (is_loose_tensor_of(type, ANY) && (qo_has_rank(type) || !needs_rank));
  for (int64_t i = 0; i < mlirTupleTypeGetNumTypes(type); ++i)
    if (!is_value(mlirTupleTypeGetType(type, i), needs_rank)) return false;
  return true;
}

#define KIND(name, summary, condition)                                                             \
  static bool holds_##name(MlirType type) { return condition; }                                    \
  const qo_type_kind qo_hlo_##name = {summary, holds_##name}
#define OR_QUANTIZED ", or one that is quantized per tensor"

KIND(tensor, "a ranked tensor of StableHLO's element types" OR_QUANTIZED,
     is_tensor_of(type, PLAIN | PER_TENSOR));
KIND(
    any_tensor,
    "a ranked tensor of StableHLO's element types, or one that is quantized per tensor or per axis",
    is_tensor_of(type, ANY & ~PER_BLOCK));
KIND(weights, "a ranked tensor of StableHLO's element types, or a quantized one",
     is_tensor_of(type, ANY));
KIND(static_tensor, "a tensor of StableHLO's element types with a static shape",
     is_tensor_of(type, ANY) && qo_has_static_shape(type));
KIND(scalar, "a tensor of rank 0", holds_tensor(type) && qo_rank(type) == 0);
KIND(plain_tensor, "a ranked tensor that is not quantized", is_tensor_of(type, PLAIN));
KIND(bools, "a ranked tensor of i1", is_tensor_of(type, BOOL));
KIND(integers, "a ranked tensor of integers", is_tensor_of(type, INTEGER));
KIND(bits, "a ranked tensor of i1 or integers", is_tensor_of(type, BOOL | INTEGER));
KIND(numbers, "a ranked tensor of integers, floats or complex numbers" OR_QUANTIZED,
     is_tensor_of(type, INTEGER | FLOAT | COMPLEX | PER_TENSOR));
KIND(signed_numbers, "a ranked tensor of signed integers, floats or complex numbers" OR_QUANTIZED,
     is_tensor_of(type, SIGNED | FLOAT | COMPLEX | PER_TENSOR));
KIND(floats, "a ranked tensor of floats" OR_QUANTIZED, is_tensor_of(type, FLOAT | PER_TENSOR));
KIND(float_vector, "a vector of floats" OR_QUANTIZED, holds_floats(type) && qo_rank(type) == 1);
KIND(plain_floats, "a ranked tensor of floats", is_tensor_of(type, FLOAT));
KIND(inexact, "a ranked tensor of floats or complex numbers" OR_QUANTIZED,
     is_tensor_of(type, FLOAT | COMPLEX | PER_TENSOR));
KIND(plain_inexact, "a ranked tensor of floats or complex numbers",
     is_tensor_of(type, FLOAT | COMPLEX));
KIND(plain_reals, "a ranked tensor of i1, integers or floats",
     is_tensor_of(type, BOOL | INTEGER | FLOAT));
KIND(complexes, "a ranked tensor of complex<f32> or complex<f64>", is_tensor_of(type, COMPLEX));
KIND(quantized, "a quantized tensor", is_loose_tensor_of(type, QUANTIZED));
KIND(quantizable, "a tensor of floats, or a quantized one",
     is_loose_tensor_of(type, FLOAT | QUANTIZED));
KIND(i32s, "a ranked tensor of i32", is_tensor_of(type, SIGNED) && qo_bit_width(type) == 32);
KIND(index_scalar, "an integer tensor of rank 0", holds_integers(type) && qo_rank(type) == 0);
KIND(index_vector, "a vector of integers",
     is_tensor_of(type, INTEGER | INDEX) && qo_rank(type) == 1);
KIND(shape_vector, "a vector of integers with a static size",
     holds_index_vector(type) && qo_has_static_shape(type));
KIND(token, "a !stablehlo.token", qo_hlo_is_token(type));
KIND(tensor_or_token, "a ranked tensor or a token",
     is_tensor_of(type, ANY) || qo_hlo_is_token(type));
KIND(tuple, "a tuple of ranked tensors, tokens and tuples",
     mlirTypeIsATuple(type) && is_value(type, true));
KIND(value, "a ranked tensor, a token or a tuple of such", is_value(type, true));
KIND(loose_tensor, "a tensor of StableHLO's element types",
     is_loose_tensor_of(type, ANY & ~PER_BLOCK));
KIND(loose_floats, "a tensor of floats", is_loose_tensor_of(type, FLOAT));
KIND(loose_inexact, "a tensor of floats or complex numbers",
     is_loose_tensor_of(type, FLOAT | COMPLEX));
KIND(loose_value, "a tensor, a token, a tuple of such, a buffer or a future",
     is_value(type, false) || mlirTypeIsAMemRef(type) || qo_type_row(type) == &qo_hlo_future_row);

//===--- Attributes ---------------------------------------------------------------------------===//

static bool is_axis(MlirAttribute attr) { return qo_i64_kind.holds(attr) && qo_as_int(attr) >= 0; }

static bool is_count(MlirAttribute attr) { return qo_i64_kind.holds(attr) && qo_as_int(attr) > 0; }

static bool is_table(MlirAttribute attr) {
  return mlirAttributeIsADenseIntElements(attr) && class_of(mlirAttributeGetType(attr)) == SIGNED &&
         qo_bit_width(mlirAttributeGetType(attr)) == 64;
}

static bool is_precision(MlirAttribute attr) {
  return qo_attr_row(attr) == &qo_hlo_enum_rows[QO_HLO_PRECISION];
}

static bool is_precision_list(MlirAttribute attr) { return qo_is_array_of(attr, is_precision); }

static bool is_channel(MlirAttribute attr) { return qo_attr_row(attr) == &qo_hlo_channel_row; }

const qo_attr_kind qo_hlo_axis_kind = {"an i64 that is not negative", is_axis};
const qo_attr_kind qo_hlo_channel_kind = {"a #stablehlo.channel_handle", is_channel};
const qo_attr_kind qo_hlo_count_kind = {"a positive i64", is_count};
const qo_attr_kind qo_hlo_table_kind = {"a dense<...> of i64", is_table};
const qo_attr_kind qo_hlo_flags_kind = {"an array<i1: ...>", mlirAttributeIsADenseBoolArray};
const qo_attr_kind qo_hlo_precisions_kind = {"a list of #stablehlo<precision ...>",
                                             is_precision_list};
