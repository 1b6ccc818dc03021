// StableHLO's ops that take their places from tensors. What is written here in StableHLO is
// converted in turn.
#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/scalar_regions.h"
#include "passes/convert/to_tfl/rules.h"

// StableHLO moves a slice that sticks out, where LiteRT fails.
static MlirValue clamp_indices(qo_builder *b, MlirValue indices, qo_dims highest) {
  indices = QO_TFL(b, "tfl.maximum", indices, qo_tfl_scalar(b, indices, 0));
  MlirValue bound = highest.count == 1 ? qo_tfl_scalar(b, indices, (double)highest.at[0])
                                       : qo_tfl_cast(b, qo_tfl_ints(b, highest), qo_type(indices));
  return qo_tfl_cast(b, QO_TFL(b, "tfl.minimum", indices, bound), qo_int_type(b->context, 32));
}

static MlirValue as_signed(qo_builder *b, MlirValue x) {
  return qo_tfl_cast(b, x, qo_int_type(b->context, qo_bit_width(qo_type(x)) > 32 ? 64 : 32));
}

MlirValue qo_dynamic_slice_to_tfl(qo_builder *b, MlirOperation op) {
  bool updates = qo_is(op, "stablehlo.dynamic_update_slice");
  qo_dims room = qo_value_shape(qo_operand(op, 0));
  qo_dims sizes = updates ? qo_value_shape(qo_operand(op, 1)) : qo_shape(qo_result_type(op, 0));
  if (!qo_dims_are_static(room) || !qo_dims_are_static(sizes) || room.count == 0)
    return qo_no_builtin(b, "a shape is dynamic");
  MlirValue *starts = QO_NEW(b->arena, MlirValue, room.count);
  for (int64_t i = 0; i < room.count; ++i) {
    starts[i] = as_signed(b, qo_operand(op, qo_operand_count(op) - room.count + i));
    room.at[i] -= sizes.at[i];
  }
  MlirValue begin = qo_build(b, "tfl.pack", qo_with_shape(qo_type(starts[0]), QO_DIMS(room.count)),
                             (qo_values){starts, room.count}, QO_NO_ATTRS);
  begin = clamp_indices(b, begin, room);
  if (updates)
    return qo_build(b, "tfl.dynamic_update_slice", qo_result_type(op, 0),
                    QO_VALUES(qo_operand(op, 0), qo_operand(op, 1), begin), QO_NO_ATTRS);
  return qo_build(b, "tfl.slice", qo_result_type(op, 0),
                  QO_VALUES(qo_operand(op, 0), begin, qo_tfl_ints(b, sizes)), QO_NO_ATTRS);
}

//===--- Gather and scatter -------------------------------------------------------------------===//

// Each index picks single positions along some axes of the operand, and all of the others.
typedef struct {
  qo_dims picked, whole; // Axes of the operand. Its batch axes come last among the picked.
  qo_dims order;         // Of the axes of the slices, which puts those of the indices first.
  qo_dims lead;          // The sizes of those.
} rows;

// `slices` is the shape of a gather's result, or of a scatter's updates.
static bool find_rows(const qo_indexing *how, qo_dims shape, qo_dims sizes, qo_dims slices,
                      rows *out_rows) {
  qo_dims picked = qo_dims_concat(how->index_map, how->operand_batching_axes);
  qo_dims whole = qo_dims_complement(picked, shape.count);
  qo_dims positions = qo_dims_complement(how->window_axes, slices.count);
  *out_rows = (rows){picked, whole, qo_dims_concat(positions, how->window_axes),
                     qo_dims_pick(slices, positions)};
  return how->index_map.count > 0 && qo_dims_are_static(shape) &&
         qo_tfl_dynamic_size_count(slices) <= (how->operand_batching_axes.count > 0 ? 0 : 1) &&
         qo_dims_all_equal(qo_dims_pick(sizes, picked), 1) &&
         qo_dims_equal(qo_dims_pick(sizes, whole), qo_dims_pick(shape, whole));
}

