#include "passes/quantize/patches.h"

#include "lib/support/random.h"
#include "quant-opt/kernels.h"

#include <stdlib.h>
#include <string.h>

// Up to here, f32 counts without gaps.
#define MAX_ELEMENTS (1 << 24)

void qo_patches_release(qo_patches *patches) {
  free(patches->offsets);
  patches->offsets = NULL;
}

static int64_t channel_stride(const qo_patches *p, qo_dims shape) {
  return qo_dims_product(qo_dims_slice(shape, p->matrix.input_axis + 1, shape.count));
}

// Output channel i picks tap `first + i` of its group's first input channel.
static bool find_taps(qo_workspace *ws, qo_patches *p, qo_tensor *numbered, int64_t first) {
  qo_weight_shape shape = p->matrix.shape;
  int64_t count = QO_MIN(shape.outputs, shape.taps - first), row = shape.inputs * shape.taps;
  qo_tensor *picks = qo_tensor_new(ws, QO_F32, QO_DIMS(shape.outputs, row));
  if (!picks) return false;
  float *ones = memset(qo_tensor_data(picks), 0, (size_t)qo_tensor_bytes(picks));
  for (int64_t i = 0; i < count; ++i) ones[i * row + first + i] = 1;
  qo_tensor *picked =
      qo_apply_weights(ws, &p->matrix, p->site, numbered, qo_from_matrix(ws, &p->matrix, picks));
  if (!picked) return false;

  p->positions = picked->shape.at[0];
  if (!p->offsets) p->offsets = qo_alloc(p->positions * shape.taps + 1, sizeof *p->offsets);
  const float *numbers = qo_tensor_data(picked);
  int64_t stride = channel_stride(p, numbered->shape), group_stride = shape.inputs * stride;
  for (int64_t position = 0; position < p->positions; ++position)
    for (int64_t i = 0; i < count; ++i) {
      int64_t offset = (int64_t)numbers[position * shape.outputs + i] - 1 -
                       qo_group_of_output(shape, i) * group_stride;
      // Only a faulty description could lead outside the input.
      bool is_inside = offset + (shape.groups * shape.inputs - 1) * stride < numbered->count;
      p->offsets[position * shape.taps + first + i] = is_inside ? (int32_t)offset : -1;
    }
  return true;
}

// Without a window, and with as many positions as the input has, each reads its own.
static bool find_own_positions(qo_patches *p, qo_dims shape) {
  qo_weight_shape weights = p->matrix.shape;
  int64_t channels = weights.groups * weights.inputs, stride = channel_stride(p, shape);
  int64_t positions = qo_dims_product(shape) / channels;
  if (weights.taps != 1 ||
      qo_element_count(qo_result_type(p->matrix.layer.op, 0)) != positions * weights.outputs)
    return false;
  p->positions = positions;
  p->offsets = qo_alloc(positions + 1, sizeof *p->offsets);
  for (int64_t i = 0; i < positions; ++i)
    p->offsets[i] = (int32_t)(i / stride * stride * channels + i % stride);
  return true;
}

bool qo_find_patches(qo_workspace *ws, qo_patches *p, qo_dims shape) {
  if (p->input_shape.count > 0 && qo_dims_equal(p->input_shape, shape)) return p->offsets;
  qo_patches_release(p);
  p->input_shape = shape;
  int64_t count = qo_dims_product(shape);
  if (count <= INT32_MAX && find_own_positions(p, shape)) return true;
  if (count >= MAX_ELEMENTS) return false;
  qo_tensor *numbered =
      qo_add(ws, qo_iota(ws, QO_F32, QO_DIMS(count), 0), qo_scalar(ws, QO_F32, 1));
  numbered = qo_compute(ws, qo_reshape(ws, numbered, shape));
  bool ok = numbered;
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t first = 0; ok && first < p->matrix.shape.taps; first += p->matrix.shape.outputs) {
    ok = find_taps(ws, p, numbered, first);
    qo_scope_end(ws, scope);
  }
  if (!ok) qo_patches_release(p);
  return ok;
}

//===--- Sampling -----------------------------------------------------------------------------===//

// One position from each of `count` stretches.
static int64_t pick_position(qo_patches *p, int64_t index, int64_t count) {
  int64_t start = index * p->positions / count, end = (index + 1) * p->positions / count;
  return start + qo_random_below(&p->random, end - start);
}

static void gather(const float *x, const int32_t *offsets, int64_t taps, int64_t channels,
                   int64_t stride, float *out) {
  for (int64_t tap = 0; tap < taps; ++tap, out += channels) {
    if (offsets[tap] < 0)
      memset(out, 0, (size_t)channels * sizeof *out);
    else if (stride == 1)
      memcpy(out, &x[offsets[tap]], (size_t)channels * sizeof *out);
    else
      for (int64_t c = 0; c < channels; ++c) out[c] = x[offsets[tap] + c * stride];
  }
}

// Padding has a weight of 0, and every other element one above it.
static qo_tensor *roots_of_means(qo_workspace *ws, qo_tensor *weights) {
  qo_tensor *sums = qo_reduce_keeping_axes(ws, QO_ADD, weights, QO_DIMS(1, 2));
  qo_tensor *taps = qo_unary(ws, QO_SIGN, qo_slice_axis(ws, weights, 2, 0, 1));
  taps = qo_maximum(ws, qo_reduce_keeping_axes(ws, QO_ADD, taps, QO_DIMS(1)),
                    qo_scalar(ws, QO_F32, 1));
  qo_tensor *counts = qo_multiply(ws, taps, qo_scalar(ws, QO_F32, (double)weights->shape.at[2]));
  return qo_unary(ws, QO_SQRT, qo_divide(ws, sums, counts));
}

qo_tensor *qo_sample_patches(qo_workspace *ws, qo_patches *p, qo_tensor *input, qo_tensor *weights,
                             int64_t limit) {
  if (!qo_find_patches(ws, p, input->shape)) return NULL;
  int64_t count = QO_MIN(p->positions, limit), taps = p->matrix.shape.taps;
  int64_t channels = p->matrix.shape.groups * p->matrix.shape.inputs;
  qo_tensor *patches = qo_tensor_new(ws, QO_F32, QO_DIMS(count, taps, channels));
  qo_tensor *their_weights = patches && weights ? qo_tensor_new(ws, QO_F32, patches->shape) : NULL;
  int64_t stride = channel_stride(p, input->shape);
  for (int64_t row = 0; patches && row < count; ++row) {
    const int32_t *offsets = &p->offsets[pick_position(p, row, count) * taps];
    gather(qo_tensor_data(input), offsets, taps, channels, stride,
           (float *)qo_tensor_data(patches) + row * taps * channels);
    if (their_weights)
      gather(qo_tensor_data(weights), offsets, taps, channels, stride,
             (float *)qo_tensor_data(their_weights) + row * taps * channels);
  }
  return their_weights ? qo_compute(ws, qo_multiply(ws, patches, roots_of_means(ws, their_weights)))
                       : patches;
}
