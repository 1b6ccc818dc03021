#include "passes/quantize/hoisting.h"

#include "passes/quantize/layer.h"
#include "passes/quantize/weighted_op.h"
#include "passes/spelling/arithmetic.h"
#include "passes/spelling/pairs.h"
#include "quant-opt/eval.h"
#include "quant-opt/pattern.h"

// Each bounds the search from an op, so that it takes constant time.
enum { MAX_MOVES = 8, MAX_ARITHMETIC = 8 };

typedef struct {
  MlirOperation ops[MAX_MOVES]; // From the last to the first.
  qo_move moves[MAX_MOVES];
  int64_t count;
  MlirValue source;
} chain;

//===--- Matching -----------------------------------------------------------------------------===//

static bool is_arithmetic(qo_role role) { return role >= QO_ROLE_ADD && role <= QO_ROLE_DIVIDE; }

// The operand of a sum, a difference, a product or a quotient whose other one is a constant.
static int64_t varying_operand(MlirOperation op) {
  qo_role role = qo_role_of(op);
  if (!is_arithmetic(role)) return QO_NO_OPERAND;
  if (qo_is_broadcast_constant(qo_operand(op, 1))) return 0;
  bool commutes = role == QO_ROLE_ADD || role == QO_ROLE_MULTIPLY;
  return commutes && qo_is_broadcast_constant(qo_operand(op, 0)) ? 1 : QO_NO_OPERAND;
}

static bool match_moves(MlirValue x, qo_read_move *read_move, chain *out) {
  for (out->count = 0; qo_reader_count(x) == 1 && qo_has_rank(qo_type(x)); ++out->count) {
    MlirOperation op = qo_def(x);
    out->source = x;
    if (out->count == MAX_MOVES || qo_role_of(op) != QO_ROLE_MOVE ||
        !qo_has_rank(qo_operand_type(op, 0)) || !read_move(op, &out->moves[out->count]))
      return out->count > 0;
    out->ops[out->count] = op;
    x = qo_operand(op, 0);
  }
  return false;
}

// A layer with constant weights, and the arithmetic that it may have already.
static bool match_layer(MlirValue y, qo_weighted_op *out_layer) {
  MlirOperation op = qo_def(y);
  for (int64_t i = 0; i < MAX_ARITHMETIC && varying_operand(op) != QO_NO_OPERAND; ++i)
    op = qo_def(qo_operand(op, varying_operand(op)));
  return qo_weighted_op_of(op, out_layer) && out_layer->channels != QO_DYNAMIC &&
         out_layer->axes.result_rank == qo_rank(qo_type(y)) &&
         qo_dim(qo_type(y), out_layer->channel_axis) == out_layer->channels &&
         qo_is_constant_op(qo_def(qo_skip_pair(qo_operand(op, out_layer->weights))));
}

//===--- Constants before a move --------------------------------------------------------------===//

static int64_t size_from(qo_dims shape, int64_t axis) {
  return qo_dims_product(qo_dims_slice(shape, axis, shape.count));
}

// The first axis from which on `shape` has `size` elements, or QO_NO_AXIS.
static int64_t axis_with_size(qo_dims shape, int64_t size) {
  for (int64_t axis = 0; axis <= shape.count && size != QO_DYNAMIC; ++axis)
    if (size_from(shape, axis) == size) return axis;
  return QO_NO_AXIS;
}

// Widens the axes along which `values` vary until they are cut out of both shapes alike.
static qo_tensor *before_reshape(qo_workspace *ws, qo_tensor *values, qo_dims from, qo_dims to) {
  int64_t first = 0, end = to.count;
  while (values->shape.at[first] == 1) ++first;
  while (values->shape.at[end - 1] == 1) --end;
  while (first >= 0 && axis_with_size(from, size_from(to, first)) < 0) --first;
  while (axis_with_size(from, size_from(to, end)) < 0) ++end;
  if (first < 0) return NULL;
  qo_dims spread = values->shape, shape = qo_dims_filled(from.count, 1);
  for (int64_t axis = first; axis < end; ++axis) spread.at[axis] = to.at[axis];
  int64_t last = axis_with_size(from, size_from(to, end));
  int64_t start = axis_with_size(from, size_from(to, first));
  for (int64_t axis = start; axis >= 0 && axis < last; ++axis) shape.at[axis] = from.at[axis];
  return qo_reshape(ws, qo_broadcast_to(ws, values, spread), shape);
}

