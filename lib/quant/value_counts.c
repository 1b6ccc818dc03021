#include "lib/quant/value_counts.h"

#include "lib/tensor/loops.h"

#include <math.h>
#include <string.h>

// A bin is named by the exponent and the first 6 bits of the mantissa.
#define KEY_SHIFT 17
// How many values of a sample stand for its usual ones. Every so many of those say what is usual.
#define ESTIMATING_VALUES 4096
#define SCOUT_SHARE 8

static int key_of(float distance) {
  uint32_t bits;
  memcpy(&bits, &distance, sizeof bits);
  return (int)((bits & INT32_MAX) >> KEY_SHIFT);
}

double qo_tail_distance(const qo_tail *tail, int bin) {
  int key = key_of(tail->reach) - bin;
  if (bin == 0 || key < 0) return bin == 0 ? tail->reach : 0;
  uint32_t bits = (uint32_t)key << KEY_SHIFT | 1U << (KEY_SHIFT - 1);
  float middle;
  memcpy(&middle, &bits, sizeof middle);
  return middle;
}

int qo_tail_bins_beyond(const qo_tail *tail, double distance) {
  if (!(distance < tail->reach)) return 0;
  int bin = key_of(tail->reach) - key_of((float)distance);
  if (bin >= QO_TAIL_BINS) return QO_TAIL_BINS;
  return qo_tail_distance(tail, bin) > distance ? bin + 1 : bin;
}

static void extend(qo_tail *tail, float reach) {
  if (reach <= tail->reach) return;
  size_t shift = (size_t)QO_MIN(key_of(reach) - key_of(tail->reach), QO_TAIL_BINS);
  memmove(tail->counts + shift, tail->counts, (QO_TAIL_BINS - shift) * sizeof *tail->counts);
  memset(tail->counts, 0, shift * sizeof *tail->counts);
  tail->reach = reach;
}

static void merge_tail(qo_tail *tail, const qo_tail *other) {
  extend(tail, other->reach);
  int shift = key_of(tail->reach) - key_of(other->reach);
  for (int bin = shift; bin < QO_TAIL_BINS; ++bin) tail->counts[bin] += other->counts[bin - shift];
  tail->sum += other->sum;
  tail->squares += other->squares;
}

void qo_merge_value_counts(qo_value_counts *counts, const qo_value_counts *other) {
  merge_tail(&counts->below, &other->below);
  merge_tail(&counts->above, &other->above);
  counts->total += other->total;
  counts->samples += other->samples;
}

//===--- One sample ---------------------------------------------------------------------------===//

static qo_tail tail_up_to(double reach) {
  reach = fmax(reach, 0);
  return (qo_tail){(float)reach, .sum = reach, .squares = reach * reach};
}

// The tails already reach `value`.
static void count_value(qo_value_counts *c, float value, float weight) {
  if (value == 0) return;
  qo_tail *tail = value < 0 ? &c->below : &c->above;
  int bin = key_of(tail->reach) - key_of(value);
  if (bin < QO_TAIL_BINS) tail->counts[bin] += weight;
  c->total += weight;
}

QO_HOT static void count_outside(qo_value_counts *c, const float *values, const float *weights,
                                 int64_t count, float low, float high) {
  enum { BLOCK = 32 };
  for (int64_t first = 0; first < count; first += BLOCK) {
    int outside = first + BLOCK > count ? 1 : 0;
    if (!outside)
#pragma GCC unroll 1
      for (int i = 0; i < BLOCK; ++i)
        outside |= (values[first + i] < low ? -1 : 0) | (values[first + i] > high ? -1 : 0);
    for (int64_t i = first; outside && i < QO_MIN(first + BLOCK, count); ++i)
      if (values[i] < low || values[i] > high) count_value(c, values[i], weights ? weights[i] : 1);
  }
}

// One that shares no factor with the count meets every channel equally often.
static int64_t stride_for(int64_t count) {
  for (int64_t stride = QO_MAX(count / ESTIMATING_VALUES, 1);; ++stride) {
    int64_t a = count, b = stride;
    for (int64_t rest = a % b; rest != 0; rest = a % b) a = b, b = rest;
    if (b == 1) return stride;
  }
}

void qo_count_values(qo_value_counts *counts, const float *values, const float *weights,
                     int64_t count) {
  qo_range range = qo_range_of(values, count);
  if (count == 0 || !isfinite(range.min) || !isfinite(range.max)) return;
  qo_value_counts sample = {tail_up_to(-range.min), tail_up_to(range.max), .samples = 1};
  int64_t stride = stride_for(count), first = counts->samples % stride;
  float low = 0, high = 0;
  for (int64_t i = first; i < count; i += stride * SCOUT_SHARE) {
    low = QO_MIN(values[i], low);
    high = QO_MAX(values[i], high);
  }
  for (int64_t i = first; i < count; i += stride)
    if (values[i] >= low && values[i] <= high)
      count_value(&sample, values[i], (float)stride * (weights ? weights[i] : 1));
  count_outside(&sample, values, weights, count, low, high);
  qo_merge_value_counts(counts, &sample);
}
