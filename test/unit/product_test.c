#include "tensors.h"

#include "lib/tensor/fixed_math.h"
#include "lib/tensor/fixed_point.h"
#include "lib/tensor/tiles.h"

// A test that runs with the kernels of each instruction set that the processor has.
#define KERNEL_TEST(name)                                                                          \
  static void name##_with_isa(qo_workspace *ws);                                                   \
  TENSOR_TEST(name) {                                                                              \
    for (ws->isa = QO_ISA_PORTABLE; ws->isa <= qo_best_isa(); ++ws->isa)                           \
      if (qo_tile_kernel_for(ws->isa)) name##_with_isa(ws);                                        \
  }                                                                                                \
  static void name##_with_isa(qo_workspace *ws)

// The definition, for NHWC and HWIO. All values are small integers, so every type is exact.
static qo_tensor *convolve_slowly(qo_workspace *ws, qo_tensor *x, qo_tensor *w,
                                  const qo_convolution *c, qo_dims shape) {
  qo_tensor *y = qo_tensor_new(ws, QO_I64, shape);
  const int64_t *xs = qo_tensor_data(qo_convert(ws, x, QO_I64)), *in = x->shape.at;
  const int64_t *weights = qo_tensor_data(qo_convert(ws, w, QO_I64)), *kernel = w->shape.at;
  const qo_window *window = &c->window;
  for (int64_t i = 0; i < y->count; ++i) {
    qo_dims at = qo_tensor_coordinates(y, i);
    int64_t group = at.at[3] / (shape.at[3] / c->feature_groups), sum = 0;
    for (int64_t tap = 0; tap < kernel[0] * kernel[1]; ++tap) {
      int64_t row = at.at[1] * window->strides.at[0] - window->low.at[0] +
                    tap / kernel[1] * window->window_dilations.at[0];
      int64_t column = at.at[2] * window->strides.at[1] - window->low.at[1] +
                       tap % kernel[1] * window->window_dilations.at[1];
      if (row < 0 || row >= in[1] || column < 0 || column >= in[2]) continue;
      const int64_t *pixel =
          xs + ((at.at[0] * in[1] + row) * in[2] + column) * in[3] + group * kernel[2];
      for (int64_t k = 0; k < kernel[2]; ++k)
        sum += pixel[k] * weights[(tap * kernel[2] + k) * kernel[3] + at.at[3]];
    }
    ((int64_t *)qo_tensor_data(y))[i] = sum;
  }
  return y;
}

static const struct {
  int64_t images, height, width, depth, groups, columns, window, stride, dilation, padding;
} cases[] = {
    {1, 9, 11, 3, 1, 8, 3, 2, 1, 1},   {2, 7, 5, 20, 1, 40, 1, 1, 1, 0},
    {1, 8, 8, 5, 3, 17, 2, 1, 3, 2},   {2, 12, 9, 1, 19, 1, 3, 1, 1, 1},
    {1, 9, 14, 1, 4, 3, 5, 2, 2, 4},   {1, 6, 7, 2, 1, 1, 2, 1, 1, -1},
    {1, 20, 20, 1, 8, 1, 3, 3, 1, -2}, {1, 7, 7, 130, 1, 150, 3, 1, 1, 1},
    {1, 40, 40, 8, 1, 24, 1, 1, 1, 0}, {1, 5, 6, 1, 112, 1, 3, 1, 1, 1},
    {1, 3, 3, 9, 2, 60, 1, 1, 1, 0},   {2, 9, 23, 1, 36, 1, 5, 2, 1, 2},
    {1, 8, 13, 1, 72, 1, 7, 1, 1, 3},  {1, 3, 230, 1, 17, 1, 2, 1, 1, 0},
    {1, 9, 9, 1, 3, 2, 4, 2, 1, -1},   {1, 6, 9, 1, 1, 67, 3, 1, 1, 1},
};