// `values` have the rank of the op's result, and what comes back that of its operand. Or NULL.
static qo_tensor *before_move(qo_workspace *ws, qo_tensor *values, MlirOperation op, qo_move move) {
  qo_dims from = qo_shape(qo_operand_type(op, 0)), to = qo_shape(qo_result_type(op, 0));
  qo_dims shape = qo_dims_filled(from.count, 1), sizes = QO_NO_DIMS, axes = QO_NO_DIMS;
  if (values->count == 0) return NULL;
  if (move.is_reshape && values->count > 1) return before_reshape(ws, values, from, to);
  for (int64_t axis = 0; axis < to.count; ++axis) {
    if (values->shape.at[axis] == 1) continue;
    if (move.sources.at[axis] == QO_NO_AXIS) return NULL;
    qo_dims_push(&sizes, shape.at[move.sources.at[axis]] = values->shape.at[axis]);
    qo_dims_push(&axes, move.sources.at[axis]);
  }
  return qo_broadcast_in_dim(ws, qo_reshape(ws, values, sizes), shape, axes);
}

// Operand `index` of `op` as a value for each channel, shaped to broadcast against the layer.
static qo_tensor *channel_constant(qo_builder *b, MlirOperation op, int64_t index, const chain *way,
                                   const qo_weighted_op *layer) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_dims moved = qo_shape(qo_result_type(op, 0));
  qo_tensor *values = qo_elementwise_constant(b, op, index, moved.count);
  for (int64_t axis = 0; values && axis < moved.count; ++axis)
    if (values->shape.at[axis] != 1 && values->shape.at[axis] != moved.at[axis]) return NULL;
  for (int64_t i = 0; values && i < way->count; ++i)
    values = before_move(ws, values, way->ops[i], way->moves[i]);
  if (!values || values->shape.at[layer->channel_axis] != values->count) return NULL;
  qo_dims shape = values->shape;
  shape.at[layer->channel_axis] = layer->channels;
  return qo_compute(ws, qo_broadcast_to(ws, values, shape));
}

//===--- Building -----------------------------------------------------------------------------===//

// As a sum or a product, which every dialect folds into a layer.
static MlirValue build_arithmetic(qo_builder *b, MlirOperation op, MlirValue y, qo_tensor *values) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_role role = qo_role_of(op);
  if (role == QO_ROLE_SUBTRACT) values = qo_unary(ws, QO_NEGATE, values);
  if (role == QO_ROLE_DIVIDE) values = qo_divide(ws, qo_scalar_like(ws, values, 1), values);
  bool is_sum = role == QO_ROLE_ADD || role == QO_ROLE_SUBTRACT;
  return (is_sum ? qo_spell_sum : qo_spell_product)(b, op, y, values);
}

static MlirValue build_activation(qo_builder *b, MlirOperation op, MlirValue y, qo_range bounds) {
  qo_description is = qo_describe(op);
  MlirValue *operands = QO_NEW(b->arena, MlirValue, qo_operand_count(op));
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    bool is_low = is.low.kind == QO_BOUND_IN_OPERAND && is.low.operand == i;
    MlirAttribute bound =
        qo_splat_attr(qo_with_shape(qo_type(y), QO_NO_DIMS), is_low ? bounds.min : bounds.max);
    operands[i] = i == is.input
                      ? y
                      : qo_spell_operand(b, op, qo_attr_tensor(qo_builder_workspace(b), bound), y);
  }
  qo_values all = {operands, qo_operand_count(op)};
  return qo_result(qo_rebuild(b, op, QO_TYPES(qo_type(y)), all), 0);
}

bool qo_hoist_to_layer(qo_builder *b, MlirOperation op, qo_read_move *read_move) {
  qo_range bounds;
  bool is_activation = qo_activation_bounds(op, &bounds);
  int64_t index = is_activation ? qo_describe(op).input : varying_operand(op);
  MlirValue x = qo_operand(op, index);
  chain way;
  qo_weighted_op layer;
  if (QO_IS_NULL(x) || !qo_has_spelling(op) || !qo_is_float(qo_type(x)) ||
      !QO_SAME(qo_type(x), qo_result_type(op, 0)) || !match_moves(x, read_move, &way) ||
      !match_layer(way.source, &layer))
    return false;
  qo_tensor *values = is_activation ? NULL : channel_constant(b, op, 1 - index, &way, &layer);
  if (!is_activation && !values)
    return qo_decline(b, "the constant does not lie along the channels of the layer");

  // Ops that read the shape follow too, or they would keep a second copy of the layer alive.
  QO_LIST(MlirOpOperand) uses = {0};
  QO_FOR_EACH_USE(use, way.source) QO_PUSH(b->arena, &uses, use);
  qo_insert_after_value(b, way.source);
  b->loc = qo_loc(op);
  MlirValue y = is_activation ? build_activation(b, op, way.source, bounds)
                              : build_arithmetic(b, op, way.source, values);
  for (int64_t i = 0; i < uses.count; ++i)
    qo_set_operand(b, mlirOpOperandGetOwner(uses.at[i]), mlirOpOperandGetOperandNumber(uses.at[i]),
                   y);
  qo_replace(b, op, x);
  return true;
}