// The positions along the picked axes, in a last axis unless there is only one.
static MlirValue index_vectors(qo_builder *b, MlirValue indices, const qo_indexing *how,
                               const rows *r) {
  int64_t rank = qo_value_rank(indices), last = r->lead.count;
  if (r->picked.count == 1) return as_signed(b, qo_tfl_reshape(b, indices, r->lead));
  qo_dims vector = QO_DIMS(how->index_vector_axis);
  indices =
      how->index_vector_axis < rank
          ? qo_tfl_transpose(b, indices, qo_dims_concat(qo_dims_complement(vector, rank), vector))
          : qo_tfl_reshape(b, indices, qo_dims_insert(r->lead, last, 1));
  indices = as_signed(b, indices);
  MlirType column = qo_with_shape(qo_type(indices), qo_dims_insert(r->lead, last, 1));
  for (int64_t i = 0; i < how->indices_batching_axes.count; ++i) {
    int64_t axis = how->indices_batching_axes.at[i];
    MlirValue batch = qo_emit_iota(b, column, axis > how->index_vector_axis ? axis - 1 : axis);
    indices = qo_emit_concat(b, QO_VALUES(indices, batch), last);
  }
  return indices;
}

// A gather with one index is a slice, which is moved until it fits.
static MlirValue gather_window(qo_builder *b, MlirOperation op, const qo_indexing *how) {
  MlirValue x = qo_operand(op, 0), room = qo_tfl_shape(b, x);
  MlirValue sizes = qo_is(op, "stablehlo.gather")
                        ? qo_tfl_ints(b, qo_attr_dims(op, "slice_sizes"))
                        : qo_tfl_cast(b, qo_operand(op, 2), qo_type(room));
  // An axis without an index takes the zero behind them.
  qo_dims sources = qo_dims_filled(qo_value_rank(x), how->index_map.count);
  for (int64_t i = 0; i < how->index_map.count; ++i) sources.at[how->index_map.at[i]] = i;
  MlirValue index =
      as_signed(b, qo_tfl_reshape(b, qo_operand(op, 1), QO_DIMS(how->index_map.count)));
  MlirValue zero = qo_tfl_cast(b, qo_tfl_ints(b, QO_DIMS(0)), qo_type(index));
  MlirValue starts = QO_TFL(b, "tfl.gather", qo_emit_concat(b, QO_VALUES(index, zero), 0),
                            qo_tfl_ints(b, sources));
  MlirValue highest = qo_tfl_cast(b, QO_TFL(b, "tfl.sub", room, sizes), qo_type(index));
  starts = QO_TFL(b, "tfl.maximum", QO_TFL(b, "tfl.minimum", starts, highest), zero);
  qo_dims result = qo_shape(qo_result_type(op, 0)), shape = qo_dims_filled(sources.count, 1);
  qo_dims spanned = qo_dims_complement(how->collapsed_axes, shape.count);
  for (int64_t i = 0; i < spanned.count; ++i)
    shape.at[spanned.at[i]] = result.at[how->window_axes.at[i]];
  MlirValue y = qo_build(b, "tfl.slice", qo_with_shape(qo_type(x), shape),
                         QO_VALUES(x, qo_tfl_cast(b, starts, qo_type(room)), sizes), QO_NO_ATTRS);
  return qo_tfl_reshape(b, y, result);
}

MlirValue qo_gather_to_tfl(qo_builder *b, MlirOperation op) {
  qo_indexing how = qo_hlo_indexing_of(op);
  MlirValue x = qo_operand(op, 0);
  qo_dims shape = qo_value_shape(x), result = qo_shape(qo_result_type(op, 0));
  rows r;
  if (!qo_is(op, "stablehlo.gather") ||
      !find_rows(&how, shape, qo_attr_dims(op, "slice_sizes"), result, &r)) {
    bool is_window = how.index_map.count > 0 && how.operand_batching_axes.count == 0 &&
                     qo_element_count(qo_operand_type(op, 1)) == how.index_map.count &&
                     qo_tfl_dynamic_size_count(result) <= 1;
    return is_window ? gather_window(b, op, &how)
                     : qo_no_builtin(b, "no builtin takes such slices");
  }
  qo_dims highest = qo_dims_pick(shape, r.picked);
  for (int64_t i = 0; i < highest.count; ++i) --highest.at[i];
  MlirValue indices = clamp_indices(b, index_vectors(b, qo_operand(op, 1), &how, &r), highest);
  x = qo_tfl_transpose(b, x, qo_dims_concat(r.picked, r.whole));
  MlirValue y =
      qo_build(b, highest.count == 1 ? "tfl.gather" : "tfl.gather_nd",
               qo_with_shape(qo_type(x), qo_dims_concat(r.lead, qo_dims_pick(shape, r.whole))),
               QO_VALUES(x, indices), QO_NO_ATTRS);
  return qo_tfl_transpose(b, qo_tfl_reshape(b, y, qo_dims_pick(result, r.order)),
                          qo_dims_invert_permutation(r.order));
}

