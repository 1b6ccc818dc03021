// Dots and convolutions.
#include "quant-opt/emit.h"

#include "dialects/stablehlo/attrs.h"

// StableHLO wants both factors, unless they are quantized, with one element type, which may be
// narrower than the result's.
static qo_values alike_factors(qo_builder *b, MlirValue x, MlirValue y, MlirType result) {
  bool differ = !QO_SAME(qo_element_type(qo_type(x)), qo_element_type(qo_type(y))) &&
                !qo_is_quantized(qo_type(y));
  MlirValue *factors = QO_NEW(b->arena, MlirValue, 2);
  factors[0] = differ ? qo_emit_convert(b, x, result) : x;
  factors[1] = differ ? qo_emit_convert(b, y, result) : y;
  return (qo_values){factors, 2};
}

MlirValue qo_emit_dot(qo_builder *b, MlirValue x, MlirValue y, const qo_contraction *pairs,
                      MlirType type) {
  return qo_emit(b, "dot_general", type, alike_factors(b, x, y, type),
                 QO_ATTRS({"dot_dimension_numbers", qo_hlo_dot_attr(b->context, pairs)}));
}

static MlirAttribute unless_empty(qo_builder *b, qo_dims values) {
  return values.count ? qo_dims_attr(b->context, values) : (MlirAttribute){0};
}

MlirValue qo_emit_convolution(qo_builder *b, MlirValue x, MlirValue filter,
                              const qo_convolution *plan, MlirType type) {
  qo_hlo_conv_dims numbers = qo_hlo_conv_dims_from(plan, qo_value_rank(x));
  // XLA's back ends know a reversed filter better than a reversed window.
  qo_dims reversed = QO_NO_DIMS;
  for (int64_t i = 0; i < plan->reversal.count; ++i)
    if (plan->reversal.at[i]) qo_dims_push(&reversed, numbers.kernel_spatial.at[i]);
  filter = qo_emit_reverse(b, filter, reversed);
  const qo_window *window = &plan->window;
  return qo_emit(
      b, "convolution", type, alike_factors(b, x, filter, type),
      QO_ATTRS({"dimension_numbers", qo_hlo_conv_attr(b->context, &numbers)},
               {"window_strides", unless_empty(b, window->strides)},
               {"padding", qo_hlo_padding_attr(b->context, window->low, window->high)},
               {"lhs_dilation", unless_empty(b, window->input_dilations)},
               {"rhs_dilation", unless_empty(b, window->window_dilations)},
               {"feature_group_count", qo_i64_attr(b->context, QO_MAX(plan->feature_groups, 1))},
               {"batch_group_count", qo_i64_attr(b->context, QO_MAX(plan->batch_groups, 1))}));
}
