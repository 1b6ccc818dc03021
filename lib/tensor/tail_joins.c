// Shortens a tail, without changing a bit of what it gives.
#include "lib/tensor/tail_draft.h"

#include "lib/tensor/half.h"

#include <math.h>
#include <string.h>

enum { MAX_FLOAT_SHIFT = 1 << 20 };

//===--- Rows ---------------------------------------------------------------------------------===//

// NULL without room.
static int32_t *take_words(qo_tail_draft *d, int64_t count) {
  count = qo_divide_up(count, QO_MAX_LANES) * QO_MAX_LANES;
  if (d->word_count + count > QO_TAIL_WORDS) return NULL;
  d->word_count += count;
  return d->room->words + d->word_count - count;
}

qo_tail_row qo_tail_scalar(qo_tail_draft *d, int32_t bits) {
  d->is_too_long |= d->scalar_count == QO_COUNT(d->room->scalars);
  int32_t *copies = d->room->scalars[d->is_too_long ? 0 : d->scalar_count++];
  for (int64_t i = 0; i < QO_MAX_LANES; ++i) copies[i] = bits;
  return (qo_tail_row){qo_keep_for(d->result, copies, QO_MAX_LANES * sizeof *copies)};
}

static int32_t bits_of(float x) { return (int32_t)qo_f32_bits(x); }

static float float_at(qo_tail_row row, int64_t column) {
  return qo_f32_from_bits((uint32_t)row.values[column & row.mask]);
}

static int64_t length_of(const qo_tail_draft *d, qo_tail_row row) {
  return row.mask ? d->width : 1;
}

static bool is_known(const qo_tail_draft *d, qo_tail_row row) {
  return !row.mask || !d->has_unknown_rows;
}

// A row of the `length` values in `words`.
static qo_tail_row finish_row(qo_tail_draft *d, const int32_t *words, int64_t length) {
  if (length == 1) return qo_tail_scalar(d, words[0]);
  return (qo_tail_row){qo_keep_for(d->result, words, (size_t)length * sizeof *words), .mask = -1};
}

static bool takes_row(const qo_tail_step *step, qo_lane_op op) {
  return step->op == op && step->slot == QO_NO_SLOT;
}

static bool adds_constant(const qo_tail_step *step) {
  return takes_row(step, QO_LANE_ADD_I32) && step->rows[0].mask == 0;
}

//===--- What leads to a narrowing ------------------------------------------------------------===//

static bool is_bound(const qo_tail_step *step) {
  return takes_row(step, QO_LANE_AT_LEAST_F32) || takes_row(step, QO_LANE_AT_MOST_F32);
}

// Whether `step` keeps the order of numbers, and makes NaN of none.
static bool rises(const qo_tail_draft *d, const qo_tail_step *step) {
  bool adds = takes_row(step, QO_LANE_ADD_F32);
  if (!adds && !takes_row(step, QO_LANE_MULTIPLY_F32) && !takes_row(step, QO_LANE_DIVIDE_F32))
    return false;
  int64_t fitting = 0, length = length_of(d, step->rows[0]);
  for (int64_t i = 0; i < length; ++i) {
    float operand = float_at(step->rows[0], i);
    fitting += operand > (adds ? -INFINITY : 0) && operand < INFINITY ? 1 : 0;
  }
  return fitting == length && is_known(d, step->rows[0]);
}

// What steps that rise make of `x`.
static float follow(const qo_tail_step *step, const qo_tail_step *end, float x, int64_t column) {
  for (; step < end; ++step) {
    float y = float_at(step->rows[0], column);
    x = step->op == QO_LANE_ADD_F32 ? x + y : step->op == QO_LANE_MULTIPLY_F32 ? x * y : x / y;
  }
  return x;
}

// clamp(f(max(x, a)), low, high) -> clamp(f(x), clamp(f(a), low, high), high), where f rises. It is
// the steps from `bound` to `end`.
static bool absorb_bound(qo_tail_draft *d, const qo_tail_step *bound, const qo_tail_step *end,
                         qo_tail_step *narrowing) {
  qo_tail_row *low = &narrowing->rows[0], *high = &narrowing->rows[1];
  int64_t length = QO_MAX(length_of(d, *low), length_of(d, *high));
  for (const qo_tail_step *step = bound; step < end; ++step)
    length = QO_MAX(length, length_of(d, step->rows[0]));
  int32_t *limits = is_known(d, bound->rows[0]) ? take_words(d, length) : NULL;
  if (!limits) return false;
  for (int64_t i = 0; i < length; ++i) {
    float limit = follow(bound + 1, end, float_at(bound->rows[0], i), i);
    limits[i] = bits_of(QO_MIN(QO_MAX(limit, float_at(*low, i)), float_at(*high, i)));
  }
  *(bound->op == QO_LANE_AT_LEAST_F32 ? low : high) = finish_row(d, limits, length);
  return true;
}

// Takes the rounding and the bounds among the steps before `end` into `narrowing`. Returns their
// new end.
static qo_tail_step *absorb_steps(qo_tail_draft *d, qo_tail_step *end, qo_tail_step *narrowing) {
  qo_int_range range = qo_dtype_range((qo_dtype)narrowing->narrowing->map.parameter);
  narrowing->rows[0] = qo_tail_scalar(d, bits_of((float)range.low));
  narrowing->rows[1] = qo_tail_scalar(d, bits_of((float)range.high));
  if (end > d->steps && end[-1].op == QO_LANE_ROUND_F32) {
    --end;
    narrowing->op = QO_LANE_ROUND_TO_NARROW;
  }
  for (qo_tail_step *step = end; step > d->steps;) {
    --step;
    if (is_bound(step) && absorb_bound(d, step, end, narrowing)) {
      memmove(step, step + 1, (size_t)(--end - step) * sizeof *step);
    } else if (!rises(d, step)) {
      narrowing->meets_no_nan = step->op == QO_LANE_I32_TO_F32;
      break;
    }
  }
  return end;
}