typedef struct {
  qo_binary_op kernel;
  const char *name, *by_segment;
} combiner;

static const combiner combiners[] = {
    {QO_REPLACE},
    {QO_ADD, "add", "tfl.unsorted_segment_sum"},
    {QO_MULTIPLY, "multiply", "tfl.unsorted_segment_prod"},
    {QO_MAXIMUM, "maximum", "tfl.unsorted_segment_max"},
    {QO_MINIMUM, "minimum", "tfl.unsorted_segment_min"},
};

// Where one window may stick out, the operand gets margins that take what is to be left out.
static MlirValue scatter_window(qo_builder *b, MlirOperation op, const qo_indexing *how,
                                qo_dims sizes, const combiner *by) {
  MlirValue x = qo_operand(op, 0), y = qo_tfl_reshape(b, qo_operand(op, 2), sizes);
  qo_dims shape = qo_value_shape(x), margins = qo_dims_filled(shape.count, 0), cuts = margins,
          known;
  bool is_known = qo_const_dims(qo_operand(op, 1), &known);
  MlirValue indices =
      as_signed(b, qo_tfl_reshape(b, qo_operand(op, 1), QO_DIMS(how->index_map.count)));
  MlirValue starts[QO_MAX_RANK];
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    int64_t i = qo_dims_find(how->index_map, axis);
    if (i < 0 || (is_known && known.at[i] >= 0 && known.at[i] <= shape.at[axis] - sizes.at[axis])) {
      starts[axis] = qo_emit_scalar(b, qo_type(indices), i < 0 ? 0 : (double)known.at[i]);
      continue;
    }
    margins.at[axis] = sizes.at[axis];
    cuts.at[axis] = -sizes.at[axis];
    MlirValue start = qo_emit_reshape(b, qo_emit_slice_axis(b, indices, 0, i, 1), QO_NO_DIMS);
    starts[axis] = QO_FORMULA(b, "minimum(start, end) + margin", {"start", start},
                              {"end", .number = (double)shape.at[axis]},
                              {"margin", .number = (double)sizes.at[axis]});
  }
  x = qo_tfl_pad(b, x, (MlirValue){0}, margins, margins);
  qo_values at = {starts, shape.count};
  if (by->name) {
    MlirValue old =
        qo_emit(b, "dynamic_slice", qo_type(y), qo_values_concat(b->arena, QO_VALUES(x), at),
                QO_ATTRS({"slice_sizes", qo_dims_attr(b->context, sizes)}));
    y = qo_emit_binary(b, by->name, old, y);
  }
  x = qo_emit(b, "dynamic_update_slice", qo_type(x),
              qo_values_concat(b->arena, QO_VALUES(x, y), at), QO_NO_ATTRS);
  return qo_tfl_pad(b, x, (MlirValue){0}, cuts, cuts);
}

// The number of each index's row, or -1, which the builtins for segments pass over.
static MlirValue row_numbers(qo_builder *b, MlirValue vectors, qo_dims sizes, int64_t count) {
  vectors = qo_tfl_reshape(b, vectors, QO_DIMS(count, sizes.count));
  MlirValue row = {0};
  for (int64_t i = 0; i < sizes.count; ++i) {
    MlirValue index = qo_emit_reshape(b, qo_emit_slice_axis(b, vectors, 1, i, 1), QO_DIMS(count));
    row = QO_FORMULA(
        b, i == 0 ? "i < 0 || i >= n ? -1 : i" : "row < 0 || i < 0 || i >= n ? -1 : row * n + i",
        {"i", index}, {"n", .number = (double)sizes.at[i]}, {"row", row});
  }
  return qo_tfl_cast(b, row, qo_int_type(b->context, 32));
}

