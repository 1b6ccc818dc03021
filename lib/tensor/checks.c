// The checks that kernels make of their arguments.
#include "lib/tensor/node.h"

bool qo_require_tensor(qo_workspace *ws, const qo_tensor *x) {
  if (x && x->dtype == QO_TUPLE) qo_refuse(ws, "expected a tensor, but got a tuple or token");
  return x && x->dtype != QO_TUPLE;
}

bool qo_require_same_dtype(qo_workspace *ws, const qo_tensor *a, const qo_tensor *b) {
  if (!qo_require_tensor(ws, a) || !qo_require_tensor(ws, b)) return false;
  if (a->dtype == b->dtype) return true;
  qo_refuse(ws, "the element types of %s and %s differ", qo_tensor_format_type(a).text,
            qo_tensor_format_type(b).text);
  return false;
}

static bool require(qo_workspace *ws, const qo_tensor *x, bool holds, const char *what,
                    const char *expected) {
  if (!holds)
    qo_refuse(ws, "%s must have %s, but is %s", what, expected, qo_tensor_format_type(x).text);
  return holds;
}

bool qo_require_float(qo_workspace *ws, const qo_tensor *x, const char *what) {
  return x && require(ws, x, qo_dtype_is_float(x->dtype), what, "float elements");
}

bool qo_require_integer(qo_workspace *ws, const qo_tensor *x, const char *what) {
  return x && require(ws, x, qo_dtype_is_integer(x->dtype), what, "integer elements");
}

bool qo_require_one_element(qo_workspace *ws, const qo_tensor *x, const char *what) {
  return qo_require_tensor(ws, x) && require(ws, x, x->count == 1, what, "one element");
}

bool qo_require_axis(qo_workspace *ws, const qo_tensor *x, int64_t axis) {
  if (!qo_require_tensor(ws, x)) return false;
  if (axis >= 0 && axis < x->shape.count) return true;
  qo_refuse(ws, "%s has no axis %" PRId64, qo_tensor_format_type(x).text, axis);
  return false;
}

bool qo_require_axes(qo_workspace *ws, const qo_tensor *x, qo_dims axes) {
  if (!qo_require_tensor(ws, x)) return false;
  if (qo_dims_are_axes(axes, x->shape.count)) return true;
  qo_refuse(ws, "%s are not distinct axes of %s", qo_dims_format(axes).text,
            qo_tensor_format_type(x).text);
  return false;
}

bool qo_require_list(qo_workspace *ws, qo_dims values, int64_t count, int64_t lowest,
                     const char *what) {
  if (values.count != count) {
    qo_refuse(ws, "expected %" PRId64 " %s, but got %s", count, what, qo_dims_format(values).text);
    return false;
  }
  for (int64_t i = 0; i < count; ++i) {
    if (values.at[i] >= lowest && values.at[i] <= -QO_ANY_SIGN) continue;
    qo_refuse(ws, "the %s %s hold %" PRId64 ", which is too %s", what, qo_dims_format(values).text,
              values.at[i], values.at[i] < lowest ? "small" : "large");
    return false;
  }
  return true;
}