static void absorb_into_narrowings(qo_tail_draft *d) {
  qo_tail_step *end = d->steps;
  for (int64_t i = 0; i < d->count; ++i) {
    qo_tail_step step = d->steps[i];
    if (step.op == QO_LANE_F32_TO_NARROW) end = absorb_steps(d, end, &step);
    *end++ = step;
  }
  d->count = end - d->steps;
}

//===--- Runs of steps ------------------------------------------------------------------------===//
// Going from one step to the next costs about as much as a step, so the commonest runs are joined.
// Each of these makes `first` stand for a run, and returns the step after it; or else NULL.

static const int32_t zeros[QO_MAX_LANES];

static qo_tail_step *join_shifts(qo_tail_step *first, qo_tail_step *next, const qo_tail_step *end) {
  for (; next < end && adds_constant(next); ++next)
    first->shift = (int32_t)((uint32_t)first->shift + (uint32_t)next->rows[0].values[0]);
  return next;
}

static qo_tail_step *join_narrowing(qo_tail_step *first, const qo_tail_step *end) {
  qo_tail_step *next = join_shifts(first, first + 1, end);
  if (first->op != QO_LANE_ROUND_TO_NARROW || next == end || next->op != QO_LANE_I32_TO_F32 ||
      first->shift < -MAX_FLOAT_SHIFT || first->shift > MAX_FLOAT_SHIFT)
    return next;
  first->gives_floats = true;
  first->scale = 1;
  ++next;
  if (next == end || !takes_row(next, QO_LANE_MULTIPLY_F32) || next->rows[0].mask) return next;
  memcpy(&first->scale, next->rows[0].values, sizeof first->scale);
  return next + 1;
}

static qo_tail_step *join_float_bounds(qo_tail_step *first, const qo_tail_step *end) {
  if (end - first < 2 || !takes_row(first, QO_LANE_AT_LEAST_F32) ||
      !takes_row(first + 1, QO_LANE_AT_MOST_F32))
    return NULL;
  first->op = QO_LANE_CLAMP_F32;
  first->rows[1] = first[1].rows[0];
  return first + 2;
}

static qo_tail_step *join_integer_bounds(qo_tail_step *first, const qo_tail_step *end) {
  qo_tail_step *low = takes_row(first, QO_LANE_ADD_I32) ? first + 1 : first;
  if (end - low < 2 || !takes_row(low, QO_LANE_MAXIMUM_I32) ||
      !takes_row(low + 1, QO_LANE_MINIMUM_I32))
    return NULL;
  first->op = QO_LANE_CLAMP_I32;
  first->rows[1] = low[0].rows[0];
  first->rows[2] = low[1].rows[0];
  if (low == first) first->rows[0] = (qo_tail_row){zeros};
  return join_shifts(first, low + 2, end);
}

// The integers of `row` as floats, or no row unless that is exact.
static qo_tail_row as_floats(qo_tail_draft *d, qo_tail_row row) {
  int64_t length = length_of(d, row);
  int32_t *words = is_known(d, row) ? take_words(d, length) : NULL;
  for (int64_t i = 0; words && i < length; ++i) {
    if (row.values[i] < -QO_MAX_WHOLE || row.values[i] > QO_MAX_WHOLE) return (qo_tail_row){0};
    words[i] = bits_of((float)row.values[i]);
  }
  return words ? finish_row(d, words, length) : (qo_tail_row){0};
}

static qo_tail_step *join_rescaling(qo_tail_draft *d, qo_tail_step *first,
                                    const qo_tail_step *end) {
  qo_tail_step joined = {QO_LANE_RESCALE, QO_NO_SLOT}, *step = first;
  joined.takes_floats = step->op == QO_LANE_WHOLE_TO_I32;
  if (joined.takes_floats) ++step;
  if (step < end && takes_row(step, QO_LANE_ADD_I32)) joined.rows[0] = step++->rows[0];
  if (end - step < 2 || step->op != QO_LANE_I32_TO_F32 ||
      !takes_row(step + 1, QO_LANE_MULTIPLY_F32))
    return NULL;
  joined.rows[1] = step[1].rows[0];
  step += 2;
  if (step < end && takes_row(step, QO_LANE_ADD_F32)) joined.rows[2] = step++->rows[0];
  if (joined.takes_floats && joined.rows[0].values) {
    joined.rows[0] = as_floats(d, joined.rows[0]);
    if (!joined.rows[0].values) return NULL;
  }
  *first = joined;
  return step;
}

static qo_tail_step *join_residual(qo_tail_step *first, const qo_tail_step *end) {
  if (end - first < 3 || first->op != QO_LANE_SAVE || first[1].op != QO_LANE_READ ||
      first[2].op != QO_LANE_ADD_F32 || first[2].slot != first->slot)
    return NULL;
  for (const qo_tail_step *later = first + 3; later < end; ++later)
    if (later->slot == first->slot) return NULL;
  *first = first[1];
  first->op = QO_LANE_READ_AND_ADD;
  return first + 3;
}

void qo_tail_join_steps(qo_tail_draft *d) {
  absorb_into_narrowings(d);
  int64_t count = 0;
  for (qo_tail_step *step = d->steps, *end = step + d->count, *next; step < end; step = next) {
    next = step->narrowing ? join_narrowing(step, end) : join_float_bounds(step, end);
    if (!next) next = join_integer_bounds(step, end);
    if (!next) next = join_rescaling(d, step, end);
    if (!next) next = join_residual(step, end);
    if (!next) next = step + 1;
    d->steps[count++] = *step;
  }
  d->count = count;
}