static void check_cases(qo_workspace *ws, qo_dtype operands, qo_dtype sums,
                        int64_t largest_weight) {
  for (int64_t i = 0; i < QO_COUNT(cases); ++i) {
    qo_scope scope = qo_scope_begin(ws);
    __typeof__(cases[0]) t = cases[i];
    qo_tensor *x = scrambled(ws, operands, QO_DIMS(t.images, t.height, t.width, t.groups * t.depth),
                             -128, 127);
    qo_tensor *w =
        scrambled(ws, operands, QO_DIMS(t.window, t.window, t.depth, t.groups * t.columns),
                  -largest_weight, largest_weight);
    qo_convolution c = {.window = {.strides = QO_DIMS(t.stride, t.stride),
                                   .low = QO_DIMS(t.padding, t.padding),
                                   .high = QO_DIMS(t.padding, 1),
                                   .window_dilations = QO_DIMS(t.dilation, t.dilation)},
                        .feature_groups = t.groups};
    qo_tensor *bias = scrambled(ws, sums, QO_DIMS(t.groups * t.columns), -9, 9);
    qo_tensor *y = qo_add(ws, qo_convolve(ws, x, w, &c, sums), bias);
    assert_non_null(y);
    qo_tensor *expected = qo_convert(ws, convolve_slowly(ws, x, w, &c, y->shape), sums);
    assert_same_bytes(y, qo_add(ws, expected, bias));
    // Now with the weights that were packed before.
    assert_same_bytes(qo_add(ws, qo_convolve(ws, x, w, &c, sums), bias), y);
    qo_scope_end(ws, scope);
  }
}

KERNEL_TEST(convolutions_follow_their_definition) {
  qo_workspace_set_threads(ws, 2);
  check_cases(ws, QO_F32, QO_F32, 50);
  check_cases(ws, QO_F64, QO_F64, 127);
  check_cases(ws, QO_I8, QO_I32, 127);
  check_cases(ws, QO_I8, QO_I8, 127);
  check_cases(ws, QO_I16, QO_I32, 3000);
  check_cases(ws, QO_I32, QO_I64, 1000000);
}

static uint64_t next_below(uint64_t *state, uint64_t limit) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (*state >> 33) % limit;
}
#define ANY(low, high) ((int64_t)(low) + (int64_t)next_below(&seed, (high) - (low) + 1))

KERNEL_TEST(dilating_the_input_is_the_same_as_padding_between_it) {
  uint64_t seed = 1;
  for (int round = 0; round < 60; ++round) {
    qo_dtype dtype = round % 2 ? QO_F32 : QO_I32;
    int64_t values[11];
    for (int64_t i = 0; i < QO_COUNT(values); ++i) values[i] = ANY(1, 4);
    qo_tensor *x = scrambled(ws, dtype, QO_DIMS(2, 5, 4, values[0]), -9, 9);
    if (round % 6 == 1) ((float *)qo_tensor_data(x))[7] = INFINITY;
    qo_tensor *w = scrambled(ws, dtype, QO_DIMS(values[1], values[2], values[0], values[3]), 1, 9);
    qo_convolution c = {.window = {.low = QO_DIMS(2 * values[4] - 3, values[5] - 1),
                                   .high = QO_DIMS(values[6] - 2, 2 * values[7] - 1)},
                        .reversal = QO_DIMS(values[8] % 2, 1)};
    qo_tensor *spread = qo_pad(ws, x, qo_scalar_like(ws, x, 0), QO_DIMS(0, 0, 0, 0),
                               QO_DIMS(0, 0, 0, 0), QO_DIMS(0, values[9] - 1, values[10] - 1, 0));
    qo_tensor *expected = qo_convolve(ws, spread, w, &c, dtype);
    c.window.input_dilations = QO_DIMS(values[9], values[10]);
    assert_same_bytes(qo_convolve(ws, x, w, &c, dtype), expected);
  }
}

// Doubles and 64-bit integers are pooled without tiles.
KERNEL_TEST(pooling_in_tiles_gives_the_same_maxima) {
  const qo_dtype dtypes[][2] = {{QO_F32, QO_F64}, {QO_I8, QO_I64}, {QO_U8, QO_I64}};
  qo_window window = {.sizes = QO_DIMS(1, 3, 2, 1),
                      .strides = QO_DIMS(1, 2, 1, 1),
                      .low = QO_DIMS(0, 1, 2, 0),
                      .high = QO_DIMS(0, 1, -1, 0)};
  for (int64_t channels = 8; channels < 90; channels += 13) {
    for (int64_t i = 0; i < QO_COUNT(dtypes); ++i) {
      qo_tensor *x = scrambled(ws, dtypes[i][0], QO_DIMS(2, 7, 9, channels), -3, 1);
      if (x->dtype == QO_F32) {
        x = qo_compute(ws, qo_multiply(ws, x, scrambled(ws, QO_F32, QO_DIMS(9, channels), -1, 1)));
        ((float *)qo_tensor_data(x))[100] = NAN;
      }
      qo_tensor *init = qo_scalar_like(ws, x, -2);
      qo_tensor *wide = qo_reduce_window(ws, QO_MAXIMUM, qo_convert(ws, x, dtypes[i][1]),
                                         qo_convert(ws, init, dtypes[i][1]), &window);
      assert_same_bytes(qo_reduce_window(ws, QO_MAXIMUM, x, init, &window),
                        qo_convert(ws, wide, x->dtype));
    }
  }
}

