#include "passes/quantize/patches.h"

#include "quant-opt/kernels.h"

#include <math.h>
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
  int64_t group_stride = shape.inputs * channel_stride(p, numbered->shape);
  for (int64_t position = 0; position < p->positions; ++position)
    for (int64_t i = 0; i < count; ++i) {
      int64_t offset = (int64_t)numbers[position * shape.outputs + i] - 1 -
                       qo_group_of_output(shape, i) * group_stride;
      // Only a faulty description could lead outside the input.
      bool is_inside =
          offset + (shape.groups * shape.inputs - 1) * channel_stride(p, numbered->shape) <
          numbered->count;
      p->offsets[position * shape.taps + first + i] = is_inside ? (int32_t)offset : -1;
    }
  return true;
}

static bool find_offsets(qo_workspace *ws, qo_patches *p, qo_tensor *input) {
  if (p->input_shape.count > 0 && qo_dims_equal(p->input_shape, input->shape)) return p->offsets;
  qo_patches_release(p);
  p->input_shape = input->shape;
  if (input->count >= MAX_ELEMENTS) return false;
  qo_tensor *numbered =
      qo_add(ws, qo_iota(ws, QO_F32, QO_DIMS(input->count), 0), qo_scalar(ws, QO_F32, 1));
  numbered = qo_compute(ws, qo_reshape(ws, numbered, input->shape));
  bool ok = numbered;
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t first = 0; ok && first < p->matrix.shape.taps; first += p->matrix.shape.outputs) {
    ok = find_taps(ws, p, numbered, first);
    qo_scope_end(ws, scope);
  }
  if (!ok) qo_patches_release(p);
  return ok;
}

// One position from each of `count` stretches.
static int64_t pick_position(qo_patches *p, int64_t index, int64_t count) {
  p->seed = p->seed * UINT64_C(6364136223846793005) + 1;
  int64_t start = index * p->positions / count, end = (index + 1) * p->positions / count;
  return start + (int64_t)(p->seed >> 33) % (end - start);
}

static float root_of_mean(const qo_patches *p, const float *weights, const int32_t *offsets,
                          int64_t stride) {
  qo_weight_shape shape = p->matrix.shape;
  double sum = 0, count = 0;
  for (int64_t tap = 0; tap < shape.taps; ++tap)
    for (int64_t channel = 0; offsets[tap] >= 0 && channel < shape.groups * shape.inputs;
         ++channel, ++count)
      sum += weights[offsets[tap] + channel * stride];
  return count > 0 ? (float)sqrt(sum / count) : 1;
}

qo_tensor *qo_sample_patches(qo_workspace *ws, qo_patches *p, qo_tensor *input, qo_tensor *weights,
                             int64_t limit) {
  if (!find_offsets(ws, p, input)) return NULL;
  qo_weight_shape shape = p->matrix.shape;
  int64_t count = QO_MIN(p->positions, limit), channels = shape.groups * shape.inputs;
  qo_tensor *patches = qo_tensor_new(ws, QO_F32, QO_DIMS(count, channels * shape.taps));
  if (!patches) return NULL;
  const float *x = qo_tensor_data(input);
  float *out = qo_tensor_data(patches);
  int64_t stride = channel_stride(p, input->shape);
  for (int64_t row = 0; row < count; ++row) {
    const int32_t *offsets = &p->offsets[pick_position(p, row, count) * shape.taps];
    float factor = weights ? root_of_mean(p, qo_tensor_data(weights), offsets, stride) : 1;
    for (int64_t channel = 0; channel < channels; ++channel)
      for (int64_t tap = 0; tap < shape.taps; ++tap)
        *out++ = offsets[tap] < 0 ? 0 : factor * x[offsets[tap] + channel * stride];
  }
  return patches;
}
