// Dots and convolutions. With zero points zx and zw, and n terms in each sum,
//
//   sum((x - zx) * (w - zw)) = sum(x * w) - (zw * sum(x) + zx * sum(w) - n * zx * zw)
//
// so the op itself multiplies the stored integers, and an offset is subtracted from its sums.
#include "passes/convert/quant_to_math/lowering.h"

#include "dialects/stablehlo/attrs.h"
#include "lib/quant/accumulator.h"

#include <math.h>

typedef struct {
  qo_stored stored;
  qo_dims summed; // The axes that the product sums over.
  qo_dims kept;   // Where the others, in order, are in the result.
} factor;

typedef struct {
  factor lhs, rhs;
  qo_quantization result;
} product;

//===--- What integers can do -----------------------------------------------------------------===//

// What a step of the sums is worth in steps of the result.
static double ratio_of(const product *p, int64_t channel) {
  return p->lhs.stored.type.scales[0] * p->rhs.stored.type.scales[channel] /
         p->result.scales[channel];
}

// Whether all channels have one ratio and no zero point, as if there were only one.
static bool channels_are_alike(const product *p) {
  qo_quantization rhs = p->rhs.stored.type;
  qo_dims free_axes = qo_dims_complement(p->rhs.summed, qo_value_rank(p->rhs.stored.value));
  int64_t position = qo_dims_find(free_axes, rhs.axis);
  if (position < 0 || p->rhs.kept.at[position] != p->result.axis || rhs.count != p->result.count ||
      qo_has_zero_point(rhs) || qo_has_zero_point(p->result))
    return false;
  for (int64_t i = 1; i < rhs.count; ++i)
    if (!qo_math_same_scale(ratio_of(p, i), ratio_of(p, 0))) return false;
  return true;
}

// Sums of wider factors would overflow i32.
static bool works_in_integers(const product *p) {
  qo_quantization lhs = p->lhs.stored.type, rhs = p->rhs.stored.type;
  if (!lhs.count || !rhs.count || !p->result.count || lhs.axis >= 0 || lhs.bits != rhs.bits ||
      lhs.is_signed != rhs.is_signed || lhs.bits > 8 || !qo_math_fits_i32(p->result))
    return false;
  return (rhs.axis < 0 && p->result.axis < 0) || channels_are_alike(p);
}

// Whether the result is just the sums, as in a layer that the quantizer wrote.
static bool is_accumulator(const product *p) {
  return qo_math_is_all_i32(p->result) && !qo_has_zero_point(p->result) &&
         qo_math_same_scale(ratio_of(p, 0), 1);
}

// An accumulator's type claims that it holds the sums. A dynamic size counts as 1.
static bool sums_fit(const product *p) {
  int64_t depth = 1;
  for (int64_t i = 0; i < p->rhs.summed.count; ++i) {
    int64_t size = qo_dim(qo_type(p->rhs.stored.value), p->rhs.summed.at[i]);
    if (size != QO_DYNAMIC) depth *= size;
  }
  return is_accumulator(p) || qo_sums_surely_fit(qo_reach_of(p->lhs.stored.type),
                                                 qo_reach_of(p->rhs.stored.type), depth);
}

// op(x, w) -> op(x, dequantize(w)), if only the weights are quantized
static MlirValue multiply_hybrid(qo_builder *b, const qo_quantized_op *q) {
  if (q->operands[0].type.count || q->results[0].type.count) return (MlirValue){0};
  MlirValue weights = qo_math_dequantize_weights(b, qo_stored_operand(q, 1));
  return qo_result(qo_rebuild(b, q->op, QO_NO_TYPES, QO_VALUES(qo_operand(q->op, 0), weights)), 0);
}

static MlirValue centered_in_i64(qo_builder *b, qo_stored x) {
  MlirType wide = qo_int_type(b->context, 64);
  MlirValue steps = qo_emit_convert(b, x.value, wide);
  if (!qo_has_zero_point(x.type)) return steps;
  return qo_emit_chlo(b, "subtract", steps, qo_math_zero_points(b, x.type, wide), x.type.axis);
}