KERNEL_TEST(deep_integer_sums_are_exact) {
  qo_tensor *a = qo_fill(ws, QO_I8, QO_DIMS(2, 5001), 127);
  qo_tensor *b = qo_fill(ws, QO_I8, QO_DIMS(5001, 32), 61);
  assert_int_equal(qo_tensor_int(qo_matmul(ws, a, b, false, false, QO_I32), 0), 5001 * 127 * 61);
}

static qo_tensor *defer(qo_workspace *ws QO_UNUSED, qo_tensor *x) { return x; }

// With each step computed alone, or all of them fused into the convolution.
static qo_tensor *quantized_layer(qo_workspace *ws, int64_t columns, qo_dtype storage,
                                  bool is_fused) {
  qo_tensor *x = scrambled(ws, QO_I8, QO_DIMS(1, 9, 7, 8), -128, 127);
  x = qo_pad(ws, x, qo_scalar_like(ws, x, 0), QO_DIMS(0, 2, 0, 0), QO_DIMS(0, 0, 1, 0), QO_NO_DIMS);
  qo_tensor *w = scrambled(ws, QO_I8, QO_DIMS(2, 2, 8, columns), -127, 127);
  qo_dims shape = QO_DIMS(1, 10, 7, columns);
  qo_tensor *scales =
      qo_divide(ws, qo_scalar(ws, QO_F32, 1), scrambled(ws, QO_F32, QO_DIMS(columns), 0, 511));
  qo_tensor *(*step)(qo_workspace *, qo_tensor *) = is_fused ? defer : qo_compute;
  x = step(ws, qo_convolve(ws, step(ws, x), w, &(qo_convolution){0}, QO_I32));
  x = step(ws, qo_add(ws, scrambled(ws, QO_I32, QO_DIMS(columns), -999, 999), x));
  x = step(ws, qo_multiply(ws, step(ws, qo_convert(ws, x, QO_F32)), qo_compute(ws, scales)));
  x = step(ws, qo_subtract(ws, x, scrambled(ws, QO_F32, shape, -9, 9)));
  x = step(ws, qo_clamp(ws, qo_scalar_like(ws, x, -200), x, qo_scalar_like(ws, x, 3e9)));
  x = step(ws, qo_convert(ws, step(ws, qo_unary(ws, QO_ROUND_EVEN, x)), storage));
  x = step(ws, qo_subtract(ws, qo_convert(ws, x, QO_I32), qo_scalar(ws, QO_I32, 100)));
  return qo_convert(ws, x, storage);
}

KERNEL_TEST(fusing_into_a_product_changes_no_bit) {
  const qo_dtype storages[] = {QO_I8, QO_U8, QO_I16, QO_I32, QO_F32};
  for (int64_t columns = 5; columns < 100; columns += columns < 32 ? 9 : 8)
    for (int64_t i = 0; i < QO_COUNT(storages); ++i)
      assert_same_bytes(quantized_layer(ws, columns, storages[i], true),
                        quantized_layer(ws, columns, storages[i], false));
}

// Two layers, and between them a detour through float that pads with `padding` and comes back at
// `scale`. At 0.1 it changes no level, and zeros are then the second layer's own padding.
static qo_tensor *padded_layers(qo_workspace *ws, double scale, double padding, bool is_fused) {
  qo_tensor *(*step)(qo_workspace *, qo_tensor *) = is_fused ? defer : qo_compute;
  qo_quantization q = qo_signed_storage(8, false);
  q.scales = &scale;
  q.zero_points = &(int64_t){-7};
  qo_codec to = qo_codec_for(ws, q, QO_F32);
  q.storage_min = -100;
  q.scales = &(double){0.1};
  qo_codec from = qo_codec_for(ws, q, QO_F32);
  qo_tensor *w = scrambled(ws, QO_I32, QO_DIMS(2, 2, 16, 16), -1, 1);
  qo_tensor *x = scrambled(ws, QO_I32, QO_DIMS(1, 9, 7, 16), -2, 2);
  x = step(ws, qo_convert(ws, qo_convolve(ws, x, w, &(qo_convolution){0}, QO_I32), QO_F32));
  x = step(ws, qo_dequantize(ws, step(ws, qo_quantize(ws, x, &from)), &from));
  x = step(ws, qo_pad(ws, x, qo_scalar_like(ws, x, padding), QO_DIMS(0, 2, 0, 0),
                      QO_DIMS(0, 0, 1, 0), QO_NO_DIMS));
  qo_tensor *stored = step(ws, qo_quantize(ws, x, &to));
  x = step(ws, qo_subtract_zero_points(ws, stored, &to));
  x = qo_compute(ws, qo_convolve(ws, x, w, &(qo_convolution){0}, QO_I32));
  // What was fused away can still be asked for.
  return qo_add(ws, x, qo_reduce(ws, QO_ADD, qo_convert(ws, stored, QO_I32), QO_DIMS(0, 1, 2)));
}

