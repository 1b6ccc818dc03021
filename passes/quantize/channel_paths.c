#include "passes/quantize/channel_paths.h"

#include "passes/quantize/layer.h"
#include "passes/quantize/weighted_op.h"
#include "passes/spelling/arithmetic.h"
#include "quant-opt/eval.h"

#include <math.h>

#define MAX_DEPTH 32
#define UNREAD (-1)

// A value on the path. Each index of its axis leads to a channel of the path's end, or is UNREAD.
typedef struct {
  MlirValue value;
  int64_t axis, count;
  const int64_t *ends;
} place;

typedef struct {
  enum { WEIGHTS, BIAS, CONSTANT, DIVISOR, CEILING } kind;
  place result;
  int64_t operand;
} edit;

struct qo_channel_path {
  MlirValue end;
  int64_t channels, *leaders;
  QO_LIST(edit) edits;
};

static int64_t leader_of(const qo_channel_path *path, int64_t channel) {
  while (path->leaders[channel] != channel)
    channel = path->leaders[channel] = path->leaders[path->leaders[channel]];
  return channel;
}

//===--- Ops that move elements ---------------------------------------------------------------===//

// Where the types leave sizes open, any that fit the usual windows will do.
static qo_dims trial_shape(MlirType type) {
  qo_dims shape = qo_shape(type);
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] == QO_DYNAMIC) shape.at[i] = i == 0 ? 1 : 16;
  return shape;
}

// Runs `op` with `values` along `axis` of operand `index`, and zeros in the other operands that
// vary. Gives the result as [elements before, channels, elements after].
static qo_tensor *try_op(qo_builder *b, place result, int64_t index, int64_t axis,
                         qo_tensor *values) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirOperation op = qo_def(result.value);
  qo_tensor **operands = QO_NEW(b->arena, qo_tensor *, qo_operand_count(op)), *y;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue x = qo_operand(op, i);
    qo_dims shape = trial_shape(qo_type(x));
    operands[i] = i == index ? qo_broadcast_in_dim(ws, values, shape, QO_DIMS(axis))
                  : qo_is_constant_op(qo_def(x)) || !qo_is_f32(qo_type(x))
                      ? qo_const_tensor(b, x)
                      : qo_fill(ws, QO_F32, shape, 0);
    if (!operands[i]) return NULL;
  }
  if (!qo_evaluate_op(ws, op, (qo_tensors){operands, qo_operand_count(op)}, &y) ||
      y->dtype != QO_F32 || y->shape.count <= result.axis ||
      y->shape.at[result.axis] != result.count)
    return NULL;
  int64_t before = qo_dims_product(qo_dims_slice(y->shape, 0, result.axis));
  return qo_compute(ws, qo_reshape(ws, y, QO_DIMS(before, result.count, QO_DYNAMIC)));
}

// Labels that no mean or maximum of other labels equals in both rounds.
static double label_of(int64_t channel, int64_t count, int round) {
  double position = ((double)channel + 0.5) / (double)count;
  return round == 0 ? 2 + position : 4 - position * position;
}

static bool is_label(float scaled, float plain, double label) {
  return fabs(scaled - plain * label) <= 2e-5 * fabs(plain * label);
}

// Fills `sources` with the channel of the operand that each channel of the result is made of, or
// UNREAD. It is found by running the op on labelled channels, so no op needs to be known here.
static bool find_sources(qo_builder *b, place result, int64_t index, int64_t axis, int64_t count,
                         int64_t *sources) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *plain = try_op(b, result, index, axis, qo_fill(ws, QO_F32, QO_DIMS(count), 1));
  double *labels = QO_NEW(b->arena, double, count);
  for (int64_t i = 0; i < result.count; ++i) sources[i] = UNREAD;
  for (int round = 0; plain && round < 2; ++round) {
    for (int64_t i = 0; i < count; ++i) labels[i] = label_of(i, count, round);
    qo_tensor *scaled =
        try_op(b, result, index, axis, qo_tensor_from_doubles(ws, QO_F32, QO_DIMS(count), labels));
    if (!scaled) return false;
    const float *one = qo_tensor_data(plain), *many = qo_tensor_data(scaled);
    for (int64_t i = 0; i < plain->count; ++i) {
      int64_t *source = &sources[i / plain->shape.at[2] % result.count];
      if (one[i] == many[i] && (one[i] == 0 || isinf(one[i]))) continue;
      double position = floor((many[i] / one[i] - 2) * (double)count);
      if (*source == UNREAD && position >= 0 && position < (double)count)
        *source = (int64_t)position;
      if (*source == UNREAD || !is_label(many[i], one[i], labels[*source])) return false;
    }
  }
  return plain;
}

static bool follow(qo_builder *b, qo_channel_path *path, place at, int depth);