// Factors of 16 bits are summed in 64, where the result is no more than a coarser accumulator.
static MlirValue multiply_otherwise(qo_builder *b, const qo_quantized_op *q, const product *p) {
  qo_quantization lhs = p->lhs.stored.type, rhs = p->rhs.stored.type;
  bool is_wide = lhs.count == 1 && rhs.count && lhs.bits == 16 && rhs.bits == 16 &&
                 p->result.count && qo_math_is_all_i32(p->result) &&
                 !qo_has_zero_point(p->result) &&
                 ((rhs.axis < 0 && p->result.axis < 0) || channels_are_alike(p));
  int shift = 0;
  if (!is_wide || !qo_math_same_scale(frexp(1 / ratio_of(p, 0) * (1 + 0x1p-23), &shift), 0.5) ||
      shift < 1)
    return multiply_hybrid(b, q);
  MlirValue x = centered_in_i64(b, p->lhs.stored), w = centered_in_i64(b, p->rhs.stored);
  MlirType type = qo_with_element_type(qo_result_type(q->op, 0), qo_int_type(b->context, 64));
  MlirValue sums = qo_result(qo_rebuild(b, q->op, QO_TYPES(type), QO_VALUES(x, w)), 0);
  sums = QO_FORMULA(b, "shift_right_arithmetic(sums + half, bits)", {"sums", sums},
                    {"half", .number = floor(ldexp(1, shift - 2))}, {"bits", .number = shift - 1});
  return qo_emit_convert(b, sums, qo_int_type(b->context, 32));
}

//===--- Zero points --------------------------------------------------------------------------===//

static MlirValue build_i32(qo_builder *b, int64_t number) {
  return qo_emit_scalar(b, qo_int_type(b->context, 32), (double)number);
}

// zero_point * sum(x), in the shape of `sums`, which *sizes holds once it is needed. Null if that
// is zero.
static MlirValue build_cross_term(qo_builder *b, const factor *x, int64_t zero_point,
                                  MlirValue sums, MlirValue *sizes) {
  if (zero_point == 0) return (MlirValue){0};
  MlirValue wide = qo_emit_convert(b, x->stored.value, qo_int_type(b->context, 32));
  MlirValue term = qo_emit_reduce(b, "add", wide, x->summed);
  term = qo_emit_chlo(b, "multiply", term, build_i32(b, zero_point), -1);
  if (QO_IS_NULL(*sizes) && !qo_has_static_shape(qo_type(sums)))
    *sizes = qo_emit_shape_i64(b, qo_value_shape(sums), sums, NULL);
  return qo_emit_broadcast(b, term, x->kept, qo_type(sums), *sizes);
}

// n * zero_points, which wraps like the sums that it corrects.
static MlirValue build_constant_term(qo_builder *b, const factor *x, int64_t zero_points) {
  MlirValue one = build_i32(b, 1), dynamic = one;
  uint32_t known = (uint32_t)zero_points;
  for (int64_t i = 0; i < x->summed.count; ++i) {
    int64_t axis = x->summed.at[i], size = qo_dim(qo_type(x->stored.value), axis);
    if (size == QO_DYNAMIC)
      dynamic = qo_emit_binary(b, "multiply", dynamic, qo_emit_size(b, x->stored.value, axis));
    else
      known *= (uint32_t)size;
  }
  MlirValue term = build_i32(b, (int32_t)known);
  return QO_SAME(dynamic, one) ? term : qo_emit_binary(b, "multiply", term, dynamic);
}

// Null if neither factor has a zero point.
static MlirValue build_offset(qo_builder *b, const product *p, MlirValue sums) {
  int64_t zx = p->lhs.stored.type.zero_points[0], zw = p->rhs.stored.type.zero_points[0];
  MlirValue sizes = {0};
  MlirValue left = build_cross_term(b, &p->lhs, zw, sums, &sizes);
  MlirValue right = build_cross_term(b, &p->rhs, zx, sums, &sizes);
  if (QO_IS_NULL(left) || QO_IS_NULL(right)) return QO_IS_NULL(left) ? right : left;
  MlirValue both = qo_emit_binary(b, "add", left, right);
  return qo_emit_chlo(b, "subtract", both, build_constant_term(b, &p->rhs, zx * zw), -1);
}

