// Turns products of widened 8-bit integers into XLA's, which take them as they are.
#include "passes/tf/cast_hacks.h"

#include "dialects/tf/emit.h"
#include "quant-opt/eval.h"
#include "quant-opt/func.h"

static MlirValue cast_source(MlirValue value) { return qo_operand(qo_match(value, "tf.Cast"), 0); }

// Splits [Cast]([Sub](Cast(stored : i8), zero_point)). The zero point stays null without a Sub.
static MlirValue match_stored(MlirValue value, MlirValue *out_zero_point) {
  if (qo_is_f32(qo_type(value)) && qo_holds_signed(cast_source(value), 32))
    value = cast_source(value);
  MlirOperation difference = qo_match(value, "tf.Sub");
  *out_zero_point = qo_operand(difference, 1);
  if (!QO_IS_NULL(difference)) value = qo_operand(difference, 0);
  bool is_wide =
      qo_holds_signed(value, 32) || (qo_is_f32(qo_type(value)) && QO_IS_NULL(difference));
  return is_wide && qo_holds_signed(cast_source(value), 8) ? cast_source(value) : (MlirValue){0};
}

// Whether subtracting a tensor of type `small` leaves the shape of `large` as it is.
static bool keeps_shape(MlirType large, MlirType small) {
  qo_dims shape;
  return qo_has_rank(small) && qo_dims_broadcast(qo_shape(large), qo_shape(small), &shape) &&
         qo_dims_equal(shape, qo_shape(large));
}

bool qo_tf_match_factors(qo_builder *b, MlirOperation product, qo_tf_factor out_factors[2]) {
  MlirValue zero_points[2];
  if (qo_operand_count(product) != 2) return false;
  for (int64_t i = 0; i < 2; ++i) {
    out_factors[i].stored = match_stored(qo_operand(product, i), &zero_points[i]);
    if (QO_IS_NULL(out_factors[i].stored)) return false;
  }
  for (int64_t i = 0; i < 2; ++i) {
    MlirType type = qo_type(out_factors[i].stored);
    double number = 0;
    if (!qo_has_rank(type))
      return qo_decline(b, "an operand has no rank: run -inline and -tf-shape-inference first");
    if (!QO_IS_NULL(zero_points[i]) &&
        !(qo_const_splat(zero_points[i], &number) && keeps_shape(type, qo_type(zero_points[i]))))
      return qo_decline(b, "a zero point is not one constant number");
    if (number < INT8_MIN || number > INT8_MAX)
      return qo_decline(b, "the zero point %g does not fit into 8 bits", number);
    out_factors[i].zero_point = (int64_t)number;
  }
  MlirValue weights = qo_tf_skip_identities(out_factors[1].stored);
  if (qo_is_constant_op(qo_def(weights))) out_factors[1].stored = weights;
  return true;
}

MlirValue qo_tf_widen(qo_builder *b, MlirValue x) {
  return qo_tf_cast_elements(b, x, qo_int_type(b->context, 32));
}

MlirAttribute qo_tf_constant_sums(qo_builder *b, MlirValue x, qo_dims axes, int64_t factor) {
  if (QO_IS_NULL(qo_constant(x))) return (MlirAttribute){0};
  qo_workspace *ws = qo_builder_workspace(b);
  qo_dims shape = qo_value_shape(x);
  qo_tensor *sums;
  double number;
  // A splat may stand for gigabytes.
  if (qo_const_splat(x, &number)) {
    qo_tensor *count = qo_scalar_int(ws, QO_I32, qo_dims_product(qo_dims_pick(shape, axes)));
    for (int64_t i = 0; i < axes.count; ++i) shape.at[axes.at[i]] = 1;
    sums = qo_broadcast_to(ws, qo_multiply(ws, qo_scalar(ws, QO_I32, number), count), shape);
  } else {
    sums = qo_reduce_keeping_axes(ws, QO_ADD, qo_convert(ws, qo_const_tensor(b, x), QO_I32), axes);
  }
  sums = qo_compute(ws, qo_multiply(ws, sums, qo_scalar_int(ws, QO_I32, factor)));
  qo_workspace_clear_error(ws);
  return qo_tensor_attr(b->context, sums);
}

MlirValue qo_tf_scaled_sums(qo_builder *b, MlirValue x, qo_dims axes, int64_t factor) {
  MlirAttribute known = qo_tf_constant_sums(b, x, axes, factor);
  if (!QO_IS_NULL(known)) return qo_tf_const(b, known);
  MlirValue wide = qo_tf_widen(b, x);
  MlirValue sums = qo_build(b, "tf.Sum", QO_INFER, QO_VALUES(wide, qo_tf_const_vector(b, 64, axes)),
                            QO_ATTRS({"keep_dims", qo_bool_attr(b->context, true)}));
  return qo_build_binary(b, "tf.Mul", sums, qo_tf_i32(b, factor));
}

MlirValue qo_tf_size_at(qo_builder *b, MlirValue shape, int64_t axis, bool is_scalar) {
  int64_t bits = qo_bit_width(qo_type(shape));
  MlirValue begin = qo_tf_const_vector(b, bits, QO_DIMS(axis));
  MlirValue end = qo_tf_const_vector(b, bits, QO_DIMS(axis + 1));
  MlirValue size = qo_build(
      b, "tf.StridedSlice", qo_with_shape(qo_type(shape), is_scalar ? QO_NO_DIMS : QO_DIMS(1)),
      QO_VALUES(shape, begin, end, qo_tf_const_vector(b, bits, QO_DIMS(1))),
      QO_ATTRS({"shrink_axis_mask", qo_i64_attr(b->context, is_scalar ? 1 : 0)}));
  qo_write_defaults(b, qo_def(size));
  return size;
}

void qo_tf_replace_with_difference(qo_builder *b, MlirOperation root, MlirValue products,
                                   MlirValue offset) {
  if (!QO_IS_NULL(offset))
    products =
        qo_build(b, "tf.Sub", qo_result_type(root, 0), QO_VALUES(products, offset), QO_NO_ATTRS);
  qo_replace(b, root, products);
}

const qo_pass_def qo_replace_cast_hacks_pass = {
    .name = "quant-replace-cast-hacks-with-tf-xla-ops",
    .summary = "Multiply 8-bit integers with tf.XlaConvV2 and tf.XlaDotV2 instead of widening them",
    .description =
        "TensorFlow's own ops cannot sum products of i8 in i32, so a quantized function casts "
        "both operands and subtracts their zero points first. This pass gives the i8 operands to "
        "`tf.XlaConvV2` (for `Conv2D`, `DepthwiseConv2dNative` and `Conv3D`) or `tf.XlaDotV2` (for "
        "`MatMul`, `BatchMatMulV2` and `Einsum`), and subtracts the share of the zero points from "
        "the result. For constant weights that share is a constant.\n\n"
        "Run `-inline` and `-tf-shape-inference` first: operands need a rank, and each zero point "
        "must be one constant. A convolution needs its channels last and static, and a filter of "
        "static shape without a zero point.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(qo_tf_xla_convolution_patterns, qo_tf_xla_dot_patterns),
};