KERNEL_TEST(fusing_across_padding_changes_no_bit) {
  const double scales[] = {0.1, 0.1005, 0.3}, paddings[] = {0, 2.5, NAN};
  for (int64_t i = 0; i < QO_COUNT(scales); ++i)
    for (int64_t j = 0; j < QO_COUNT(paddings); ++j)
      assert_same_bytes(padded_layers(ws, scales[i], paddings[j], true),
                        padded_layers(ws, scales[i], paddings[j], false));
}

TENSOR_TEST(padding_may_be_repeated_without_end) {
  qo_tensor *x = qo_fill(ws, QO_I32, QO_DIMS(100), 1), *one = qo_scalar(ws, QO_I32, 1);
  for (int i = 0; i < 200; ++i)
    x = qo_add(ws, qo_pad(ws, x, one, QO_DIMS(0), QO_DIMS(1), QO_NO_DIMS), one);
  assert_tensor(qo_reduce(ws, QO_ADD, x, QO_DIMS(0)), "40400");
}

// Sums of either sign and any size, infinities and NaN, within bounds that may cross or exclude 0.
static qo_tensor *bounded_product(qo_workspace *ws, double low, double high, qo_dtype storage,
                                  bool is_fused) {
  qo_tensor *(*step)(qo_workspace *, qo_tensor *) = is_fused ? defer : qo_compute;
  qo_tensor *x = scrambled(ws, QO_F32, QO_DIMS(40, 1), -300, 300);
  qo_tensor *w = TENSOR(QO_F32, QO_DIMS(1, 5), 0.5, 0.01, 1e9, INFINITY, NAN);
  x = step(ws, qo_matmul(ws, x, w, false, false, QO_F32));
  x = step(ws, qo_clamp(ws, qo_scalar_like(ws, x, low), x, qo_scalar_like(ws, x, high)));
  return qo_convert(ws, x, storage);
}

KERNEL_TEST(fusing_bounds_into_a_conversion_changes_no_bit) {
  const double bounds[] = {-INFINITY, -1000, -2.5, 3.5, 200, INFINITY};
  const qo_dtype storages[] = {QO_I8, QO_U8, QO_I32};
  for (int64_t i = 0; i < QO_COUNT(bounds); ++i)
    for (int64_t j = 0; j < QO_COUNT(bounds); ++j)
      for (int64_t k = 0; k < QO_COUNT(storages); ++k)
        assert_same_bytes(bounded_product(ws, bounds[i], bounds[j], storages[k], true),
                          bounded_product(ws, bounds[i], bounds[j], storages[k], false));
}

// The steps of a tail that no layer above has.
static qo_tensor *floored_quotients(qo_workspace *ws, bool is_fused) {
  qo_tensor *(*step)(qo_workspace *, qo_tensor *) = is_fused ? defer : qo_compute;
  qo_tensor *x = scrambled(ws, QO_F32, QO_DIMS(11, 3), -300, 300);
  qo_tensor *w = scrambled(ws, QO_F32, QO_DIMS(3, 80), -300, 300);
  x = step(ws, qo_matmul(ws, x, w, false, false, QO_F32));
  x = step(ws, qo_divide(ws, x, scrambled(ws, QO_F32, QO_DIMS(80), 1, 7)));
  x = step(ws, qo_convert(ws, step(ws, qo_unary(ws, QO_FLOOR, x)), QO_I32));
  x = step(ws, qo_maximum(ws, x, scrambled(ws, QO_I32, QO_DIMS(11, 80), -99999, 0)));
  x = step(ws, qo_minimum(ws, x, qo_scalar(ws, QO_I32, 50000)));
  return qo_convert(ws, x, QO_I16);
}

KERNEL_TEST(fusing_integer_steps_changes_no_bit) {
  assert_same_bytes(floored_quotients(ws, true), floored_quotients(ws, false));
}

