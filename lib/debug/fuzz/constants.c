// Mutations of the elements of constants.
#include "lib/debug/fuzz/mutate.h"

static bool set_elements(qo_mutation *m, MlirOperation constant, MlirType type, qo_tensor *x) {
  qo_dtype dtype;
  if (!qo_dtype_of(type, &dtype)) return false;
  qo_workspace *ws = qo_builder_workspace(m->b);
  MlirAttribute value = qo_tensor_attr_as(qo_storage_type(type),
                                          qo_reshape(ws, qo_convert(ws, x, dtype), qo_shape(type)));
  if (QO_IS_NULL(value)) return false;
  qo_set_attr(m->b, constant, "value", value);
  qo_set_type(m->b, qo_result(constant, 0), type);
  return true;
}

// A copy that may be written to. NULL unless the constant has real numbers.
static qo_tensor *read_elements(qo_mutation *m, MlirOperation constant, int64_t count) {
  qo_workspace *ws = qo_builder_workspace(m->b);
  qo_tensor *old = qo_compute(ws, qo_const_tensor(m->b, qo_result(constant, 0)));
  if (!old || old->count == 0 || qo_dtype_is_complex(old->dtype)) return NULL;
  qo_tensor *x = qo_tensor_new(ws, QO_F64, QO_DIMS(count));
  for (int64_t i = 0; x && i < count; ++i)
    ((double *)qo_tensor_data(x))[i] = qo_tensor_double(old, i % old->count);
  return x;
}

bool qo_retype_constant(qo_mutation *m, MlirOperation constant, MlirType type) {
  if (!qo_has_static_shape(type)) return false;
  qo_tensor *x = read_elements(m, constant, qo_element_count(type));
  if (!x) return false;
  // Repeated elements would hide an axis that is taken for another.
  int64_t old_count = qo_list_size(qo_constant(qo_result(constant, 0)));
  bool varies = qo_is_float(type) && qo_choose(m, 2);
  for (int64_t i = old_count; varies && i < x->count; ++i)
    ((double *)qo_tensor_data(x))[i] += (double)(qo_choose(m, 17) - 8) / 8;
  return set_elements(m, constant, type, x);
}

enum { FILL, NEGATE, SHIFT, SCALE, RANDOMIZE, SWAP, KIND_COUNT };

static double other_element(qo_mutation *m, int64_t kind, double element, double number) {
  switch (kind) {
  case FILL: return number;
  case NEGATE: return -element;
  case SHIFT: return element + number;
  case SCALE: return element * number;
  default: return (double)(qo_choose(m, 65) - 32) / 16;
  }
}

bool qo_mutate_constant(qo_mutation *m) {
  static const double numbers[] = {0, 1, -1, 1, -1, 2, -2, 3, 0.5, 0.3, 7, 100};
  MlirOperation constant = qo_def(qo_choose_value(m, m->sources));
  if (QO_IS_NULL(constant)) return false;
  MlirType type = qo_result_type(constant, 0);
  qo_tensor *x =
      qo_has_static_shape(type) ? read_elements(m, constant, qo_element_count(type)) : NULL;
  if (!x) return false;
  double *elements = qo_tensor_data(x), number = numbers[qo_choose(m, QO_COUNT(numbers))];
  int64_t kind = qo_choose(m, KIND_COUNT), first = qo_choose(m, x->count), end = first + 1;
  if (kind == SWAP) {
    int64_t other = qo_choose(m, x->count);
    double element = elements[first];
    elements[first] = elements[other];
    elements[other] = element;
    return set_elements(m, constant, type, x);
  }
  if (qo_choose(m, 2)) {
    first = 0;
    end = x->count;
  }
  for (int64_t i = first; i < end; ++i) elements[i] = other_element(m, kind, elements[i], number);
  return set_elements(m, constant, type, x);
}
