// Turns convolutions with their channels first, and transposed ones, into those that are lifted.

#include "dialects/tf/attributes.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/layout.h"
#include "passes/tf/prepare_lifting.h"
#include "quant-opt/description.h"
#include "quant-opt/eval.h"
#include "quant-opt/func.h"

static bool is_transposed(MlirOperation conv) {
  return QO_IS_ANY(conv, "tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2");
}

static MlirValue ints(qo_builder *b, qo_dims values) { return qo_tf_const_vector(b, 32, values); }

//===--- Channels first -----------------------------------------------------------------------===//

// For an attribute that has `each` entries for each axis.
static void reorder_attr(qo_builder *b, MlirOperation op, const char *name, qo_dims order,
                         int64_t each) {
  qo_dims old = qo_as_dims(qo_attr(op, name)), reordered = QO_NO_DIMS;
  if (old.count != order.count * each) return;
  for (int64_t i = 0; i < old.count; ++i)
    qo_dims_push(&reordered, old.at[order.at[i / each] * each + i % each]);
  qo_set_attr(b, op, name, qo_int_list_attr(b->context, reordered));
}

// conv(x, w) in NCHW -> Transpose(conv(Transpose(x), w) in NHWC)
static bool move_channels_last(qo_builder *b, MlirOperation conv) {
  if (!qo_tf_is_channels_first(conv)) return false;
  int64_t input = is_transposed(conv) ? 2 : 0;
  int64_t rank = qo_attr_is(conv, "data_format", "NCHW") ? 4 : 5;
  MlirType type = qo_result_type(conv, 0);
  if (qo_rank(qo_operand_type(conv, input)) != rank || qo_rank(type) != rank)
    return qo_decline(b, "its input or its result has no rank");
  qo_dims order = qo_dims_concat(qo_dims_insert(qo_dims_range(2, rank), 0, 0), QO_DIMS(1));

  MlirValue operands[] = {qo_operand(conv, 0), qo_operand(conv, 1), qo_operand(conv, 2)};
  operands[input] = qo_tf_transpose(b, operands[input], order);
  if (is_transposed(conv) && qo_element_count(qo_type(operands[0])) != 2)
    operands[0] = qo_build(b, "tf.Gather", qo_with_shape(qo_type(operands[0]), QO_DIMS(rank)),
                           QO_VALUES(operands[0], ints(b, order)), QO_NO_ATTRS);
  MlirOperation last =
      qo_rebuild(b, conv, QO_TYPES(qo_with_shape(type, qo_dims_pick(qo_shape(type), order))),
                 (qo_values){operands, qo_operand_count(conv)});
  qo_set_attr(b, last, "data_format", qo_string_attr(b->context, rank == 4 ? "NHWC" : "NDHWC"));
  reorder_attr(b, last, "strides", order, 1);
  reorder_attr(b, last, "dilations", order, 1);
  reorder_attr(b, last, "explicit_paddings", order, 2);
  return qo_replace(b, conv,
                    qo_tf_transpose(b, qo_result(last, 0), qo_dims_invert_permutation(order)));
}

//===--- Transposed convolutions --------------------------------------------------------------===//

// With a stride of s, each of s neighbouring results takes every s-th tap of the filter: a phase.
// A plain convolution computes all phases as channels, which are then interleaved and cropped.
// Each list has an entry for each axis of the image, the batch and the channels included.
typedef struct {
  qo_dims strides, dilations;
  qo_dims spans;     // Of the dilated filter.
  qo_dims taps;      // Of one phase.
  qo_dims low, high; // The padding of the plain convolution.
  qo_dims growth;    // How much larger than its input its result is.
  qo_dims starts;    // Of the crop. QO_DYNAMIC where SAME padding depends on dynamic sizes.
} phases;