static qo_tensor *any_map(qo_workspace *ws, int64_t which, qo_tensor *a, qo_tensor *b) {
  const qo_dtype storages[] = {QO_I8, QO_U8, QO_I16, QO_I32};
  switch (which) {
  case 0: return qo_add(ws, a, b);
  case 1: return qo_subtract(ws, b, a);
  case 2:
    return qo_multiply(ws, a,
                       qo_clamp(ws, qo_scalar_like(ws, a, 0), b, qo_scalar_like(ws, a, 1.5)));
  case 3: return qo_divide(ws, qo_unary(ws, QO_NEGATE, a), qo_scalar_like(ws, a, 3));
  case 4: return qo_unary(ws, QO_ABS, a); // No tail has it.
  case 5: return qo_multiply(ws, b, qo_unary(ws, QO_FLOOR, a));
  default:
    a = qo_convert(ws, qo_convert(ws, qo_unary(ws, QO_ROUND_EVEN, a), storages[which % 4]), QO_I32);
    return qo_convert(ws, qo_subtract(ws, a, qo_scalar_like(ws, a, (double)which)), QO_F32);
  }
}

// Maps that use earlier values at random, some several times, with a product among those or not.
static qo_tensor *tangled_maps(qo_workspace *ws, uint64_t seed, bool is_fused) {
  qo_tensor *(*step)(qo_workspace *, qo_tensor *) = is_fused ? defer : qo_compute;
  int64_t rows = ANY(30, 50), columns = ANY(30, 90), count = ANY(6, 24), leaves = 5;
  qo_tensor *x = scrambled(ws, QO_F32, QO_DIMS(rows, 3), -9, 9);
  qo_tensor *product =
      qo_matmul(ws, x, scrambled(ws, QO_F32, QO_DIMS(3, columns), -9, 9), false, false, QO_F32);
  qo_tensor *values[24] = {
      qo_scalar(ws, QO_F32, 0.75), scrambled(ws, QO_F32, QO_DIMS(columns), -3, 3),
      scrambled(ws, QO_F32, QO_DIMS(rows, columns), -9, 9),
      step(ws, qo_convert(ws, scrambled(ws, QO_I8, QO_DIMS(rows, columns), -99, 99), QO_F32)),
      (ANY(0, 2) ? step : qo_compute)(ws, product)};
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t i = leaves; i < count; ++i) {
    int64_t which = ANY(0, 9);
    values[i] = step(ws, any_map(ws, which, values[i - 1], values[next_below(&seed, (uint64_t)i)]));
  }
  qo_scope_keep(ws, scope, 1, &values[count - 1]);
  return values[count - 1];
}

KERNEL_TEST(fusing_values_with_several_uses_changes_no_bit) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    qo_scope scope = qo_scope_begin(ws);
    assert_same_bytes(tangled_maps(ws, seed, true), tangled_maps(ws, seed, false));
    qo_scope_end(ws, scope);
  }
}

// One value for all columns or one for each, in [low, high] / 64. Now and then one is peculiar.
static qo_tensor *any_operand(qo_workspace *ws, uint64_t seed, int64_t columns, int64_t low,
                              int64_t high) {
  const float peculiar[] = {0, -0.0F, -1, 1e38F, INFINITY, -INFINITY, NAN};
  qo_tensor *x = qo_tensor_new(ws, QO_F32, QO_DIMS(ANY(0, 1) ? columns : 1));
  float *values = qo_tensor_data(x);
  for (int64_t i = 0; i < x->count; ++i)
    values[i] = (float)(low + ANY(0, (uint64_t)(high - low))) / 64;
  if (ANY(0, 5) == 0) values[x->count - 1] = peculiar[ANY(0, 6)];
  return x;
}