//===--- From the sums to the result ----------------------------------------------------------===//

static MlirValue scale_truncating(qo_builder *b, MlirValue x, MlirValue ratio) {
  MlirValue real = qo_emit_convert(b, x, qo_type(ratio));
  return qo_emit_convert(b, qo_emit_chlo(b, "multiply", real, ratio, -1), qo_type(x));
}

// sums * ratio + (zero point - offset * ratio)
// For constant weights, the second part is a constant.
static MlirValue finish_in_i32(qo_builder *b, const product *p, MlirValue sums, MlirValue offset) {
  if (!qo_math_same_scale(ratio_of(p, 0), 1)) {
    MlirValue ratio = qo_emit_scalar(b, qo_f32_type(b->context), ratio_of(p, 0));
    sums = scale_truncating(b, sums, ratio);
    if (!QO_IS_NULL(offset)) offset = scale_truncating(b, offset, ratio);
  }
  MlirValue shift = build_i32(b, p->result.zero_points[0]);
  if (!QO_IS_NULL(offset)) shift = qo_emit_chlo(b, "subtract", shift, offset, -1);
  return qo_emit_chlo(b, "add", sums, shift, -1);
}

// round((sums - offset) * ratio + zero point), since each step of a narrow result counts.
static MlirValue finish_narrow(qo_builder *b, const product *p, MlirValue sums, MlirValue offset) {
  if (!QO_IS_NULL(offset)) sums = qo_emit_binary(b, "subtract", sums, offset);
  // The first channel stands for all.
  qo_quantization to = p->result;
  to.axis = -1;
  to.count = 1;
  qo_stored exact = {sums, to, p->lhs.stored.expressed};
  exact.type.scales = &(const double){ratio_of(p, 0) * to.scales[0]};
  exact.type.zero_points = &(const int64_t){0};
  return qo_math_rescale_to_i32(b, exact, to);
}

static MlirValue finish(qo_builder *b, const product *p, MlirValue sums) {
  MlirValue offset = build_offset(b, p, sums);
  MlirValue levels = qo_math_is_all_i32(p->result) ? finish_in_i32(b, p, sums, offset)
                                                   : finish_narrow(b, p, sums, offset);
  return qo_math_store(b, levels, p->result);
}

static MlirType sums_type(qo_builder *b, MlirOperation op) {
  return qo_with_element_type(qo_result_type(op, 0), qo_int_type(b->context, 32));
}

//===--- dot and dot_general ------------------------------------------------------------------===//

// A result has the batching axes first. The other axes of this operand start at `next`.
static factor dot_factor(qo_stored x, qo_dims batching, qo_dims contracting, int64_t next) {
  factor f = {x, contracting, qo_dims_complement(contracting, qo_value_rank(x.value))};
  for (int64_t i = 0; i < f.kept.count; ++i) {
    int64_t batch = qo_dims_find(batching, f.kept.at[i]);
    f.kept.at[i] = batch >= 0 ? batch : next++;
  }
  return f;
}

MlirValue qo_math_dot(qo_builder *b, const qo_quantized_op *q) {
  qo_contraction axes = qo_hlo_contraction_of(q->op);
  product p = {.result = q->results[0].type};
  p.lhs = dot_factor(qo_stored_operand(q, 0), axes.lhs_batching, axes.lhs_contracting,
                     axes.lhs_batching.count);
  p.rhs = dot_factor(qo_stored_operand(q, 1), axes.rhs_batching, axes.rhs_contracting,
                     p.lhs.kept.count);
  if (!works_in_integers(&p) || !sums_fit(&p)) return multiply_otherwise(b, q, &p);

  MlirValue sums = qo_emit(b, "dot_general", sums_type(b, q->op), qo_operands(b->arena, q->op),
                           qo_op_attrs(b->arena, q->op));
  qo_set_attrs(b, qo_def(sums),
               QO_ATTRS({"dot_dimension_numbers", qo_hlo_dot_attr(b->context, &axes)}));
  qo_set_attr(b, qo_def(sums), "algorithm", (MlirAttribute){0}); // It names float types.
  return finish(b, &p, sums);
}