static bool plan_phases(MlirOperation op, qo_dims input, qo_dims filter, qo_dims result,
                        phases *out) {
  int64_t rank = input.count;
  qo_dims zeros = qo_dims_filled(rank, 0), edges = qo_as_dims(qo_attr(op, "explicit_paddings"));
  *out =
      (phases){.strides = qo_attr_dims(op, "strides"), .dilations = qo_attr_dims(op, "dilations")};
  out->spans = out->taps = out->low = out->high = out->growth = out->starts = zeros;
  bool is_explicit = qo_attr_is(op, "padding", "EXPLICIT");
  qo_tf_geometry forward;
  qo_error error;
  if (!qo_tf_conv_geometry(op, result, filter, &forward, &error) ||
      !qo_dims_compatible(forward.result_shape, input))
    return false;
  for (int64_t axis = 1; axis < rank - 1; ++axis) {
    int64_t stride = out->strides.at[axis], dilation = out->dilations.at[axis];
    int64_t size = filter.at[axis - 1], start = forward.window.low.at[axis - 1];
    // Gaps between the taps would be stored as zeros.
    if (stride > 1 && dilation > 1) return false;
    out->spans.at[axis] = (size - 1) * dilation + 1;
    out->taps.at[axis] = (size + stride - 1) / stride;
    int64_t reach = (out->taps.at[axis] - 1) * dilation;
    if (is_explicit) start = edges.at[2 * axis];
    int64_t skipped = start == QO_DYNAMIC ? 0 : QO_MIN(start / stride, reach);
    out->low.at[axis] = reach - skipped;
    out->starts.at[axis] = start == QO_DYNAMIC ? QO_DYNAMIC : start - skipped * stride;
    bool is_static = input.at[axis] != QO_DYNAMIC && result.at[axis] != QO_DYNAMIC;
    out->high.at[axis] =
        is_static ? QO_MAX((start + result.at[axis] - 1) / stride - (input.at[axis] - 1), 0)
                  : reach + 1;
    out->growth.at[axis] = out->high.at[axis] - skipped;
  }
  return true;
}

static qo_dims spatial(qo_dims dims) { return qo_dims_slice(dims, 1, dims.count - 1); }

// [size..., outputs, inputs] -> [taps..., inputs, phases * outputs]
static qo_tensor *filter_of_phases(qo_workspace *ws, qo_tensor *filter, const phases *plan) {
  int64_t count = filter->shape.count - 2;
  int64_t outputs = filter->shape.at[count], inputs = filter->shape.at[count + 1];
  qo_dims taps = spatial(plan->taps), strides = spatial(plan->strides);
  qo_dims zeros = qo_dims_filled(count + 2, 0), missing = zeros;
  qo_dims split = QO_NO_DIMS, tap_axes = QO_NO_DIMS, phase_axes = QO_NO_DIMS;
  for (int64_t i = 0; i < count; ++i) {
    missing.at[i] = taps.at[i] * strides.at[i] - filter->shape.at[i];
    split = qo_dims_concat(split, QO_DIMS(taps.at[i], strides.at[i]));
    qo_dims_push(&tap_axes, 2 * i);
    qo_dims_push(&phase_axes, 2 * i + 1);
  }
  filter = qo_pad(ws, filter, qo_scalar_like(ws, filter, 0), zeros, missing, QO_NO_DIMS);
  filter = qo_reshape(ws, filter, qo_dims_concat(split, QO_DIMS(outputs, inputs)));
  qo_dims order = qo_dims_concat(qo_dims_insert(tap_axes, count, 2 * count + 1),
                                 qo_dims_insert(phase_axes, count, 2 * count));
  filter = qo_transpose(ws, qo_reverse(ws, filter, tap_axes), order);
  return qo_compute(ws, qo_reshape(ws, filter, qo_dims_concat(taps, QO_DIMS(inputs, QO_DYNAMIC))));
}

static int64_t grown(int64_t size, int64_t growth) {
  return size == QO_DYNAMIC ? QO_DYNAMIC : size + growth;
}

