#include "dialects/tf/known_ints.h"

#include "dialects/tf/slicing.h"

// How many ops one question may visit, which keeps verifying a module linear.
#define BUDGET 96

static bool trace(MlirValue value, int64_t *budget, qo_dims *out_values);

static bool trace_concatenation(MlirOperation op, int64_t count, int64_t *budget,
                                qo_dims *out_values) {
  *out_values = QO_NO_DIMS;
  for (int64_t i = 0; i < count; ++i) {
    qo_dims part;
    if (!trace(qo_operand(op, i), budget, &part) ||
        out_values->count + part.count > QO_COUNT(part.at))
      return false;
    *out_values = qo_dims_concat(*out_values, part);
  }
  return true;
}

static bool trace_strided_slice(MlirOperation op, int64_t *budget, qo_dims *out_values) {
  qo_dims operands[4];
  for (int64_t i = 0; i < 4; ++i)
    if (!trace(qo_operand(op, i), budget, &operands[i])) return false;
  qo_tf_slice slice;
  qo_error error;
  if (qo_rank(qo_operand_type(op, 0)) != 1 ||
      !qo_tf_strided_slice(op, QO_DIMS(operands[0].count), &operands[1], &slice, &error) ||
      slice.sizes.at[0] == QO_DYNAMIC || slice.starts.at[0] == QO_DYNAMIC)
    return false;
  *out_values = qo_dims_filled(slice.sizes.at[0], 0);
  for (int64_t i = 0; i < out_values->count; ++i)
    out_values->at[i] = operands[0].at[slice.starts.at[0] + i * slice.strides.at[0]];
  return true;
}

// Sizes are far below the limit, beyond which the element type would matter.
static int64_t combine(MlirOperation op, int64_t a, int64_t b) {
  if (QO_MIN(a, b) < -INT32_MAX || QO_MAX(a, b) > INT32_MAX) return QO_DYNAMIC;
  if (qo_is(op, "tf.FloorDiv")) return a >= 0 && b > 0 ? a / b : QO_DYNAMIC;
  int64_t result = qo_is(op, "tf.Mul") ? a * b : qo_is(op, "tf.Sub") ? a - b : a + b;
  return result < -INT32_MAX || result > INT32_MAX ? QO_DYNAMIC : result;
}

static bool trace_arithmetic(MlirOperation op, int64_t *budget, qo_dims *out_values) {
  qo_dims a, b;
  if (qo_rank(qo_result_type(op, 0)) > 1 || !trace(qo_operand(op, 0), budget, &a) ||
      !trace(qo_operand(op, 1), budget, &b))
    return false;
  if (a.count == 1) a = qo_dims_filled(b.count, a.at[0]);
  if (b.count == 1) b = qo_dims_filled(a.count, b.at[0]);
  if (a.count != b.count) return false;
  for (int64_t i = 0; i < a.count; ++i) a.at[i] = combine(op, a.at[i], b.at[i]);
  *out_values = a;
  return true;
}

// The two halves of the shape arithmetic in tf.tensordot, and so in every Dense layer.
static bool trace_gather_or_product(MlirOperation op, int64_t *budget, qo_dims *out_values) {
  qo_dims values, indices;
  if (qo_rank(qo_operand_type(op, 0)) != 1 || !trace(qo_operand(op, 0), budget, &values) ||
      !trace(qo_operand(op, 1), budget, &indices))
    return false;
  if (qo_is(op, "tf.Prod")) {
    *out_values = QO_DIMS(qo_dims_product(values));
    return indices.count == 1;
  }
  for (int64_t i = 0; i < indices.count; ++i)
    if (indices.at[i] < 0 || indices.at[i] >= values.count) return false;
  *out_values = qo_dims_pick(values, indices);
  return true;
}

static bool trace_op(MlirValue value, int64_t *budget, qo_dims *out_values) {
  MlirOperation op = qo_def(value);
  int64_t rank = qo_value_rank(value), count = qo_operand_count(op);
  if (qo_const_dims(value, out_values)) return true;
  if (qo_is(op, "tf_executor.island")) {
    MlirValue inner = qo_operand(qo_last_op(qo_block(op, 0)), mlirOpResultGetResultNumber(value));
    return !QO_IS_NULL(inner) && trace(inner, budget, out_values);
  }
  // In a narrower type the values could wrap.
  if (qo_bit_width(qo_type(value)) < 32 || qo_is_unsigned(qo_type(value))) return false;
  if (qo_is(op, "tf.Shape")) {
    *out_values = qo_shape(qo_operand_type(op, 0));
    return qo_has_rank(qo_operand_type(op, 0));
  }
  if (QO_IS_ANY(op, "tf.Identity", "tf.Cast", "tf.Reshape", "tf.ExpandDims", "tf.Squeeze"))
    return trace(qo_operand(op, 0), budget, out_values);
  if (qo_is(op, "tf.Pack") && (rank == 1 || qo_attr_int(op, "axis") == 0))
    return trace_concatenation(op, count, budget, out_values);
  if (qo_is(op, "tf.ConcatV2") && rank == 1)
    return trace_concatenation(op, count - 1, budget, out_values);
  if (qo_is(op, "tf.StridedSlice")) return trace_strided_slice(op, budget, out_values);
  if (QO_IS_ANY(op, "tf.GatherV2", "tf.Prod"))
    return trace_gather_or_product(op, budget, out_values);
  return QO_IS_ANY(op, "tf.Add", "tf.AddV2", "tf.Sub", "tf.Mul", "tf.FloorDiv") &&
         trace_arithmetic(op, budget, out_values);
}

static bool trace(MlirValue value, int64_t *budget, qo_dims *out_values) {
  if (QO_IS_NULL(value) || !qo_is_integer(qo_type(value))) return false;
  int64_t count = qo_element_count(qo_type(value));
  if (count > QO_COUNT(out_values->at)) return false;
  if (--*budget > 0 && trace_op(value, budget, out_values) &&
      qo_sizes_compatible(count, out_values->count))
    return true;
  *out_values = qo_dims_filled(QO_MAX(count, 0), QO_DYNAMIC);
  return count != QO_DYNAMIC;
}

bool qo_tf_partly_known_ints(MlirValue value, qo_dims *out_values) {
  int64_t budget = BUDGET;
  return trace(value, &budget, out_values);
}

bool qo_tf_known_ints(MlirValue value, qo_dims *out_values) {
  return qo_tf_partly_known_ints(value, out_values) && qo_dims_are_static(*out_values);
}

bool qo_tf_known_int(MlirValue value, int64_t *out_value) {
  qo_dims values;
  if (!qo_tf_known_ints(value, &values) || values.count != 1) return false;
  *out_value = values.at[0];
  return true;
}
