#include "passes/stablehlo_transforms/static_forms.h"

#include "dialects/stablehlo/attrs.h"
#include "lib/tensor/shapes.h"
#include "passes/stablehlo_transforms/replace.h"
#include "quant-opt/emit.h"

bool qo_known_dims(MlirValue value, qo_dims *out_dims) {
  MlirOperation shape = qo_match(value, "shape.const_shape");
  if (QO_IS_NULL(shape)) return qo_const_dims(value, out_dims);
  *out_dims = qo_attr_dims(shape, "shape");
  return true;
}

bool qo_known_slice_sizes(MlirOperation op, qo_dims *out_sizes) {
  MlirValue starts = qo_operand(op, 1);
  MlirOperation sum = qo_match(qo_operand(op, 2), "stablehlo.add");
  if (QO_IS_NULL(sum) || !qo_const_equals(qo_operand(op, 3), 1)) return false;
  return (QO_SAME(qo_operand(sum, 0), starts) && qo_const_dims(qo_operand(sum, 1), out_sizes)) ||
         (QO_SAME(qo_operand(sum, 1), starts) && qo_const_dims(qo_operand(sum, 0), out_sizes));
}

// By stablehlo.NAME on the first `count` operands, with the op's attributes and `added`.
static bool become_static(qo_builder *b, MlirOperation op, const char *name, int64_t count,
                          qo_attrs added) {
  MlirValue value = qo_emit(b, name, qo_result_type(op, 0),
                            qo_values_slice(qo_operands(b->arena, op), 0, count), added);
  for (const qo_inherent_def *attr = qo_row(qo_def(value))->attrs; attr && attr->name; ++attr)
    if (qo_has_attr(op, attr->name))
      qo_set_attr(b, qo_def(value), attr->name, qo_attr(op, attr->name));
  return qo_keep_if_valid(b, qo_def(value)) && qo_forward(b, op, value);
}

bool qo_drop_shape_operand(qo_builder *b, MlirOperation op) {
  if (!qo_has_static_shape(qo_result_type(op, 0))) return qo_decline(b, "its result is dynamic");
  if (qo_is(op, "stablehlo.dynamic_iota")) return become_static(b, op, "iota", 0, QO_NO_ATTRS);
  if (qo_is(op, "stablehlo.dynamic_reshape"))
    return become_static(b, op, "reshape", 1, QO_NO_ATTRS);
  if (!qo_has_static_shape(qo_operand_type(op, 0))) return qo_decline(b, "its operand is dynamic");
  return become_static(b, op, "broadcast_in_dim", 1, QO_NO_ATTRS);
}

// dynamic_conv(x, w, constant) -> convolution(x, w)
static bool dynamic_conv_to_convolution(qo_builder *b, MlirOperation op) {
  qo_dims pairs;
  if (!qo_known_dims(qo_operand(op, 2), &pairs)) return qo_decline(b, "its padding is not known");
  qo_window window = {0};
  qo_window_set_padding(&window, pairs);
  return become_static(
      b, op, "convolution", 2,
      QO_ATTRS({"padding", qo_hlo_padding_attr(b->context, window.low, window.high)}));
}

// dynamic_gather(x, indices, constant) -> gather(x, indices)
static bool dynamic_gather_to_gather(qo_builder *b, MlirOperation op) {
  qo_dims sizes;
  if (!qo_known_dims(qo_operand(op, 2), &sizes)) return qo_decline(b, "its sizes are not known");
  return become_static(b, op, "gather", 2,
                       QO_ATTRS({"slice_sizes", qo_dims_attr(b->context, sizes)}));
}

// The last operands, one for each of the three `names`, become attributes.
static bool lists_to_attrs(qo_builder *b, MlirOperation op, const char *name,
                           const char *const *names) {
  qo_named_attr attrs[3];
  int64_t first = qo_operand_count(op) - QO_COUNT(attrs);
  for (int64_t i = 0; i < QO_COUNT(attrs); ++i) {
    qo_dims list;
    if (!qo_known_dims(qo_operand(op, first + i), &list))
      return qo_decline(b, "its %s are not known", names[i]);
    attrs[i] = (qo_named_attr){names[i], qo_dims_attr(b->context, list)};
  }
  return become_static(b, op, name, first, (qo_attrs){attrs, QO_COUNT(attrs)});
}

// dynamic_pad(x, value, constants...) -> pad(x, value)
static bool dynamic_pad_to_pad(qo_builder *b, MlirOperation op) {
  return lists_to_attrs(b, op, "pad",
                        QO_NAMES("edge_padding_low", "edge_padding_high", "interior_padding"));
}

// real_dynamic_slice(x, constants...) -> slice(x)
static bool real_dynamic_slice_to_slice(qo_builder *b, MlirOperation op) {
  return lists_to_attrs(b, op, "slice", QO_NAMES("start_indices", "limit_indices", "strides"));
}

// real_dynamic_slice(x, starts, starts + sizes, 1) -> dynamic_slice(x, starts[0], starts[1], ...)
static bool real_dynamic_slice_to_dynamic_slice(qo_builder *b, MlirOperation op) {
  qo_dims sizes;
  if (!qo_known_slice_sizes(op, &sizes)) return false;
  MlirValue starts = qo_operand(op, 1), operands[1 + QO_COUNT(sizes.at)] = {qo_operand(op, 0)};
  for (int64_t axis = 0; axis < sizes.count; ++axis) {
    MlirValue start =
        qo_emit(b, "slice", qo_with_shape(qo_type(starts), QO_DIMS(1)), QO_VALUES(starts),
                QO_ATTRS({"start_indices", qo_dims_attr(b->context, QO_DIMS(axis))},
                         {"limit_indices", qo_dims_attr(b->context, QO_DIMS(axis + 1))},
                         {"strides", qo_dims_attr(b->context, QO_DIMS(1))}));
    operands[1 + axis] = qo_emit_reshape(b, start, QO_NO_DIMS);
  }
  return qo_become(b, op, "dynamic_slice", (qo_values){operands, 1 + sizes.count},
                   QO_ATTRS({"slice_sizes", qo_dims_attr(b->context, sizes)}));
}

const qo_pattern *const qo_static_form_patterns[] = {
    QO_PATTERN(dynamic_conv_to_convolution, "stablehlo.dynamic_conv"),
    QO_PATTERN(dynamic_gather_to_gather, "stablehlo.dynamic_gather"),
    QO_PATTERN(dynamic_pad_to_pad, "stablehlo.dynamic_pad"),
    QO_PATTERN(real_dynamic_slice_to_slice, "stablehlo.real_dynamic_slice"),
    QO_PATTERN(real_dynamic_slice_to_dynamic_slice, "stablehlo.real_dynamic_slice"),
    NULL,
};
