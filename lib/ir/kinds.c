// The kinds of types and attributes that any dialect's rows can ask for.
#include "quant-opt/op.h"

static bool is_float_tensor(MlirType type) { return qo_is_tensor(type) && qo_is_float(type); }
static bool is_bool_tensor(MlirType type) { return qo_is_tensor(type) && qo_is_bool(type); }
static bool is_integer_tensor(MlirType type) {
  return qo_is_tensor(type) && qo_is_integer(type) && !qo_is_bool(type);
}

const qo_type_kind qo_any_tensor = {"a tensor", qo_is_tensor};
const qo_type_kind qo_float_tensor = {"a tensor of floats", is_float_tensor};
const qo_type_kind qo_integer_tensor = {"a tensor of integers", is_integer_tensor};
const qo_type_kind qo_bool_tensor = {"a tensor of i1", is_bool_tensor};

static bool is_int_of_width(MlirAttribute attr, int64_t bits) {
  return mlirAttributeIsAInteger(attr) && qo_is_integer_of_width(mlirAttributeGetType(attr), bits);
}
static bool is_i32(MlirAttribute attr) { return is_int_of_width(attr, 32); }
static bool is_i64(MlirAttribute attr) { return is_int_of_width(attr, 64); }

static bool is_string_list(MlirAttribute attr) {
  for (int64_t i = 0; i < qo_list_size(attr); ++i)
    if (!qo_as_string(qo_attr_at(attr, i))) return false;
  return mlirAttributeIsAArray(attr);
}

static bool fits_into_dims(MlirAttribute attr) {
  return qo_is_int_list(attr) && qo_list_size(attr) <= QO_COUNT(QO_NO_DIMS.at);
}
static bool is_dims(MlirAttribute attr) {
  return mlirAttributeIsADenseI64Array(attr) && fits_into_dims(attr);
}
static bool is_int_list(MlirAttribute attr) {
  return mlirAttributeIsAArray(attr) && fits_into_dims(attr);
}

const qo_attr_kind qo_bool_kind = {"true or false", mlirAttributeIsABool};
const qo_attr_kind qo_int_kind = {"an integer", mlirAttributeIsAInteger};
const qo_attr_kind qo_i32_kind = {"a 32-bit integer", is_i32};
const qo_attr_kind qo_i64_kind = {"a 64-bit integer", is_i64};
const qo_attr_kind qo_float_kind = {"a float", mlirAttributeIsAFloat};
const qo_attr_kind qo_string_kind = {"a string", mlirAttributeIsAString};
const qo_attr_kind qo_type_attr_kind = {"a type", mlirAttributeIsAType};
const qo_attr_kind qo_symbol_kind = {"a symbol, such as @name", mlirAttributeIsASymbolRef};
const qo_attr_kind qo_unit_kind = {"a name without a value", mlirAttributeIsAUnit};
const qo_attr_kind qo_array_kind = {"a list, [...]", mlirAttributeIsAArray};
const qo_attr_kind qo_dict_kind = {"a dictionary, {...}", mlirAttributeIsADictionary};
const qo_attr_kind qo_string_list_kind = {"a list of strings", is_string_list};
const qo_attr_kind qo_elements_kind = {"a tensor's elements, such as dense<...>",
                                       mlirAttributeIsAElements};
const qo_attr_kind qo_dims_kind = {"a short array<i64: ...>", is_dims};
const qo_attr_kind qo_int_list_kind = {"a short list of integers", is_int_list};