// Sums of whole numbers, steps at random, and a narrowing. Another reader keeps one of the steps.
static qo_tensor *requantized(qo_workspace *ws, uint64_t seed, bool is_fused,
                              qo_tensor **out_kept) {
  qo_tensor *(*step)(qo_workspace *, qo_tensor *) = is_fused ? defer : qo_compute;
  int64_t columns = ANY(16, 70), groups = ANY(0, 1) ? columns : 1, count = ANY(0, 6);
  qo_dtype lanes = ANY(0, 1) ? QO_F32 : QO_I32;
  qo_tensor *x = scrambled(ws, QO_I8, QO_DIMS(1, 23, columns), -9, 9);
  qo_tensor *w = scrambled(ws, QO_I8, QO_DIMS(3, columns / groups, columns), -9, 9);
  qo_scope scope = qo_scope_begin(ws);
  x = step(ws, qo_convolve(ws, qo_convert(ws, x, lanes), qo_convert(ws, w, lanes),
                           &(qo_convolution){.feature_groups = groups}, lanes));
  int64_t bias = ANY(0, 3) ? 99 : INT32_MAX, kept = ANY(0, 8);
  *out_kept = qo_tensor_retain(kept == 8 ? x : w);
  x = step(ws, qo_convert(ws, x, QO_I32));
  if (ANY(0, 1)) x = step(ws, qo_add(ws, x, scrambled(ws, QO_I32, QO_DIMS(columns), -bias, bias)));
  x = step(ws, qo_convert(ws, x, QO_F32));
  x = step(ws, qo_multiply(ws, x, any_operand(ws, ++seed, columns, 1, 64)));
  for (int64_t i = 0; i < count; ++i) {
    const qo_binary_op ops[] = {QO_MULTIPLY, QO_DIVIDE, QO_ADD, QO_MAXIMUM, QO_MINIMUM};
    int64_t which = ANY(0, 5);
    if (i == kept) *out_kept = qo_tensor_retain(x);
    if (which == QO_COUNT(ops))
      x = qo_add(ws, x, scrambled(ws, QO_F32, x->shape, -9, 9));
    else if (which < 2)
      x = qo_binary(ws, ops[which], x, any_operand(ws, ++seed, columns, 1, 200));
    else
      x = qo_binary(ws, ops[which], x, any_operand(ws, ++seed, columns, -9000, 9000));
    x = step(ws, x);
  }
  if (ANY(0, 3)) x = step(ws, qo_unary(ws, QO_ROUND_EVEN, x));
  x = qo_convert(ws, x, ANY(0, 1) ? QO_I8 : QO_U8);
  qo_scope_keep(ws, scope, 1, &x);
  return qo_compute(ws, x);
}

KERNEL_TEST(shortening_a_tail_changes_no_bit) {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    qo_scope scope = qo_scope_begin(ws);
    qo_tensor *kept, *expected;
    assert_same_bytes(requantized(ws, seed, true, &kept), requantized(ws, seed, false, &expected));
    qo_tensor *zero = qo_scalar_like(ws, kept, 0); // NaNs may differ in their sign.
    assert_same_bytes(qo_select(ws, qo_compare(ws, QO_EQ, kept, kept), kept, zero),
                      qo_select(ws, qo_compare(ws, QO_EQ, expected, expected), expected, zero));
    qo_scope_end(ws, scope);
  }
}

// The definition, in 64 bits.
static void assert_scaled(qo_tensor *y, qo_tensor *x, qo_tensor *ratios) {
  assert_non_null(y);
  qo_int_range promised = qo_range_estimate(y);
  for (int64_t i = 0; i < x->count; ++i) {
    int exponent;
    double mantissa = frexp(qo_tensor_double(ratios, i % ratios->count), &exponent);
    int64_t scaled = qo_tensor_int(x, i) * llround(ldexp(mantissa, 31));
    scaled = exponent < -31 ? 0 : ((scaled >> (30 - exponent)) + 1) >> 1;
    assert_int_equal(qo_tensor_int(y, i), scaled);
    assert_true(scaled >= promised.low && scaled <= promised.high);
  }
}

KERNEL_TEST(fixed_point_is_exact_in_a_tail_and_alone) {
  const struct {
    double ratio, spread;
    qo_dtype dtype;
  } scalings[] = {{0.001, 1e-4, QO_I32},      {0.125, 0, QO_I32},   {0.5 - 1e-12, 0, QO_I32},
                  {1, 1e-9, QO_I32},          {1, 1e-5, QO_I32},    {0.2, 0.3, QO_I32},
                  {0x1p-34, 0x1p-34, QO_I32}, {100000.3, 1, QO_I64}};
  qo_tensor *x = scrambled(ws, QO_I8, QO_DIMS(13, 9), -128, 127);
  qo_tensor *w = scrambled(ws, QO_I8, QO_DIMS(9, 80), -128, 127);
  qo_tensor *sums = qo_compute(ws, qo_matmul(ws, x, w, false, false, QO_I32));
  for (int64_t i = 0; i < QO_COUNT(scalings); ++i) {
    qo_tensor *ratios = qo_multiply(ws, counting(ws, QO_F64, QO_DIMS(80)),
                                    qo_scalar(ws, QO_F64, scalings[i].spread));
    ratios = qo_add(ws, ratios, qo_scalar(ws, QO_F64, scalings[i].ratio));
    qo_tensor *fused =
        qo_scale_in_fixed_point(ws, qo_matmul(ws, x, w, false, false, QO_I32), ratios);
    assert_scaled(fused, sums, ratios);
    assert_int_equal(fused->dtype, scalings[i].dtype);
    assert_scaled(qo_scale_in_fixed_point(ws, sums, ratios), sums, ratios);
  }
}