//===--- convolution --------------------------------------------------------------------------===//

// What TensorFlow multiplies in integers, whatever the result's type: NHWC or NDHWC.
static bool is_channels_last(const qo_convolution *c) {
  qo_dims in_order = qo_dims_range(0, c->input_layout.count);
  return (in_order.count == 4 || in_order.count == 5) && qo_dims_equal(c->input_layout, in_order) &&
         qo_dims_equal(c->filter_layout, in_order) && qo_dims_equal(c->output_layout, in_order) &&
         qo_dims_all_equal(c->window.input_dilations, 1);
}

// A convolution fills its edges and holes with 0, but the real number 0 is the zero point.
static MlirValue pad_with_zero_point(qo_builder *b, qo_stored x, const qo_convolution *c) {
  qo_dims low = qo_dims_filled(c->input_layout.count, 0), high = low, holes = low;
  for (int64_t i = 0; i < c->window.low.count; ++i) {
    int64_t axis = c->input_layout.at[i + 1];
    low.at[axis] = c->window.low.at[i];
    high.at[axis] = c->window.high.at[i];
    holes.at[axis] = c->window.input_dilations.at[i] - 1;
  }
  if (qo_dims_all_equal(low, 0) && qo_dims_all_equal(high, 0) && qo_dims_all_equal(holes, 0))
    return x.value;
  MlirValue zero_point = qo_math_zero_points(b, x.type, qo_math_storage(b->context, x.type));
  return qo_emit_dilate(b, x.value, zero_point, low, high, holes);
}

static void remove_padding(qo_builder *b, MlirOperation convolution, int64_t spatial_axes) {
  qo_dims zeros = qo_dims_filled(spatial_axes, 0), ones = qo_dims_filled(spatial_axes, 1);
  if (qo_has_attr(convolution, "padding"))
    qo_set_attr(b, convolution, "padding", qo_hlo_padding_attr(b->context, zeros, zeros));
  if (qo_has_attr(convolution, "lhs_dilation"))
    qo_set_attr(b, convolution, "lhs_dilation", qo_dims_attr(b->context, ones));
}

// Each output channel sums over all of its filter, in a grouped convolution too. The input has no
// such sum, so the filter must have no zero point.
MlirValue qo_math_convolution(qo_builder *b, const qo_quantized_op *q) {
  qo_convolution c = qo_hlo_convolution_of(q->op);
  int64_t rank = c.filter_layout.count;
  qo_hlo_conv_dims axes = qo_hlo_conv_dims_from(&c, rank);
  product p = {.lhs = {.stored = qo_stored_operand(q, 0)},
               .rhs = {.stored = qo_stored_operand(q, 1),
                       .summed = qo_dims_complement(QO_DIMS(axes.kernel_output_feature), rank),
                       .kept = QO_DIMS(axes.output_feature)},
               .result = q->results[0].type};
  if (!works_in_integers(&p) || !sums_fit(&p) || qo_has_zero_point(p.rhs.stored.type) ||
      !(is_channels_last(&c) || is_accumulator(&p)))
    return multiply_otherwise(b, q, &p);

  MlirValue x = pad_with_zero_point(b, p.lhs.stored, &c);
  MlirOperation convolution =
      qo_rebuild(b, q->op, QO_TYPES(sums_type(b, q->op)), QO_VALUES(x, p.rhs.stored.value));
  remove_padding(b, convolution, rank - 2);
  return finish(b, &p, qo_result(convolution, 0));
}
