// XNNPACK has no integer hard-swish or PReLU, and LiteRT's own take longer than the layers around
// them. These write them in ops that it has. Each clips by the range of a result.
#include "passes/tfl/quantizer.h"

static bool has_8_bits(MlirType type) {
  return qo_is_per_tensor(type) && qo_tfl_dtype(type) == QO_I8;
}

static MlirType with_levels(MlirType like, double scale, int64_t zero_point) {
  qo_quantization q = qo_signed_storage(8, false);
  q.scales = &scale;
  q.zero_points = &zero_point;
  return qo_with_element_type(like, qo_quantized_type(like, q));
}

static MlirValue exact_constant(qo_builder *b, MlirType like, double number) {
  MlirType type = with_levels(qo_with_shape(like, QO_NO_DIMS), number / INT8_MAX, 0);
  MlirType stored = qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 8));
  return qo_tfl_build_constant(b, type, qo_splat_attr(stored, INT8_MAX));
}

static MlirValue binary(qo_builder *b, const char *name, MlirType type, MlirValue x, MlirValue y) {
  return qo_build(b, name, type, QO_VALUES(x, y), QO_NO_ATTRS);
}

// Only the last op has the name of `op`.
static bool end_with(qo_builder *b, MlirOperation op, const char *name, MlirValue x, MlirValue y) {
  b->loc = qo_loc(op);
  return qo_replace(b, op, binary(b, name, qo_result_type(op, 0), x, y));
}

// hard_swish(x) -> x * clip(x + 3, 0, 6) * (1 / 6), where the last product keeps the integers
static bool expand_integer_hard_swish(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirType type = qo_result_type(op, 0);
  if (!has_8_bits(qo_type(x)) || !has_8_bits(type)) return false;
  qo_quantization y = qo_quantization_of(b->arena, type);
  b->loc = mlirLocationUnknownGet(b->context);
  MlirValue gate = binary(b, "tfl.add", with_levels(type, 6.0 / UINT8_MAX, INT8_MIN), x,
                          exact_constant(b, type, 3));
  MlirValue sixfold =
      binary(b, "tfl.mul", with_levels(type, 6 * y.scales[0], y.zero_points[0]), x, gate);
  return end_with(b, op, "tfl.mul", sixfold, exact_constant(b, type, 1.0 / 6));
}

static MlirValue half_of(qo_builder *b, MlirValue x, int64_t zero_point) {
  MlirType type =
      with_levels(qo_type(x), qo_quantization_of(b->arena, qo_type(x)).scales[0], zero_point);
  return qo_build(b, "tfl.quantize", type, QO_VALUES(x),
                  QO_ATTRS({"qtype", mlirTypeAttrGet(type)}));
}

// prelu(x, alpha) -> max(x, 0) + min(x, 0) * alpha, of which one term is zero
static bool expand_integer_prelu(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), alpha = qo_operand(op, 1);
  MlirType type = qo_result_type(op, 0);
  if (!has_8_bits(qo_type(x)) || !has_8_bits(qo_type(alpha)) || !has_8_bits(type)) return false;
  b->loc = mlirLocationUnknownGet(b->context);
  MlirValue below = binary(b, "tfl.mul", type, half_of(b, x, INT8_MAX), alpha);
  return end_with(b, op, "tfl.add", half_of(b, x, INT8_MIN), below);
}

const qo_pattern *const qo_tfl_expanding_patterns[] = {
    QO_PATTERN(expand_integer_hard_swish, "tfl.hard_swish"),
    QO_PATTERN(expand_integer_prelu, "tfl.prelu"), NULL};
