// The gradients of ops that pick elements by index or by order.
#include "passes/gradient/rules.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/scalar_regions.h"

// A vector with an entry for each part of an index, in the shape of `indices`.
static MlirValue per_index(qo_builder *b, MlirValue vector, MlirValue indices,
                           const qo_indexing *indexing) {
  vector = qo_emit_convert(b, vector, qo_type(indices));
  if (indexing->index_vector_axis < qo_value_rank(indices))
    return qo_emit_spread(b, vector, QO_DIMS(indexing->index_vector_axis), indices);
  return qo_emit_reshape(b, vector, QO_NO_DIMS);
}

static MlirValue wide_indices(qo_builder *b, MlirOperation op) {
  return qo_emit_convert(b, qo_operand(op, 1), qo_int_type(b->context, 64));
}

// A gather moves a slice until it fits, where a scatter would drop it.
static bool differentiate_gather(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  qo_indexing indexing = qo_hlo_indexing_of(op);
  MlirValue x = qo_operand(op, 0), indices = wide_indices(b, op), dy = qo_result_gradient(g, 0);
  if (indexing.index_map.count) {
    MlirValue sizes = qo_is(op, "stablehlo.gather")
                          ? qo_emit_ints(b, qo_attr_dims(op, "slice_sizes"))
                          : qo_operand(op, 2);
    MlirValue room = QO_FORMULA(b, "whole - convert(part, whole)", {"whole", qo_emit_shape(b, x)},
                                {"part", sizes});
    room = qo_emit_take(b, room, qo_emit_ints(b, indexing.index_map), 0, 0);
    indices = QO_FORMULA(b, "minimum(maximum(i, 0), last)", {"i", indices},
                         {"last", per_index(b, room, indices, &indexing)});
  }
  return qo_add_gradient(
      g, 0, qo_emit_scatter(b, "add", qo_emit_filled(b, x, 0), indices, dy, &indexing));
}

//===--- scatter ------------------------------------------------------------------------------===//

typedef struct {
  qo_builder *b;
  MlirValue x, indices, updates, y, dy;
  qo_indexing indexing;
  qo_dims window; // Its size along each axis of `x`.
} scattering;

static MlirValue scatter(const scattering *s, const char *combiner, MlirValue x,
                         MlirValue updates) {
  return qo_emit_scatter(s->b, combiner, x, s->indices, updates, &s->indexing);
}

// For each update, the element of `source` that it went to, or zero if it fell outside.
static MlirValue gather_back(const scattering *s, MlirValue source) {
  qo_builder *b = s->b;
  qo_dims map = s->indexing.index_map, margins = qo_dims_filled(s->window.count, 0);
  for (int64_t i = 0; i < map.count; ++i) margins.at[map.at[i]] = s->window.at[map.at[i]];
  MlirValue shift =
      per_index(b, qo_emit_ints(b, qo_dims_pick(margins, map)), s->indices, &s->indexing);
  MlirValue indices = qo_emit_binary(b, "add", s->indices, shift);
  return qo_emit_gather(b, qo_emit_pad(b, source, (MlirValue){0}, margins, margins), indices,
                        &s->indexing, s->window);
}

// Of the updates of one element, only the one that stays has a gradient.
static MlirValue surviving_gradient(const scattering *s) {
  qo_builder *b = s->b;
  qo_dims shape = qo_value_shape(s->updates);
  MlirValue numbers = qo_emit_iota(
      b, qo_tensor_type(QO_DIMS(qo_dims_product(shape)), qo_int_type(b->context, 64)), 0);
  numbers = qo_emit_reshape(b, numbers, shape);
  MlirValue none = qo_emit_spread(b, qo_emit_scalar(b, qo_type(numbers), -1), QO_NO_DIMS, s->x);
  MlirValue winners = gather_back(s, scatter(s, NULL, none, numbers));
  return QO_FORMULA(b, "winners == numbers ? g : 0", {"g", gather_back(s, s->dy)},
                    {"winners", winners}, {"numbers", numbers});
}

static bool share_among_extremes(qo_backward *g, const scattering *s) {
  qo_builder *b = s->b;
  MlirValue kept = QO_FORMULA(b, "x == y ? 1 : 0", {"x", s->x}, {"y", s->y});
  MlirValue wins = QO_FORMULA(b, "x == y ? 1 : 0", {"x", s->updates}, {"y", gather_back(s, s->y)});
  MlirValue share = qo_emit_binary(b, "divide", s->dy, scatter(s, "add", kept, wins));
  return qo_add_gradient(g, 0, qo_emit_binary(b, "multiply", kept, share)) &&
         qo_add_gradient(g, 2, qo_emit_binary(b, "multiply", wins, gather_back(s, share)));
}

