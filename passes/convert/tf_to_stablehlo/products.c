// Convolutions, matrix products and Einsum.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/plans.h"
#include "lib/tensor/equation.h"

//===--- Convolutions -------------------------------------------------------------------------===//

static MlirValue convolution(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), filter = qo_operand(op, 1);
  qo_dims taps = qo_value_shape(filter);
  if (qo_dims_product(taps) < 1 ||
      qo_dim(qo_type(x), qo_tf_channel_axis(op, taps.count)) == QO_DYNAMIC)
    return qo_leave(b, op, "its channels or the shape of its filter are not static");
  qo_convolution plan;
  qo_error error;
  if (!qo_tf_plan_convolution(op, qo_value_shape(x), &taps, &plan, &error))
    return qo_leave(b, op, "%s", error.message);
  x = qo_emit_same_padding(b, x, (MlirValue){0}, qo_tf_spatial_axes(op, taps.count), &plan.window);
  return qo_emit_convolution(b, x, qo_emit_reshape(b, filter, taps), &plan, qo_result_type(op, 0));
}

// The batch size may be dynamic, since the plan does not depend on it.
static MlirValue transposed_convolution(qo_builder *b, MlirOperation op) {
  MlirValue filter = qo_operand(op, 1), x = qo_operand(op, 2);
  qo_dims shape = qo_shape(qo_result_type(op, 0)), input = qo_value_shape(x);
  shape.at[0] = input.at[0] = 1;
  if (!qo_dims_are_static(qo_dims_concat(qo_dims_concat(shape, input), qo_value_shape(filter))))
    return qo_leave(b, op, "a size other than the batch size is dynamic");
  qo_convolution plan;
  qo_error error;
  if (!qo_tf_plan_transposed_convolution(op, shape, qo_value_shape(filter), input, &plan, &error))
    return qo_leave(b, op, "%s", error.message);
  return qo_emit_convolution(b, x, filter, &plan, qo_result_type(op, 0));
}

static MlirValue xla_convolution(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), filter = qo_operand(op, 1);
  qo_dims lists[5], shape;
  for (int64_t i = 0; i < QO_COUNT(lists); ++i) lists[i] = qo_operand_ints(op, i + 2);
  qo_convolution plan;
  qo_error error;
  if (!qo_tf_plan_xla_convolution(op, qo_value_shape(x), qo_value_shape(filter), lists, &plan,
                                  &shape, &error))
    return qo_leave(b, op, "%s", error.message);
  return qo_emit_convolution(b, x, filter, &plan, qo_result_type(op, 0));
}

//===--- Products -----------------------------------------------------------------------------===//

static MlirValue xla_dot(qo_builder *b, MlirOperation op) {
  qo_contraction pairs;
  qo_error error;
  if (!qo_tf_xla_contraction(op, &pairs, &error)) return qo_leave(b, op, "%s", error.message);
  return qo_emit_dot(b, qo_operand(op, 0), qo_operand(op, 1), &pairs, qo_result_type(op, 0));
}

typedef struct {
  MlirValue value;
  qo_dims labels;
} term;

static term without_axes(MlirValue value, term x, qo_dims axes) {
  return (term){value, qo_dims_pick(x.labels, qo_dims_complement(axes, x.labels.count))};
}

// Drops the axes of size 1 that would be broadcast against `other`, so that weights stay small.
static term drop_stretched(qo_builder *b, term x, term other) {
  qo_dims axes = QO_NO_DIMS, shape = QO_NO_DIMS;
  for (int64_t i = 0; i < x.labels.count; ++i) {
    int64_t j = qo_dims_find(other.labels, x.labels.at[i]), size = qo_dim(qo_type(x.value), i);
    bool is_stretched = j >= 0 && size == 1 && qo_dim(qo_type(other.value), j) != 1;
    qo_dims_push(is_stretched ? &axes : &shape, is_stretched ? i : size);
  }
  return without_axes(qo_emit_reshape(b, x.value, shape), x, axes);
}

static term sum_out(qo_builder *b, term x, qo_dims needed) {
  qo_dims axes = qo_dims_complement(qo_equation_positions(x.labels, needed), x.labels.count);
  return without_axes(qo_emit_reduce(b, "add", x.value, axes), x, axes);
}

// Keeps the elements at which the axes with one label have one index.
static MlirValue zero_off_diagonals(qo_builder *b, term x) {
  for (int64_t axis = 0; axis < x.labels.count; ++axis) {
    int64_t first = qo_dims_find(x.labels, x.labels.at[axis]);
    if (first == axis) continue;
    MlirValue i = qo_emit_positions(b, x.value, first), j = qo_emit_positions(b, x.value, axis);
    x.value = QO_FORMULA(b, "i == j ? x : 0", {"x", x.value}, {"i", i}, {"j", j});
  }
  return x.value;
}