KERNEL_TEST(multipliers_round_twice_in_a_tail_too) {
  const int64_t columns = 63, low = -(1 << 30), high = 1 << 29;
  qo_tensor *x = scrambled(ws, QO_I16, QO_DIMS(50, 2), -32768, 32767);
  qo_tensor *w = scrambled(ws, QO_I16, QO_DIMS(2, columns), -32767, 32767);
  qo_tensor *sums = qo_compute(ws, qo_matmul(ws, x, w, false, false, QO_I32));
  qo_tensor *exponents = qo_compute(
      ws, qo_subtract(ws, counting(ws, QO_I32, QO_DIMS(columns)), qo_scalar(ws, QO_I32, 31)));
  qo_tensor *all_fractions[] = {scrambled(ws, QO_I32, QO_DIMS(columns), 1 << 30, INT32_MAX),
                                qo_fill(ws, QO_I32, QO_DIMS(columns), 1 << 30)};
  for (int64_t k = 0; k < QO_COUNT(all_fractions); ++k) {
    qo_tensor *y = qo_matmul(ws, x, w, false, false, QO_I32), *fractions = all_fractions[k];
    y = qo_apply_multipliers(ws, y, fractions, exponents);
    y = qo_clamp(ws, qo_scalar_int(ws, QO_I32, low), qo_add(ws, y, exponents),
                 qo_scalar_int(ws, QO_I32, high));
    y = qo_compute(ws, qo_subtract(ws, y, qo_scalar(ws, QO_I32, 5)));
    for (int64_t i = 0; i < y->count; ++i) {
      qo_multiplier m = {(int32_t)qo_tensor_int(fractions, i % columns),
                         (int32_t)(i % columns - 31)};
      int32_t scaled = qo_apply_multiplier((int32_t)qo_tensor_int(sums, i), m);
      int64_t moved = (int32_t)((uint32_t)scaled + (uint32_t)m.exponent);
      assert_int_equal(qo_tensor_int(y, i), QO_MIN(QO_MAX(moved, low), high) - 5);
    }
  }
}

TENSOR_TEST(fixed_point_is_exact_at_the_ends_of_its_lanes) {
  const double ratios[] = {0x1p-32, 0.25 - 1e-9, 0.25, 1 - 0x1p-24, 1, 1 + 0x1p-24, 3, 0x1p29};
  for (int64_t i = 0; i < QO_COUNT(ratios); ++i) {
    qo_tensor *ratio = qo_scalar(ws, QO_F64, ratios[i]);
    for (int bits = 0; bits < 32; ++bits) {
      double end = ldexp(1, bits);
      qo_tensor *inside = VECTOR(QO_I32, -end, end - 1), *beyond = VECTOR(QO_I32, -end - 1, end);
      assert_scaled(qo_scale_in_fixed_point(ws, inside, ratio), inside, ratio);
      assert_scaled(qo_scale_in_fixed_point(ws, beyond, ratio), beyond, ratio);
    }
  }
  assert_tensor(qo_scale_in_fixed_point(ws, VECTOR(QO_I32, 1), VECTOR(QO_F64, 0)),
                "scales must be positive and finite");
}

TENSOR_TEST(all_widths_of_vectors_round_alike) {
  if (qo_best_isa() <= QO_ISA_AVX2) skip();
  qo_tensor *x = qo_unary(ws, QO_SQRT, scrambled(ws, QO_F32, QO_DIMS(13, 200), 0, 999));
  qo_tensor *w = qo_unary(ws, QO_SQRT, scrambled(ws, QO_F32, QO_DIMS(200, 90), 0, 999));
  qo_tensor *wide = qo_compute(ws, qo_matmul(ws, x, w, false, false, QO_F32));
  ws->isa = QO_ISA_AVX2;
  assert_same_bytes(qo_matmul(ws, x, w, false, false, QO_F32), wide);
}

