// The gradients of ops that move elements.
#include "passes/gradient/rules.h"

static MlirValue reshape_like(qo_builder *b, MlirValue gradient, MlirValue x) {
  MlirType type = qo_with_shape(qo_type(gradient), qo_value_shape(x));
  if (qo_has_static_shape(type)) return qo_emit_reshape(b, gradient, qo_value_shape(x));
  return qo_emit(b, "dynamic_reshape", type, QO_VALUES(gradient, qo_emit_shape(b, x)), QO_NO_ATTRS);
}

// As many elements as `x` has, from `starts` on and `strides` apart. Both are vectors.
static MlirValue slice_like(qo_builder *b, MlirValue gradient, MlirValue starts, MlirValue strides,
                            MlirValue x) {
  MlirValue limits =
      QO_FORMULA(b, "n = convert(sizes, starts); starts + (n == 0 ? 0 : (n - 1) * strides + 1)",
                 {"starts", starts}, {"strides", strides}, {"sizes", qo_emit_shape(b, x)});
  return qo_emit_dynamic_slice(b, gradient, starts, limits, strides, qo_value_shape(x));
}

//===--- Broadcasts ---------------------------------------------------------------------------===//

// A dynamic size may be a 1 that was repeated.
static MlirValue sum_if_stretched(qo_builder *b, MlirValue gradient, int64_t axis, MlirValue x) {
  MlirValue sums = qo_emit_reduce_in_place(b, "add", gradient, QO_DIMS(axis));
  return QO_FORMULA(b, "size == 1 ? sums : g", {"g", gradient}, {"sums", sums},
                    {"size", qo_emit_size(b, x, axis)});
}

MlirValue qo_emit_unbroadcast(qo_builder *b, MlirValue gradient, qo_dims axes, MlirValue x) {
  qo_dims shape = qo_value_shape(x), kept = QO_NO_DIMS, order = QO_NO_DIMS;
  for (int64_t i = 0; i < axes.count; ++i)
    if (shape.at[i] != 1) qo_dims_push(&kept, axes.at[i]);
  int64_t rank = qo_value_rank(gradient);
  qo_dims summed = qo_dims_complement(kept, rank), left = qo_dims_complement(summed, rank);
  for (int64_t i = 0; i < kept.count; ++i) qo_dims_push(&order, qo_dims_find(left, kept.at[i]));
  if (qo_dims_all_equal(qo_dims_pick(qo_value_shape(gradient), summed), 1))
    gradient = qo_emit_reshape(b, gradient, qo_dims_pick(qo_value_shape(gradient), left));
  else
    gradient = qo_emit_reduce(b, "add", qo_emit_widened(b, gradient), summed);
  gradient = qo_emit_transpose(b, gradient, order);

  qo_dims sizes = qo_value_shape(gradient);
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] == 1) sizes = qo_dims_insert(sizes, i, 1);
  gradient = qo_emit_reshape(b, gradient, sizes);
  if (qo_dims_are_static(shape)) return gradient;
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] == QO_DYNAMIC) gradient = sum_if_stretched(b, gradient, i, x);
  MlirValue starts = qo_emit_ints(b, qo_dims_filled(shape.count, 0));
  return slice_like(b, gradient, starts, qo_emit_filled(b, starts, 1), x);
}

static bool differentiate_broadcast(qo_backward *g, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  int64_t rank = qo_value_rank(qo_result(op, 0));
  qo_dims axes = qo_is(op, "stablehlo.broadcast") ? qo_dims_range(rank - qo_value_rank(x), rank)
                                                  : qo_attr_dims(op, "broadcast_dimensions");
  return qo_add_gradient(g, 0, qo_emit_unbroadcast(g->b, qo_result_gradient(g, 0), axes, x));
}

//===--- Padding ------------------------------------------------------------------------------===//

static MlirValue unpad_dynamically(qo_builder *b, MlirValue gradient, MlirValue low,
                                   MlirValue interior, MlirValue x) {
  MlirValue strides = QO_FORMULA(b, "interior + 1", {"interior", interior});
  MlirValue own = qo_emit_shape(b, x), given = qo_emit_shape(b, gradient);
  MlirValue missing =
      QO_FORMULA(b, "maximum(convert(own, low) * strides + low - convert(given, low), 0)",
                 {"low", low}, {"strides", strides}, {"own", own}, {"given", given});
  MlirValue cut = QO_FORMULA(b, "maximum(-low, 0)", {"low", low});
  gradient = qo_emit_dynamic_pad(
      b, gradient, (MlirValue){0}, cut, missing,
      qo_with_shape(qo_type(gradient), qo_dims_filled(qo_value_rank(x), QO_DYNAMIC)));
  return slice_like(b, gradient, QO_FORMULA(b, "low + cut", {"low", low}, {"cut", cut}), strides,
                    x);
}

