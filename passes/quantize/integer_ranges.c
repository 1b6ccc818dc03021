#include "passes/quantize/integer_ranges.h"

#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/quantizer.h"
#include "passes/quantize/weighted_op.h"
#include "quant-opt/eval.h"

#include <math.h>

// On a stats op: its range before it was placed.
#define CALIBRATED_ATTR "tf_quant.calibrated"
// A row of scores that are all lower is masked as a whole.
#define MASKED (-9999)
// How much lower than on the data the best score of a row may be.
#define SCORE_MARGIN 2

#define EVERYTHING ((qo_range){-INFINITY, INFINITY})
#define NOTHING ((qo_range){INFINITY, -INFINITY})

static qo_range hull(qo_range a, qo_range b) {
  return (qo_range){fmin(a.min, b.min), fmax(a.max, b.max)};
}

static qo_range overlap(qo_range a, qo_range b) {
  return (qo_range){fmax(a.min, b.min), fmin(a.max, b.max)};
}

static qo_range with_zero(qo_range range) { return hull(range, (qo_range){0, 0}); }

typedef struct value_notes {
  bool is_read;
  qo_range needed;
  struct value_notes *leader; // Towards the one that stands for all values of its scale.
  qo_range shared;
} value_notes;

// What a softmax reads.
typedef struct {
  qo_range all, best; // Of the scores, and of the best in each row.
  int64_t classes;
} scores;

typedef struct {
  qo_builder *b;
  qo_kernel_hook *kernel_facts;
  const qo_map *scores; // By op.
  qo_map notes;         // By value.
} placing;

static value_notes *notes_of(placing *p, MlirValue value) {
  return QO_MAP_SLOT(p->b->arena, &p->notes, value.ptr, value_notes);
}

static bool is_integer_layer(MlirOperation op) {
  return qo_is_call_of_kind(op, QO_IN_PLACE) && qo_is_quantizable(op);
}

static bool shares_scale(MlirOperation op) {
  return !qo_is_call_of_kind(op, QO_IN_PLACE) && qo_can_share_scale(op) &&
         qo_role_of(op) != QO_ROLE_SHAPE;
}

static int64_t bits_of(MlirOperation op) { return qo_precision_of(op).activation_bits; }
static qo_kernel_facts facts_of(placing *p, MlirOperation op) {
  return p->kernel_facts(op, bits_of(op));
}

//===--- Stats ops ----------------------------------------------------------------------------===//

// Those of the layer that gives the value, or else of one that reads it.
static int64_t width_of(MlirOperation stats) {
  MlirOperation source = qo_def(qo_operand(stats, 0));
  if (is_integer_layer(source)) return bits_of(source);
  QO_FOR_EACH_USE(use, qo_result(stats, 0)) {
    if (is_integer_layer(mlirOpOperandGetOwner(use))) return bits_of(mlirOpOperandGetOwner(use));
  }
  return QO_MAX(qo_as_int(qo_attr(stats, QO_BITS_ATTR)), 8);
}

static bool extremes_of(qo_builder *b, MlirValue constant, qo_range *out_range) {
  qo_tensor *values = qo_compute(qo_builder_workspace(b), qo_const_tensor(b, constant));
  if (!values || values->dtype != QO_F32 || values->count == 0) return false;
  *out_range = qo_range_of(qo_tensor_data(values), values->count);
  return true;
}

// Each use has a range of its own.
static void add_stats_to_constants(qo_builder *b, MlirOperation op) {
  qo_layer layer = qo_layer_of(b, op);
  for (int64_t i = 0; i < qo_operand_count(op) && layer.role != QO_ROLE_ACTIVATION; ++i) {
    qo_range range;
    if (i == layer.weights || i == layer.bias || !extremes_of(b, qo_operand(op, i), &range))
      continue;
    qo_insert_before(b, op);
    qo_set_operand(b, op, i, qo_build_stats(b, qo_operand(op, i), range.min, range.max));
  }
}

static void start_from_calibration(qo_builder *b, MlirOperation stats) {
  int64_t bits = width_of(stats);
  qo_set_attr(b, stats, QO_BITS_ATTR, qo_i64_attr(b->context, bits));
  if (!qo_has_attr(stats, CALIBRATED_ATTR)) {
    qo_range range = bits == 16 ? qo_wide_range_of_stats(stats) : qo_range_of_stats(stats);
    qo_set_attr(b, stats, CALIBRATED_ATTR, qo_range_attr(b->context, range));
    qo_set_attr(b, stats, QO_WIDE_RANGE_ATTR, (MlirAttribute){0});
  }
  qo_set_attr(b, stats, "layerStats", qo_attr(stats, CALIBRATED_ATTR));
}