static bool follow_operand(qo_builder *b, qo_channel_path *path, place result, int64_t index,
                           int depth) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirValue x = qo_operand(qo_def(result.value), index);
  int64_t *sources = QO_NEW(b->arena, int64_t, result.count);
  for (int64_t axis = qo_rank(qo_type(x)) - 1; axis >= 0; --axis) {
    int64_t count = qo_dim(qo_type(x), axis);
    qo_scope scope = qo_scope_begin(ws);
    bool is_found = count > 1 && find_sources(b, result, index, axis, count, sources);
    qo_scope_end(ws, scope);
    qo_workspace_clear_error(ws);
    if (!is_found) continue;
    int64_t *ends = QO_NEW(b->arena, int64_t, count);
    for (int64_t i = 0; i < count; ++i) ends[i] = UNREAD;
    for (int64_t i = 0; i < result.count; ++i) {
      if (sources[i] == UNREAD || result.ends[i] == UNREAD) continue;
      int64_t *end = &ends[sources[i]];
      if (*end == UNREAD) *end = result.ends[i];
      path->leaders[leader_of(path, result.ends[i])] = leader_of(path, *end);
    }
    return follow(b, path, (place){x, axis, count, ends}, depth + 1);
  }
  return false;
}

static bool follow_move(qo_builder *b, qo_channel_path *path, place result, int depth) {
  MlirOperation op = qo_def(result.value);
  bool has_source = false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue x = qo_operand(op, i);
    if (qo_is_constant_op(qo_def(x)) || !qo_is_f32(qo_type(x))) continue;
    if (!follow_operand(b, path, result, i, depth)) return false;
    has_source = true;
  }
  return has_source;
}

//===--- Arithmetic ---------------------------------------------------------------------------===//

static bool add_edit(qo_builder *b, qo_channel_path *path, edit e) {
  QO_PUSH(b->arena, &path->edits, e);
  return true;
}

static bool is_constant_operand(qo_builder *b, place result, int64_t index) {
  MlirOperation op = qo_def(result.value);
  int64_t rank = qo_rank(qo_type(result.value));
  if (!qo_is_broadcast_constant(qo_operand(op, index)) ||
      !qo_elementwise_constant(b, op, index, rank))
    return false;
  // An op that adds along one axis can take other values along no other.
  return !qo_describe(op).operand_axes ||
         qo_dims_contains(qo_operand_axes(op, index, rank), result.axis);
}

static bool follow_elementwise(qo_builder *b, qo_channel_path *path, place result, int64_t index,
                               int depth) {
  place operand = result;
  operand.value = qo_operand(qo_def(result.value), index);
  return QO_SAME(qo_type(operand.value), qo_type(result.value)) &&
         follow(b, path, operand, depth + 1);
}

static bool follow_sum(qo_builder *b, qo_channel_path *path, place result, int depth) {
  for (int64_t i = 0; i < 2; ++i)
    if (is_constant_operand(b, result, i) ? !add_edit(b, path, (edit){CONSTANT, result, i})
                                          : !follow_elementwise(b, path, result, i, depth))
      return false;
  return true;
}

// One factor will do, and a constant is the nearest.
static bool follow_product(qo_builder *b, qo_channel_path *path, place result, bool divides,
                           int depth) {
  if (is_constant_operand(b, result, 1))
    return add_edit(b, path, (edit){divides ? DIVISOR : CONSTANT, result, 1});
  if (is_constant_operand(b, result, 0)) return add_edit(b, path, (edit){CONSTANT, result, 0});
  for (int64_t i = 0; i < (divides ? 1 : 2); ++i) {
    int64_t edits = path->edits.count;
    if (follow_elementwise(b, path, result, i, depth)) return true;
    path->edits.count = edits;
  }
  return false;
}

static bool follow_activation(qo_builder *b, qo_channel_path *path, place result, int depth) {
  MlirOperation op = qo_def(result.value);
  qo_range bounds;
  if (!qo_activation_bounds(op, &bounds) || bounds.min != 0) return false;
  if (isfinite(bounds.max) && !(qo_has_spelling(op) && add_edit(b, path, (edit){CEILING, result})))
    return false;
  return follow_elementwise(b, path, result, qo_describe(op).input, depth);
}

static bool follow_weights(qo_builder *b, qo_channel_path *path, place result) {
  qo_weighted_op layer;
  if (!qo_weighted_op_of(qo_def(result.value), &layer)) return false;
  MlirValue weights = qo_operand(layer.op, layer.weights);
  qo_description is = qo_describe(layer.op);
  if (is.high.kind != QO_UNBOUNDED || is.low.value != 0) return false;
  if (is.bias > 0 && qo_is_tensor(qo_operand_type(layer.op, is.bias))) {
    MlirValue bias = qo_operand(layer.op, is.bias);
    if (QO_IS_NULL(qo_constant(bias)) || qo_dim(qo_type(bias), -1) != result.count) return false;
    add_edit(b, path, (edit){BIAS, result, is.bias});
  }
  return layer.channel_axis == result.axis && layer.channels == result.count &&
         qo_is_f32(qo_type(weights)) && !QO_IS_NULL(qo_constant(weights)) &&
         qo_has_one_use(weights) && add_edit(b, path, (edit){WEIGHTS, result, layer.weights});
}