MlirValue qo_emit_unpad(qo_builder *b, MlirValue gradient, qo_dims low, qo_dims interior,
                        MlirValue x) {
  qo_dims shape = qo_value_shape(x), given = qo_value_shape(gradient);
  if (!qo_dims_are_static(shape) || !qo_dims_are_static(given)) {
    MlirValue lows = qo_emit_ints(b, low);
    return unpad_dynamically(b, gradient, lows, qo_emit_ints(b, interior), x);
  }
  qo_dims cut = low, missing = low, starts = low, strides = interior;
  for (int64_t i = 0; i < shape.count; ++i) {
    strides.at[i] += 1;
    cut.at[i] = QO_MAX(-low.at[i], 0);
    starts.at[i] += cut.at[i];
    missing.at[i] = QO_MAX(low.at[i] + (shape.at[i] - 1) * strides.at[i] + 1 - given.at[i], 0);
  }
  return qo_emit_slice(b, qo_emit_pad(b, gradient, (MlirValue){0}, cut, missing), starts, shape,
                       strides);
}

static bool differentiate_pad(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  MlirValue dy = qo_result_gradient(g, 0), x = qo_operand(op, 0);
  MlirValue dx = qo_is(op, "stablehlo.pad")
                     ? qo_emit_unpad(b, dy, qo_attr_dims(op, "edge_padding_low"),
                                     qo_attr_dims(op, "interior_padding"), x)
                     : unpad_dynamically(b, dy, qo_operand(op, 2), qo_operand(op, 4), x);
  if (!qo_add_gradient(g, 0, dx)) return false;
  if (!qo_needs_gradient(g, 1)) return true;
  MlirValue zeros = qo_emit_filled(b, x, 0), one = qo_emit_scalar(b, qo_type(x), 1);
  qo_values amounts = qo_values_slice(qo_operands(b->arena, op), 2, qo_operand_count(op));
  MlirValue is_padding = qo_result(
      qo_rebuild(b, op, QO_NO_TYPES, qo_values_concat(b->arena, QO_VALUES(zeros, one), amounts)),
      0);
  return qo_add_gradient(g, 1,
                         qo_emit_unbroadcast(b, qo_emit_binary(b, "multiply", dy, is_padding),
                                             QO_NO_DIMS, qo_operand(op, 1)));
}

//===--- Slices -------------------------------------------------------------------------------===//

static MlirValue unslice_dynamically(qo_builder *b, MlirValue gradient, MlirValue starts,
                                     MlirValue strides, MlirValue x) {
  MlirValue whole = qo_emit_shape(b, x), part = qo_emit_shape(b, gradient);
  MlirValue high =
      QO_FORMULA(b,
                 "n = convert(part, starts); convert(whole, starts) - starts - (n == 0 ? 0 : (n - "
                 "1) * strides + 1)",
                 {"starts", starts}, {"strides", strides}, {"whole", whole}, {"part", part});
  MlirValue interior = QO_FORMULA(b, "strides - 1", {"strides", strides});
  return qo_emit(b, "dynamic_pad", qo_type(x),
                 QO_VALUES(gradient, qo_emit_scalar(b, qo_type(x), 0), starts, high, interior),
                 QO_NO_ATTRS);
}

static bool differentiate_slice(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  MlirValue dy = qo_result_gradient(g, 0), x = qo_operand(op, 0);
  if (qo_is(op, "stablehlo.real_dynamic_slice"))
    return qo_add_gradient(g, 0,
                           unslice_dynamically(b, dy, qo_operand(op, 1), qo_operand(op, 3), x));
  qo_dims low = qo_attr_dims(op, "start_indices"), strides = qo_attr_dims(op, "strides");
  qo_dims high = qo_value_shape(x), part = qo_value_shape(dy), interior = strides;
  if (!qo_dims_are_static(high) || !qo_dims_are_static(part)) {
    MlirValue starts = qo_emit_ints(b, low);
    return qo_add_gradient(g, 0, unslice_dynamically(b, dy, starts, qo_emit_ints(b, strides), x));
  }
  for (int64_t i = 0; i < low.count; ++i) {
    high.at[i] -= low.at[i] + (part.at[i] ? (part.at[i] - 1) * strides.at[i] + 1 : 0);
    interior.at[i] -= 1;
  }
  return qo_add_gradient(g, 0, qo_emit_dilate(b, dy, (MlirValue){0}, low, high, interior));
}

static MlirValue update_at(qo_builder *b, MlirValue x, MlirValue update, qo_values starts) {
  return qo_emit(b, "dynamic_update_slice", qo_type(x),
                 qo_values_concat(b->arena, QO_VALUES(x, update), starts), QO_NO_ATTRS);
}

static bool differentiate_dynamic_slice(qo_backward *g, MlirOperation op) {
  qo_values starts = qo_values_slice(qo_operands(g->b->arena, op), 1, qo_operand_count(op));
  MlirValue zeros = qo_emit_filled(g->b, qo_operand(op, 0), 0);
  return qo_add_gradient(g, 0, update_at(g->b, zeros, qo_result_gradient(g, 0), starts));
}