// A layer without weights that lies between float ops would only cost casts and precision.
static bool lies_between_float_ops(qo_builder *b, MlirOperation op) {
  if (qo_role_has_weights(qo_role_of(op))) return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue x = qo_operand(qo_match(qo_operand(op, i), QO_STATS), 0);
    if (!QO_IS_NULL(x) && !qo_is_constant_op(qo_def(x)) &&
        (QO_IS_NULL(qo_def(x)) || !qo_float_reason(b, qo_def(x))))
      return false;
  }
  MlirOperation stats = qo_only_user(qo_result(op, 0));
  if (!qo_is(stats, QO_STATS)) return false;
  QO_FOR_EACH_USE(use, qo_result(stats, 0)) {
    if (!qo_float_reason(b, mlirOpOperandGetOwner(use))) return false;
  }
  return true;
}

//===--- What a softmax discards --------------------------------------------------------------===//

static void watch_scores(qo_workspace *ws QO_UNUSED, void *state, qo_sighting seen) {
  qo_tensor *x = seen.values;
  scores *s = state;
  int64_t classes = x->shape.count ? x->shape.at[x->shape.count - 1] : 1;
  s->classes = QO_MAX(s->classes, classes);
  for (int64_t first = 0; first < x->count; first += classes) {
    qo_range row = qo_range_of((const float *)qo_tensor_data(x) + first, classes);
    s->all = hull(s->all, row);
    if (row.max > MASKED) s->best = hull(s->best, (qo_range){row.max, row.max});
  }
}

void qo_watch_scores(qo_inquiry q, MlirOperation module, qo_kernel_hook *kernel_facts) {
  qo_ops ops = qo_collect(q.b->arena, module, NULL);
  for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op) {
    if (!is_integer_layer(*op) || !(kernel_facts(*op, bits_of(*op)).softmax_factor > 0)) continue;
    scores *s = QO_MAP_SLOT(q.arena, q.findings, op->ptr, scores);
    s->all = s->best = NOTHING;
    qo_study_watch(q.study, (qo_watch){{*op, 0}, watch_scores, s});
  }
}

// All scores below it together get less than half a step of the result.
static qo_range needed_scores(placing *p, MlirOperation softmax, const scores *s) {
  if (s->best.min > s->best.max) return EVERYTHING;
  double reach = log(ldexp((double)s->classes, (int)bits_of(softmax) + 1)) + SCORE_MARGIN;
  double floor = s->best.min - reach / facts_of(p, softmax).softmax_factor;
  MlirOperation stats = qo_match(qo_operand(softmax, 0), QO_STATS);
  // With a mask among them, the range that was found says little about the other scores.
  if (s->all.min < MASKED && !QO_IS_NULL(stats))
    qo_set_stats_range(p->b, stats, (qo_range){MASKED, s->all.max + SCORE_MARGIN});
  return (qo_range){floor, INFINITY};
}

//===--- What readers need --------------------------------------------------------------------===//

static qo_range needed_of(placing *p, MlirValue value) {
  const value_notes *notes = notes_of(p, value);
  return notes->is_read ? notes->needed : EVERYTHING;
}

// What the activation `op` leaves as it is in some element.
static qo_range loosest_bounds(MlirOperation op) {
  qo_range bounds = EVERYTHING;
  qo_activation_bounds(op, &bounds);
  return bounds;
}

static qo_range needed_by(placing *p, MlirOperation op, int64_t index) {
  qo_description is = qo_describe(op);
  qo_range later = NOTHING;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    later = hull(later, needed_of(p, qo_result(op, i)));
  if (qo_is(op, QO_STATS)) return qo_range_of_stats(op);
  if (shares_scale(op) && is.role != QO_ROLE_AVERAGE) return later;
  if (!is_integer_layer(op)) return EVERYTHING;
  if (is.role == QO_ROLE_ACTIVATION) return overlap(later, loosest_bounds(op));
  const scores *s = qo_map_get(p->scores, op.ptr);
  if (s) return needed_scores(p, op, s);
  // A term need not go lower than what takes the sum to its floor, as a mask does.
  MlirOperation other = qo_match(qo_operand(op, 1 - index), QO_STATS);
  if (is.role == QO_ROLE_ADD && !QO_IS_NULL(other))
    return (qo_range){later.min - qo_range_of_stats(other).max, INFINITY};
  return facts_of(p, op).varying;
}

static void narrow(placing *p, MlirOperation op) {
  if (qo_is(op, QO_STATS))
    qo_set_stats_range(p->b, op,
                       with_zero(overlap(qo_range_of_stats(op), needed_of(p, qo_result(op, 0)))));
  for (int64_t i = 0; i < qo_operand_count(op) && qo_role_of(op) != QO_ROLE_SHAPE; ++i) {
    if (!qo_is_f32(qo_operand_type(op, i))) continue;
    qo_range needed = with_zero(needed_by(p, op, i));
    value_notes *notes = notes_of(p, qo_operand(op, i));
    notes->needed = notes->is_read ? hull(notes->needed, needed) : needed;
    notes->is_read = true;
  }
}