static bool differentiate_scatter(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  qo_binary_op kernel;
  if (qo_result_count(op) != 1 || !qo_hlo_body_kernel(qo_block(op, 0), &kernel) ||
      kernel == QO_MULTIPLY)
    return qo_refuse_gradient(
        g, "its body does not just replace, add, or take the maximum or minimum");
  scattering s = {.b = b, .y = qo_result(op, 0), .indexing = qo_hlo_indexing_of(op)};
  s.x = qo_emit_convert(b, qo_operand(op, 0), qo_type(s.y));
  s.indices = wide_indices(b, op);
  s.updates = qo_emit_convert(b, qo_operand(op, 2), qo_type(s.y));
  s.dy = qo_result_gradient(g, 0);
  s.window = qo_dims_filled(qo_value_rank(s.x), 1);
  qo_dims spanned = qo_dims_complement(
      qo_dims_concat(s.indexing.collapsed_axes, s.indexing.operand_batching_axes), s.window.count);
  for (int64_t i = 0; i < spanned.count; ++i)
    s.window.at[spanned.at[i]] = qo_dim(qo_type(s.updates), s.indexing.window_axes.at[i]);
  if (!qo_dims_are_static(kernel == QO_REPLACE ? qo_value_shape(s.updates) : s.window))
    return qo_refuse_gradient(g, "its updates have a dynamic shape");

  if (kernel == QO_ADD)
    return qo_add_gradient(g, 0, s.dy) && qo_add_gradient(g, 2, gather_back(&s, s.dy));
  if (kernel != QO_REPLACE) return share_among_extremes(g, &s);
  return qo_add_gradient(g, 0, scatter(&s, NULL, s.dy, qo_emit_filled(b, s.updates, 0))) &&
         qo_add_gradient(g, 2, surviving_gradient(&s));
}

//===--- Sorting ------------------------------------------------------------------------------===//

// Puts each element of `gradient` at its position along `axis`, among zeros like `x`.
static MlirValue put_back(qo_builder *b, MlirValue gradient, MlirValue positions, int64_t axis,
                          MlirValue x) {
  qo_dims others = qo_dims_complement(QO_DIMS(axis), qo_value_rank(x));
  qo_indexing indexing = {.collapsed_axes = QO_DIMS(axis),
                          .operand_batching_axes = others,
                          .indices_batching_axes = others,
                          .index_map = QO_DIMS(axis),
                          .index_vector_axis = qo_value_rank(x)};
  return qo_emit_scatter(b, "add", qo_emit_filled(b, x, 0), positions, gradient, &indexing);
}

// Sorts again, with the positions as one more operand.
static bool differentiate_sort(qo_backward *g, MlirOperation op) {
  qo_builder *b = g->b;
  int64_t count = qo_operand_count(op), axis = qo_attr_int(op, "dimension");
  if (axis < 0) axis += qo_value_rank(qo_operand(op, 0));
  MlirValue positions = qo_emit_positions(b, qo_operand(op, 0), axis);
  qo_values operands = qo_values_concat(b->arena, qo_operands(b->arena, op), QO_VALUES(positions));
  MlirOperation sort = qo_rebuild(b, op, qo_types_of(b->arena, operands), operands);
  for (int64_t i = 0; i < 2; ++i)
    mlirBlockAddArgument(qo_block(sort, 0), qo_hlo_scalar_like(qo_type(positions)), b->loc);
  for (int64_t i = 0; i < count; ++i)
    if (qo_needs_gradient(g, i) &&
        !qo_add_gradient(
            g, i,
            put_back(b, qo_result_gradient(g, i), qo_result(sort, count), axis, qo_operand(op, i))))
      return false;
  return true;
}

static bool differentiate_top_k(qo_backward *g, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  return qo_add_gradient(
      g, 0, put_back(g->b, qo_result_gradient(g, 0), qo_result(op, 1), qo_value_rank(x) - 1, x));
}

const qo_gradient_rule qo_indexing_gradients[] = {
    {"stablehlo.dynamic_gather", differentiate_gather},
    {"stablehlo.gather", differentiate_gather},
    {"stablehlo.scatter", differentiate_scatter},
    {"stablehlo.sort", differentiate_sort},
    {"chlo.top_k", differentiate_top_k},
    {0},
};