static bool follow(qo_builder *b, qo_channel_path *path, place at, int depth) {
  MlirOperation op = qo_def(at.value);
  if (depth > MAX_DEPTH || qo_result_count(op) != 1 || !qo_is_f32(qo_type(at.value)) ||
      (depth > 0 && qo_reader_count(at.value) > 1))
    return false;
  switch (qo_role_of(op)) {
  case QO_ROLE_WEIGHTED: return follow_weights(b, path, at);
  case QO_ROLE_ADD:
  case QO_ROLE_SUBTRACT: return follow_sum(b, path, at, depth);
  case QO_ROLE_MULTIPLY: return follow_product(b, path, at, false, depth);
  case QO_ROLE_DIVIDE: return follow_product(b, path, at, true, depth);
  case QO_ROLE_ACTIVATION: return follow_activation(b, path, at, depth);
  case QO_ROLE_COPY:
  case QO_ROLE_MOVE:
  case QO_ROLE_MAXIMUM:
  case QO_ROLE_AVERAGE: return follow_move(b, path, at, depth);
  default: return false;
  }
}

qo_channel_path *qo_find_channel_path(qo_builder *b, MlirValue value, int64_t axis) {
  int64_t count = qo_dim(qo_type(value), axis);
  if (count < 1) return NULL;
  qo_channel_path *path = QO_NEW(b->arena, qo_channel_path, 1);
  *path = (qo_channel_path){value, count, QO_NEW(b->arena, int64_t, count)};
  int64_t *ends = QO_NEW(b->arena, int64_t, count);
  for (int64_t i = 0; i < count; ++i) path->leaders[i] = ends[i] = i;
  if (!follow(b, path, (place){value, axis, count, ends}, 0)) return NULL;
  for (int64_t i = 0; i < count; ++i) path->leaders[i] = leader_of(path, i);
  return path;
}

const int64_t *qo_path_leaders(const qo_channel_path *path) { return path->leaders; }

//===--- Scaling ------------------------------------------------------------------------------===//

static qo_tensor *factors_at(qo_builder *b, place at, const double *factors) {
  double *own = QO_NEW(b->arena, double, at.count);
  for (int64_t i = 0; i < at.count; ++i) own[i] = at.ends[i] == UNREAD ? 1 : factors[at.ends[i]];
  return qo_tensor_from_doubles(qo_builder_workspace(b), QO_F32, QO_DIMS(at.count), own);
}

// Returns what now stands for the result.
static MlirValue apply(qo_builder *b, edit e, qo_tensor *factors) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirOperation op = qo_def(e.result.value);
  int64_t rank = qo_rank(qo_type(e.result.value));
  qo_weighted_op layer;
  qo_range bounds;
  if (e.kind == WEIGHTS && qo_weighted_op_of(op, &layer)) {
    qo_set_constant_operand(b, op, e.operand,
                            qo_multiply(ws, qo_const_tensor(b, qo_operand(op, e.operand)),
                                        qo_along_weights(ws, &layer, factors)));
  } else if (e.kind == BIAS) {
    qo_set_constant_operand(
        b, op, e.operand, qo_multiply(ws, qo_const_tensor(b, qo_operand(op, e.operand)), factors));
  } else if (e.kind == CEILING && qo_activation_bounds(op, &bounds)) {
    qo_tensor *ceilings = qo_multiply(ws, factors, qo_scalar(ws, QO_F32, bounds.max));
    qo_insert_before(b, op);
    MlirValue capped = qo_spell_capped_relu(b, op, qo_operand(op, qo_describe(op).input),
                                            qo_along_axis(ws, ceilings, e.result.axis, rank));
    qo_replace(b, op, capped);
    return capped;
  } else {
    qo_set_elementwise_constant(b, op, e.operand,
                                qo_binary(ws, e.kind == DIVISOR ? QO_DIVIDE : QO_MULTIPLY,
                                          qo_elementwise_constant(b, op, e.operand, rank),
                                          qo_along_axis(ws, factors, e.result.axis, rank)));
  }
  return e.result.value;
}

MlirValue qo_scale_along_path(qo_builder *b, const qo_channel_path *path, const double *factors) {
  MlirValue end = path->end;
  for (int64_t i = 0; i < path->edits.count; ++i) {
    edit e = path->edits.at[i];
    MlirValue result = apply(b, e, factors_at(b, e.result, factors));
    if (QO_SAME(e.result.value, path->end)) end = result;
  }
  return end;
}