//===--- One range for the values of one scale ------------------------------------------------===//

static value_notes *leader_of(placing *p, MlirValue value) {
  value_notes *notes = notes_of(p, value);
  while (notes->leader) {
    if (notes->leader->leader) notes->leader = notes->leader->leader;
    notes = notes->leader;
  }
  return notes;
}

static void join(placing *p, MlirValue x, MlirValue y) {
  if (!qo_is_f32(qo_type(x)) || !qo_is_f32(qo_type(y)) || qo_is_constant_op(qo_def(x))) return;
  value_notes *first = leader_of(p, x), *second = leader_of(p, y);
  if (first != second) second->leader = first;
}

// The range that the kernel or the table of `op` gives its result.
static bool imposes_range(placing *p, MlirOperation op, qo_range *out_range) {
  if (!is_integer_layer(op)) return false;
  qo_description is = qo_describe(op);
  if (is.role == QO_ROLE_LOOKUP) {
    if (!qo_range_of_constant(p->b, qo_operand(op, is.weights), out_range)) return false;
    double largest = fmax(-out_range->min, out_range->max);
    *out_range = (qo_range){-largest * 128 / 127, largest};
    return true;
  }
  *out_range = facts_of(p, op).fixed;
  return facts_of(p, op).has_fixed_range;
}

static void share_ranges(placing *p, qo_ops ops) {
  for (int64_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.at[i];
    if (!qo_is(op, QO_STATS) && !shares_scale(op) &&
        !(is_integer_layer(op) && facts_of(p, op).keeps_scale))
      continue;
    for (int64_t k = 0; k < qo_operand_count(op); ++k) join(p, qo_operand(op, k), qo_result(op, 0));
    for (int64_t k = 1; k < qo_result_count(op); ++k) join(p, qo_result(op, 0), qo_result(op, k));
  }
  for (int64_t i = 0; i < ops.count; ++i) {
    if (!qo_is(ops.at[i], QO_STATS)) continue;
    value_notes *leader = leader_of(p, qo_result(ops.at[i], 0));
    leader->shared = hull(leader->shared, qo_range_of_stats(ops.at[i]));
  }
  // A range that is imposed takes the place of the calibrated ones, unless they far exceed it.
  for (int64_t i = 0; i < ops.count; ++i) {
    qo_range imposed;
    if (!imposes_range(p, ops.at[i], &imposed)) continue;
    value_notes *leader = leader_of(p, qo_result(ops.at[i], 0));
    qo_range loose = {imposed.min * 1.25, imposed.max * 1.25};
    leader->shared =
        qo_range_covers(loose, leader->shared) ? imposed : hull(leader->shared, imposed);
  }
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_is(ops.at[i], QO_STATS))
      qo_set_stats_range(p->b, ops.at[i], leader_of(p, qo_result(ops.at[i], 0))->shared);
}

// Whether the range of its input, which is that of its result, lies within its bounds.
static bool is_idle(qo_builder *b, MlirOperation op) {
  MlirOperation before = qo_match(qo_operand(op, qo_describe(op).input), QO_STATS);
  qo_range bounds;
  MlirOperation after = qo_only_user(qo_result(op, 0));
  if (!is_integer_layer(qo_def(qo_operand(before, 0))) || !qo_is(after, QO_STATS) ||
      !qo_tightest_bounds(b, op, &bounds))
    return false;
  qo_range range = qo_range_of_stats(before);
  if (range.min != qo_range_of_stats(after).min || range.max != qo_range_of_stats(after).max)
    return false;
  // In 16 bits a range is symmetric.
  if (bits_of(op) == 16) range = hull(range, (qo_range){-range.max, -range.min});
  return bounds.min <= range.min && bounds.max >= range.max * (1 - 1e-6);
}

void qo_place_integer_ranges(qo_builder *b, MlirOperation module, qo_kernel_hook *kernel_facts,
                             const qo_map *watched_scores) {
  placing p = {b, kernel_facts, watched_scores};
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    if (is_integer_layer(ops.at[i]) && lies_between_float_ops(b, ops.at[i]))
      qo_keep_in_float(b, ops.at[i], "it lies between ops that do");
    if (is_integer_layer(ops.at[i])) add_stats_to_constants(b, ops.at[i]);
  }
  ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_is(ops.at[i], QO_STATS)) start_from_calibration(b, ops.at[i]);
  for (int64_t i = ops.count - 1; i >= 0; --i) narrow(&p, ops.at[i]);
  share_ranges(&p, ops);
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_role_of(ops.at[i]) == QO_ROLE_ACTIVATION)
      qo_set_attr(b, ops.at[i], QO_IDLE_ATTR,
                  is_integer_layer(ops.at[i]) && is_idle(b, ops.at[i]) ? mlirUnitAttrGet(b->context)
                                                                       : (MlirAttribute){0});
}