KERNEL_TEST(extreme_integers_do_not_saturate) {
  qo_tensor *a = qo_fill(ws, QO_U8, QO_DIMS(1, 4096), 255),
            *b = qo_fill(ws, QO_I8, QO_DIMS(4096, 1), -128);
  assert_tensor(qo_matmul(ws, a, b, false, false, QO_I32), "[[-133693440]]");
  a = qo_fill(ws, QO_I16, QO_DIMS(1, 8), -32768);
  assert_tensor(qo_matmul(ws, a, a, false, true, QO_I64), "[[8589934592]]");
}

TENSOR_TEST(layouts_reversal_and_input_dilation) {
  qo_convolution c = {.input_layout = QO_DIMS(0, 2, 1),
                      .filter_layout = QO_DIMS(2, 1, 0),
                      .output_layout = QO_DIMS(1, 2, 0),
                      .window.input_dilations = QO_DIMS(2),
                      .reversal = QO_DIMS(1)};
  qo_tensor *x = TENSOR(QO_F32, QO_DIMS(1, 1, 3), 1, 2, 3),
            *w = TENSOR(QO_F32, QO_DIMS(2, 1, 2), 1, 10, 0, -1);
  assert_tensor(qo_convolve(ws, x, w, &c, QO_F32), "[[[10, 2, 20, 3]], [[-1, 0, -2, 0]]]");
}

TENSOR_TEST(batch_groups_become_features) {
  qo_tensor *x = counting(ws, QO_I32, QO_DIMS(4, 1)), *w = TENSOR(QO_I32, QO_DIMS(1, 2), 1, 10);
  assert_tensor(qo_convolve(ws, x, w, &(qo_convolution){.batch_groups = 2}, QO_I32),
                "[[0, 20], [1, 30]]");
  assert_tensor(qo_convolve(ws, x, w, &(qo_convolution){.feature_groups = 2}, QO_I32),
                "the features of the input tensor<4x1xi32> and the filter tensor<1x2xi32> do not "
                "fit 2 feature groups and 1 batch groups");
}

TENSOR_TEST(products_batch_and_broadcast) {
  qo_tensor *a = counting(ws, QO_F16, QO_DIMS(2, 1, 2)),
            *b = counting(ws, QO_F16, QO_DIMS(2, 2, 2));
  assert_tensor(qo_matmul(ws, a, b, false, false, QO_F16), "[[[2, 3]], [[26, 31]]]");
  assert_tensor(qo_matmul(ws, counting(ws, QO_F16, QO_DIMS(1, 2)), b, false, true, QO_F16),
                "[[[1, 3]], [[5, 7]]]");
  qo_contraction inner = {.lhs_contracting = QO_DIMS(0), .rhs_contracting = QO_DIMS(0)};
  assert_tensor(qo_dot_general(ws, VECTOR(QO_I1, 1, 1), VECTOR(QO_I1, 1, 1), &inner, QO_I1),
                "true");
  qo_tensor *empty = qo_fill(ws, QO_F32, QO_DIMS(0, 2), 1);
  assert_tensor(qo_dot_general(ws, empty, empty, &inner, QO_F32), "[[0, 0], [0, 0]]");
}

int product_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_WORKSPACE(convolutions_follow_their_definition),
      WITH_WORKSPACE(dilating_the_input_is_the_same_as_padding_between_it),
      WITH_WORKSPACE(pooling_in_tiles_gives_the_same_maxima),
      WITH_WORKSPACE(fusing_values_with_several_uses_changes_no_bit),
      WITH_WORKSPACE(shortening_a_tail_changes_no_bit),
      WITH_WORKSPACE(deep_integer_sums_are_exact),
      WITH_WORKSPACE(fusing_into_a_product_changes_no_bit),
      WITH_WORKSPACE(fusing_across_padding_changes_no_bit),
      WITH_WORKSPACE(padding_may_be_repeated_without_end),
      WITH_WORKSPACE(fusing_bounds_into_a_conversion_changes_no_bit),
      WITH_WORKSPACE(fusing_integer_steps_changes_no_bit),
      WITH_WORKSPACE(fixed_point_is_exact_in_a_tail_and_alone),
      WITH_WORKSPACE(multipliers_round_twice_in_a_tail_too),
      WITH_WORKSPACE(fixed_point_is_exact_at_the_ends_of_its_lanes),
      WITH_WORKSPACE(all_widths_of_vectors_round_alike),
      WITH_WORKSPACE(extreme_integers_do_not_saturate),
      WITH_WORKSPACE(layouts_reversal_and_input_dilation),
      WITH_WORKSPACE(batch_groups_become_features),
      WITH_WORKSPACE(products_batch_and_broadcast),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