static MlirValue convolve_phases(qo_builder *b, MlirValue x, qo_tensor *filter,
                                 const phases *plan) {
  qo_dims shape = qo_value_shape(x), padded = shape, edges = QO_NO_DIMS;
  int64_t rank = shape.count;
  for (int64_t axis = 0; axis < rank; ++axis) {
    edges = qo_dims_concat(edges, QO_DIMS(plan->low.at[axis], plan->high.at[axis]));
    padded.at[axis] = grown(shape.at[axis], plan->low.at[axis] + plan->high.at[axis]);
    shape.at[axis] = grown(shape.at[axis], plan->growth.at[axis]);
  }
  if (rank > 0) shape.at[rank - 1] = filter->shape.at[rank - 1];
  bool is_padded = !qo_dims_all_equal(edges, 0), is_explicit = is_padded && rank == 4;
  if (is_padded && !is_explicit)
    x = qo_build(b, "tf.Pad", qo_with_shape(qo_type(x), padded),
                 QO_VALUES(x, qo_tf_const_pairs(b, edges)), QO_NO_ATTRS);
  MlirAttribute list = is_explicit ? qo_int_list_attr(b->context, edges) : (MlirAttribute){0};
  MlirValue y =
      qo_build(b, rank == 4 ? "tf.Conv2D" : "tf.Conv3D", qo_with_shape(qo_type(x), shape),
               QO_VALUES(x, qo_tf_const_tensor(b, filter)),
               QO_ATTRS({"strides", qo_int_list_attr(b->context, qo_dims_filled(rank, 1))},
                        {"dilations", qo_int_list_attr(b->context, plan->dilations)},
                        {"padding", qo_string_attr(b->context, is_explicit ? "EXPLICIT" : "VALID")},
                        {"explicit_paddings", list}));
  qo_write_defaults(b, qo_def(y));
  return y;
}

// Where several sizes of `shape` are dynamic, those are sizes[picks] * factors.
static MlirValue reshape(qo_builder *b, MlirValue x, qo_dims shape, MlirValue sizes, qo_dims picks,
                         qo_dims factors) {
  qo_dims terms = shape, stated = shape;
  int64_t unknown = 0;
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    if (shape.at[axis] != QO_DYNAMIC) {
      factors.at[axis] = 0;
      continue;
    }
    terms.at[axis] = 0;
    stated.at[axis] = -1;
    ++unknown;
  }
  MlirValue operand = ints(b, unknown <= 1 ? stated : terms);
  if (unknown > 1) {
    sizes =
        qo_build(b, "tf.Gather", qo_type(operand), QO_VALUES(sizes, ints(b, picks)), QO_NO_ATTRS);
    sizes = qo_build_binary(b, "tf.Mul", sizes, ints(b, factors));
    operand = qo_build_binary(b, "tf.AddV2", sizes, operand);
  }
  return qo_build(b, "tf.Reshape", qo_with_shape(qo_type(x), shape), QO_VALUES(x, operand),
                  QO_NO_ATTRS);
}

// [N, H, W, phases * C] -> [N, H * stride, W * stride, C], where `sizes` holds N, H and W
static MlirValue interleave(qo_builder *b, MlirValue y, MlirValue sizes, qo_dims strides) {
  qo_dims shape = qo_value_shape(y), order = QO_DIMS(0);
  int64_t rank = shape.count, count = qo_dims_product(strides);
  if (count == 1) return y;
  shape.at[rank - 1] /= count;
  qo_dims split = qo_dims_concat(qo_dims_slice(shape, 0, rank - 1), spatial(strides));
  qo_dims_push(&split, shape.at[rank - 1]);
  for (int64_t axis = 1; axis < rank - 1; ++axis) {
    order = qo_dims_concat(order, QO_DIMS(axis, rank - 2 + axis));
    shape.at[axis] = qo_dims_product(QO_DIMS(shape.at[axis], strides.at[axis]));
  }
  qo_dims_push(&order, split.count - 1);
  qo_dims axes = qo_dims_range(0, rank);
  y = reshape(b, y, split, sizes, qo_dims_concat(axes, qo_dims_filled(rank - 2, 0)),
              qo_dims_filled(split.count, 1));
  return reshape(b, qo_tf_transpose(b, y, order), shape, sizes, axes, strides);
}