static MlirValue by_segment(qo_builder *b, const char *name, MlirValue x, MlirValue segments,
                            int64_t count) {
  qo_dims shape = qo_value_shape(x);
  shape.at[0] = count;
  return qo_build(b, name, qo_with_shape(qo_type(x), shape),
                  QO_VALUES(x, segments, qo_tfl_scalar(b, segments, (double)count)), QO_NO_ATTRS);
}

static MlirValue scatter_rows(qo_builder *b, MlirOperation op, const qo_indexing *how,
                              const rows *r, const combiner *by) {
  qo_dims order = qo_dims_concat(r->picked, r->whole), shape = qo_shape(qo_result_type(op, 0));
  qo_dims sizes = qo_dims_pick(shape, r->picked);
  int64_t count = qo_dims_product(r->lead), height = qo_dims_product(sizes);
  int64_t width = qo_dims_product(qo_dims_pick(shape, r->whole));
  MlirValue x =
      qo_tfl_reshape(b, qo_tfl_transpose(b, qo_operand(op, 0), order), QO_DIMS(height, width));
  MlirValue y =
      qo_tfl_reshape(b, qo_tfl_transpose(b, qo_operand(op, 2), r->order), QO_DIMS(count, width));
  MlirValue targets = row_numbers(b, index_vectors(b, qo_operand(op, 1), how, r), sizes, count);
  // The last update of each row. It is negative for a row without any.
  MlirValue last = by_segment(b, "tfl.unsorted_segment_max", qo_emit_iota(b, qo_type(targets), 0),
                              targets, height);
  y = by->name ? qo_emit_binary(b, by->name, x, by_segment(b, by->by_segment, y, targets, height))
               : QO_TFL(b, "tfl.gather", y, QO_FORMULA(b, "maximum(last, 0)", {"last", last}));
  if (by->kernel != QO_ADD && by->kernel != QO_MULTIPLY)
    y = QO_FORMULA(b, "last < 0 ? x : y", {"last", qo_tfl_reshape(b, last, QO_DIMS(height, 1))},
                   {"x", x}, {"y", y});
  return qo_tfl_transpose(b, qo_tfl_reshape(b, y, qo_dims_pick(shape, order)),
                          qo_dims_invert_permutation(order));
}

MlirValue qo_scatter_to_tfl(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  qo_binary_op kernel;
  const combiner *by = NULL;
  bool is_plain = qo_hlo_body_kernel(qo_block(op, 0), &kernel) &&
                  QO_SAME(qo_element_type(type), qo_element_type(qo_operand_type(op, 0)));
  for (int64_t i = 0; is_plain && i < QO_COUNT(combiners); ++i)
    if (combiners[i].kernel == kernel) by = &combiners[i];
  if (!by) return qo_no_builtin(b, "it does not set, add, multiply or take an extreme");
  qo_dims shape = qo_shape(type), updates = qo_shape(qo_operand_type(op, 2));
  if (!qo_dims_are_static(shape) || !qo_dims_are_static(updates) ||
      !qo_has_static_shape(qo_operand_type(op, 0)) || !qo_has_static_shape(qo_operand_type(op, 1)))
    return qo_no_builtin(b, "a shape is dynamic");
  if (qo_dims_product(updates) == 0 || qo_dims_product(shape) == 0) return qo_operand(op, 0);

  qo_indexing how = qo_hlo_indexing_of(op);
  qo_dims sizes = qo_dims_filled(shape.count, 1);
  qo_dims spanned = qo_dims_complement(
      qo_dims_concat(how.collapsed_axes, how.operand_batching_axes), shape.count);
  for (int64_t i = 0; i < spanned.count; ++i)
    sizes.at[spanned.at[i]] = updates.at[how.window_axes.at[i]];
  rows r;
  bool has_rows = find_rows(&how, shape, sizes, updates, &r);
  bool has_kernels = qo_is_f32(type) || (qo_is_integer_of_width(type, 32) && !qo_is_unsigned(type));
  if (qo_dims_product(r.lead) == 1 && how.index_map.count > 0 && (has_kernels || !has_rows))
    return scatter_window(b, op, &how, sizes, by);
  if (!has_rows) return qo_no_builtin(b, "no builtin sets several such slices");
  return has_kernels || !by->name
             ? scatter_rows(b, op, &how, &r, by)
             : qo_no_builtin(b, "the builtins for segments take only f32 and i32");
}