static term take_diagonals(qo_builder *b, term x) {
  qo_dims repeats = qo_dims_complement(qo_equation_positions(x.labels, x.labels), x.labels.count);
  return without_axes(qo_emit_reduce(b, "add", zero_off_diagonals(b, x), repeats), x, repeats);
}

static bool is_batched(MlirOperation op) {
  return qo_str_starts_with(qo_name(op), "tf.BatchMatMul");
}

// An adjoint is also conjugated.
static MlirValue factor(qo_builder *b, MlirOperation op, int64_t index) {
  MlirValue x = qo_operand(op, index);
  return is_batched(op) && qo_attr_bool(op, index == 0 ? "adj_x" : "adj_y")
             ? qo_emit_unary(b, "conj", x)
             : x;
}

static MlirValue contract(qo_builder *b, MlirOperation op, const char *equation) {
  int64_t count = qo_operand_count(op);
  qo_dims shapes[] = {qo_shape(qo_operand_type(op, 0)), qo_shape(qo_operand_type(op, count - 1))};
  qo_equation einsum;
  qo_error error;
  if (!qo_equation_parse(equation, count, shapes, &einsum, &error))
    return qo_leave(b, op, "%s", error.message);

  term x = take_diagonals(b, (term){factor(b, op, 0), einsum.operands[0]}), y = {0};
  if (count == 2) {
    y = take_diagonals(b, (term){factor(b, op, 1), einsum.operands[1]});
    x = drop_stretched(b, x, y);
    y = drop_stretched(b, y, x);
  }
  x = sum_out(b, x, qo_dims_concat(einsum.result, y.labels));
  if (count == 2) {
    y = sum_out(b, y, qo_dims_concat(einsum.result, x.labels));
    qo_contraction pairs;
    x.labels = qo_equation_contraction(x.labels, y.labels, einsum.result, &pairs);
    qo_dims shape =
        qo_dims_pick(einsum.result_shape, qo_equation_positions(einsum.result, x.labels));
    x.value = qo_emit_dot(b, x.value, y.value, &pairs, qo_with_shape(qo_result_type(op, 0), shape));
  }
  if (x.labels.count == einsum.result.count)
    return qo_emit_transpose(b, x.value, qo_equation_positions(x.labels, einsum.result));
  MlirType type = qo_with_shape(qo_type(x.value), einsum.result_shape);
  MlirValue sizes = {0};
  if (!qo_has_static_shape(type))
    sizes = qo_emit_sizes(b, x.value, qo_equation_positions(x.labels, einsum.result));
  x.value =
      qo_emit_broadcast(b, x.value, qo_equation_positions(einsum.result, x.labels), type, sizes);
  return zero_off_diagonals(b, (term){x.value, einsum.result});
}

static MlirValue einsum(qo_builder *b, MlirOperation op) {
  return contract(b, op, qo_attr_string(op, "equation"));
}

static MlirValue matmul(qo_builder *b, MlirOperation op) {
  bool is_plain = !is_batched(op);
  const char *left = qo_attr_bool(op, is_plain ? "transpose_a" : "adj_x") ? "ki" : "ik";
  const char *right = qo_attr_bool(op, is_plain ? "transpose_b" : "adj_y") ? "jk" : "kj";
  return contract(b, op, qo_arena_printf(b->arena, "...%s,...%s->...ij", left, right));
}

const qo_rule qo_product_rules[] = {
    {"tf.Conv2D", convolution},
    {"tf.Conv3D", convolution},
    {"tf.DepthwiseConv2dNative", convolution},
    {"tf.Conv2DBackpropInput", transposed_convolution},
    {"tf.Conv3DBackpropInputV2", transposed_convolution},
    {"tf.XlaConvV2", xla_convolution,
     .constants = QO_AT(2) | QO_AT(3) | QO_AT(4) | QO_AT(5) | QO_AT(6)},
    {"tf.XlaDotV2", xla_dot},
    {"tf.BatchMatMul", matmul},
    {"tf.BatchMatMulV2", matmul},
    {"tf.BatchMatMulV3", matmul},
    {"tf.MatMul", matmul},
    {"tf.SparseMatMul", matmul},
    {"tf.Einsum", einsum},
    {"tf.XlaEinsum", einsum},
    {0},
};