// What SAME pads before each spatial axis, in place of the starts that are dynamic:
// max((input - 1) * stride + span - result, 0) / 2
static MlirValue starts_at_run_time(qo_builder *b, MlirValue input, MlirValue result,
                                    const phases *plan) {
  qo_dims known = plan->starts, is_dynamic = known, terms = known;
  if (qo_dims_are_static(known)) return ints(b, known);
  for (int64_t axis = 0; axis < known.count; ++axis) {
    is_dynamic.at[axis] = known.at[axis] == QO_DYNAMIC ? 1 : 0;
    known.at[axis] = QO_MAX(known.at[axis], 0);
    terms.at[axis] = plan->spans.at[axis] - plan->strides.at[axis];
  }
  MlirValue total = qo_build_binary(b, "tf.Mul", input, ints(b, plan->strides));
  total = qo_build_binary(b, "tf.AddV2", total, ints(b, terms));
  total = qo_build_binary(b, "tf.Sub", total, result);
  total = qo_build_binary(b, "tf.Maximum", total, ints(b, QO_DIMS(0)));
  MlirValue starts = qo_build_binary(b, "tf.FloorDiv", total, ints(b, QO_DIMS(2)));
  starts = qo_build_binary(b, "tf.Mul", starts, ints(b, is_dynamic));
  return qo_build_binary(b, "tf.AddV2", starts, ints(b, known));
}

// Conv2DBackpropInput(sizes, w, x) -> Slice(interleave(Conv2D(x, phases of w)))
static bool transposed_to_plain_convolution(qo_builder *b, MlirOperation op) {
  int64_t rank = qo_is(op, "tf.Conv2DBackpropInput") ? 4 : 5;
  MlirValue sizes = qo_operand(op, 0), x = qo_operand(op, 2);
  MlirType type = qo_result_type(op, 0);
  if (qo_tf_is_channels_first(op) || !qo_is_float(type)) return false;
  qo_error error;
  if (!qo_tf_check_attributes(op, &error)) return qo_decline(b, "%s", error.message);
  qo_tensor *filter = qo_const_tensor(b, qo_operand(op, 1));
  if (!filter || filter->count == 0) return qo_decline(b, "its filter is no readable constant");
  if (filter->shape.count != rank || qo_value_rank(x) != rank)
    return qo_decline(b, "its input has no rank");
  qo_dims input = qo_value_shape(x);
  qo_dims result = qo_rank(type) == rank ? qo_shape(type) : qo_dims_filled(rank, QO_DYNAMIC);
  if (!qo_sizes_compatible(result.at[rank - 1], filter->shape.at[rank - 2]))
    return qo_decline(b, "it has groups");
  result.at[rank - 1] = filter->shape.at[rank - 2];
  bool is_static = qo_dims_are_static(spatial(result));
  if (!is_static && qo_element_count(qo_type(sizes)) != rank)
    return qo_decline(b, "the shape of its result is not known");
  phases plan;
  filter = plan_phases(op, input, filter->shape, result, &plan)
               ? filter_of_phases(qo_builder_workspace(b), filter, &plan)
               : NULL;
  if (!filter) return qo_decline(b, "it is both strided and dilated, or its sizes do not fit");

  MlirValue input_sizes = qo_tf_shape_of(b, x, 32);
  MlirValue y = convolve_phases(b, x, filter, &plan);
  y = interleave(b, y, qo_build_binary(b, "tf.AddV2", input_sizes, ints(b, plan.growth)),
                 plan.strides);
  if (!is_static || !qo_dims_equal(spatial(qo_value_shape(y)), spatial(result))) {
    sizes = is_static ? ints(b, qo_dims_insert(qo_dims_slice(result, 1, rank), 0, -1))
                      : qo_tf_cast_if_needed(b, sizes, qo_type(input_sizes));
    MlirValue starts = starts_at_run_time(b, input_sizes, sizes, &plan);
    y = qo_build(b, "tf.Slice", qo_with_shape(type, result), QO_VALUES(y, starts, sizes),
                 QO_NO_ATTRS);
  }
  return qo_replace(b, op, qo_tf_cast_if_needed(b, y, type));
}

const qo_pattern *const qo_tf_usual_convolution_patterns[] = {
    QO_PATTERN(move_channels_last, "tf.Conv2D", "tf.Conv3D", "tf.DepthwiseConv2dNative",
               "tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2"),
    QO_PATTERN(transposed_to_plain_convolution, "tf.Conv2DBackpropInput",
               "tf.Conv3DBackpropInputV2"),
    NULL,
};
