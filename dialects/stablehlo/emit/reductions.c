// Ops with regions: reductions and sorts.
#include "quant-opt/emit.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"
#include "quant-opt/eval.h"

void qo_emit_return(qo_builder *b, MlirOperation op, qo_values results) {
  qo_create(b, "stablehlo.return", QO_NO_TYPES, results, QO_NO_ATTRS);
  qo_insert_after(b, op);
}

void qo_emit_combiner(qo_builder *b, const char *name, MlirOperation op, int64_t region) {
  MlirType scalar = qo_hlo_scalar_like(qo_result_type(op, 0));
  MlirBlock body = qo_add_block(b, op, region, QO_TYPES(scalar, scalar));
  MlirValue x = qo_argument(body, 0), y = qo_argument(body, 1);
  qo_emit_return(b, op, QO_VALUES(name ? qo_emit_binary(b, name, x, y) : y));
}

MlirValue qo_emit_identity(qo_builder *b, const char *name, MlirValue x) {
  if (qo_str_eq(name, "add")) return qo_emit_scalar(b, qo_type(x), 0);
  if (qo_str_eq(name, "multiply")) return qo_emit_scalar(b, qo_type(x), 1);
  static const qo_binary_op kernels[] = {QO_MAXIMUM, QO_MINIMUM, QO_AND, QO_OR};
  int64_t index = qo_str_index(name, QO_NAMES("maximum", "minimum", "and", "or"));
  qo_dtype dtype = QO_F32;
  qo_dtype_of(qo_type(x), &dtype);
  return qo_emit_tensor(b, qo_identity_of(qo_builder_workspace(b), kernels[index], dtype));
}

MlirValue qo_emit_reduce(qo_builder *b, const char *name, MlirValue x, qo_dims axes) {
  if (axes.count == 0) return x;
  qo_dims kept = qo_dims_complement(axes, qo_value_rank(x));
  MlirValue result =
      qo_emit(b, "reduce", qo_hlo_pick_axes(qo_type(x), kept, qo_element_type(qo_type(x))),
              QO_VALUES(x, qo_emit_identity(b, name, x)),
              QO_ATTRS({"dimensions", qo_dims_attr(b->context, axes)}));
  qo_emit_combiner(b, name, qo_def(result), 0);
  return result;
}

MlirValue qo_emit_reduce_in_place(qo_builder *b, const char *name, MlirValue x, qo_dims axes) {
  return qo_emit_spread(b, qo_emit_reduce(b, name, x, axes),
                        qo_dims_complement(axes, qo_value_rank(x)), x);
}

MlirValue qo_emit_widened(qo_builder *b, MlirValue x) {
  if (qo_is_integer(qo_type(x))) return qo_emit_convert(b, x, qo_int_type(b->context, 64));
  return qo_bit_width(qo_type(x)) < 32 ? qo_emit_convert(b, x, qo_f32_type(b->context)) : x;
}

MlirValue qo_emit_mean(qo_builder *b, MlirValue x, qo_dims axes) {
  MlirValue sum = qo_emit_reduce(b, "add", qo_emit_widened(b, x), axes);
  int64_t known = qo_dims_product(qo_dims_pick(qo_value_shape(x), axes));
  MlirValue count = known != QO_DYNAMIC ? qo_emit_filled(b, sum, (double)known)
                                        : qo_emit_count(b, x, axes, qo_type(sum));
  return qo_emit_convert(b, qo_emit_binary(b, "divide", sum, count), qo_type(x));
}

MlirValue qo_emit_reduce_window(qo_builder *b, const char *name, MlirValue x,
                                const qo_window *window) {
  qo_dims shape = qo_value_shape(x);
  for (int64_t i = 0; i < shape.count; ++i) {
    if (shape.at[i] == QO_DYNAMIC) continue;
    int64_t room = shape.at[i] + window->low.at[i] + window->high.at[i] - window->sizes.at[i];
    shape.at[i] = room < 0 ? 0 : room / window->strides.at[i] + 1;
  }
  MlirValue result =
      qo_emit(b, "reduce_window", qo_with_shape(qo_type(x), shape),
              QO_VALUES(x, qo_emit_identity(b, name, x)),
              QO_ATTRS({"window_dimensions", qo_dims_attr(b->context, window->sizes)},
                       {"window_strides", qo_dims_attr(b->context, window->strides)},
                       {"padding", qo_hlo_padding_attr(b->context, window->low, window->high)}));
  qo_emit_combiner(b, name, qo_def(result), 0);
  return result;
}

MlirOperation qo_emit_ranking(qo_builder *b, MlirValue x) {
  int64_t axis = qo_value_rank(x) - 1;
  MlirValue positions = qo_emit_positions(b, x, axis);
  MlirOperation sort = qo_create(b, "stablehlo.sort", QO_TYPES(qo_type(x), qo_type(positions)),
                                 QO_VALUES(x, positions),
                                 QO_ATTRS({"dimension", qo_i64_attr(b->context, axis)},
                                          {"is_stable", qo_bool_attr(b->context, true)}));
  MlirType value = qo_hlo_scalar_like(qo_type(x)), index = qo_hlo_scalar_like(qo_type(positions));
  MlirBlock body = qo_add_block(b, sort, 0, QO_TYPES(value, value, index, index));
  MlirValue is_before = qo_emit_compare(b, "GT", qo_argument(body, 0), qo_argument(body, 1));
  if (qo_is_float(value))
    qo_set_attr(b, qo_def(is_before), "compare_type",
                qo_hlo_enum_attr(b->context, QO_HLO_COMPARISON_TYPE, "TOTALORDER"));
  qo_emit_return(b, sort, QO_VALUES(is_before));
  return sort;
}