// The window of `gradient` that an update covers, whose start moves until it fits.
static MlirValue window_of(qo_builder *b, MlirValue gradient, MlirValue update, qo_values starts) {
  if (qo_has_static_shape(qo_type(update)))
    return qo_emit(b, "dynamic_slice", qo_type(update),
                   qo_values_concat(b->arena, QO_VALUES(gradient), starts),
                   QO_ATTRS({"slice_sizes", qo_dims_attr(b->context, qo_value_shape(update))}));
  MlirValue *parts = QO_NEW(b->arena, MlirValue, starts.count);
  for (int64_t i = 0; i < starts.count; ++i)
    parts[i] = qo_emit_reshape(b, qo_emit_convert(b, starts.at[i], qo_int_type(b->context, 64)),
                               QO_DIMS(1));
  MlirValue first = qo_emit_concat(b, (qo_values){parts, starts.count}, 0),
            whole = qo_emit_shape(b, gradient);
  first = QO_FORMULA(b, "minimum(maximum(first, 0), convert(whole - part, first))",
                     {"first", first}, {"whole", whole}, {"part", qo_emit_shape(b, update)});
  return slice_like(b, gradient, first, qo_emit_filled(b, first, 1), update);
}

static bool differentiate_update(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  qo_values starts = qo_values_slice(qo_operands(b->arena, op), 2, qo_operand_count(op));
  MlirValue dy = qo_result_gradient(g, 0), update = qo_operand(op, 1);
  return qo_add_gradient(g, 0, update_at(b, dy, qo_emit_filled(b, update, 0), starts)) &&
         qo_add_gradient(g, 1, window_of(b, dy, update, starts));
}

static bool differentiate_concatenate(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  MlirValue dy = qo_result_gradient(g, 0), start = {0};
  int64_t axis = qo_attr_int(op, "dimension"), rank = qo_value_rank(dy), offset = 0;
  qo_dims mask = qo_dims_filled(rank, 0);
  bool is_static = true;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    is_static &= qo_dim(qo_operand_type(op, i), axis) != QO_DYNAMIC;
  if (!is_static) start = qo_emit_ints(b, mask);
  mask.at[axis] = 1;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue x = qo_operand(op, i), dx;
    if (is_static) {
      dx = qo_emit_slice_axis(b, dy, axis, offset, qo_dim(qo_type(x), axis));
      offset += qo_dim(qo_type(x), axis);
    } else {
      dx = slice_like(b, dy, start, qo_emit_filled(b, start, 1), x);
      MlirValue sizes = qo_emit_shape(b, x);
      start = QO_FORMULA(b, "start + sizes * mask", {"start", start}, {"sizes", sizes},
                         {"mask", qo_emit_ints(b, mask)});
    }
    if (!qo_add_gradient(g, i, dx)) return false;
  }
  return true;
}

//===--- The others ---------------------------------------------------------------------------===//

static bool differentiate_reshape(qo_backward *g, MlirOperation op) {
  return qo_add_gradient(g, 0, reshape_like(g->b, qo_result_gradient(g, 0), qo_operand(op, 0)));
}

static bool differentiate_reverse(qo_backward *g, MlirOperation op) {
  return qo_add_gradient(
      g, 0, qo_emit_reverse(g->b, qo_result_gradient(g, 0), qo_attr_dims(op, "dimensions")));
}

static bool differentiate_transpose(qo_backward *g, MlirOperation op) {
  qo_dims order = qo_dims_invert_permutation(qo_attr_dims(op, "permutation"));
  return qo_add_gradient(g, 0, qo_emit_transpose(g->b, qo_result_gradient(g, 0), order));
}

static bool differentiate_custom_call(qo_backward *g, MlirOperation op) {
  if (qo_attr_is(op, "call_target_name", "Sharding")) return qo_pass_gradient(g, op);
  if (qo_attr_is(op, "call_target_name", QO_TAP_TARGET))
    return qo_pass_gradient(g, op) && qo_add_gradient(g, 1, qo_result_gradient(g, 0));
  return qo_refuse_gradient(g, "there is no rule for @%s", qo_attr_string(op, "call_target_name"));
}

const qo_gradient_rule qo_movement_gradients[] = {
    {"stablehlo.broadcast_in_dim", differentiate_broadcast},
    {"stablehlo.reshape", differentiate_reshape},
    {"stablehlo.transpose", differentiate_transpose},
    {"stablehlo.broadcast", differentiate_broadcast},
    {"stablehlo.concatenate", differentiate_concatenate},
    {"stablehlo.custom_call", differentiate_custom_call},
    {"stablehlo.dynamic_broadcast_in_dim", differentiate_broadcast},
    {"stablehlo.dynamic_pad", differentiate_pad},
    {"stablehlo.dynamic_reshape", differentiate_reshape},
    {"stablehlo.dynamic_slice", differentiate_dynamic_slice},
    {"stablehlo.dynamic_update_slice", differentiate_update},
    {"stablehlo.optimization_barrier", qo_pass_gradient},
    {"stablehlo.pad", differentiate_pad},
    {"stablehlo.real_dynamic_slice", differentiate_slice},
    {"stablehlo.reverse", differentiate_reverse},
    {"stablehlo.slice", differentiate_slice},
    {"tensor.cast", qo_pass_gradient},
    {"mhlo.copy", qo_pass_gradient},
    {"sdy.sharding_constraint", qo_pass_gradient},
    {0},
};
