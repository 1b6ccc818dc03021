#include "tensors.h"

#define MATRIX counting(ws, QO_I32, QO_DIMS(2, 3))

TENSOR_TEST(transposes_of_any_size_put_each_element_in_place) {
  qo_workspace_set_threads(ws, 2);
  qo_dims shape = QO_DIMS(37, 3, 70, 33), permutation = QO_DIMS(3, 1, 0, 2);
  qo_tensor *y = qo_transpose(ws, counting(ws, QO_I32, shape), permutation);
  for (int64_t i = 0; i < y->count; i += 7) {
    qo_dims at = qo_tensor_coordinates(y, i);
    assert_int_equal(qo_tensor_int(y, i),
                     ((at.at[2] * 3 + at.at[1]) * 70 + at.at[3]) * 33 + at.at[0]);
  }
}

TENSOR_TEST(reshape_shares_memory_and_infers_a_size) {
  qo_tensor *x = MATRIX, *y = qo_reshape(ws, x, QO_DIMS(QO_DYNAMIC, 2));
  assert_ptr_equal(qo_tensor_data(y), qo_tensor_data(x));
  assert_tensor(y, "[[0, 1], [2, 3], [4, 5]]");
  assert_tensor(qo_reshape(ws, x, QO_DIMS(QO_DYNAMIC, 4)),
                "cannot reshape tensor<2x3xi32> to [?, 4]");
}

TENSOR_TEST(broadcasts_may_reorder_axes) {
  assert_tensor(qo_broadcast_in_dim(ws, MATRIX, QO_DIMS(3, 2, 2), QO_DIMS(2, 0)),
                "[[[0, 3], [0, 3]], [[1, 4], [1, 4]], [[2, 5], [2, 5]]]");
  assert_tensor(qo_tile(ws, VECTOR(QO_I8, 1, 2), QO_DIMS(3)), "[1, 2, 1, 2, 1, 2]");
}

TENSOR_TEST(slices_run_in_both_directions) {
  assert_tensor(qo_slice(ws, MATRIX, QO_DIMS(1, 0), QO_DIMS(-1, 3), QO_DIMS(-1, 2)),
                "[[3, 5], [0, 2]]");
  assert_tensor(qo_slice_axis(ws, MATRIX, 1, 2, 4),
                "tensor<2x3xi32> has no slice from [0, 2] to [2, 4] with the strides [1, 1]");
  assert_tensor(qo_dynamic_slice(ws, MATRIX, QO_DIMS(INT64_MIN, 9), QO_DIMS(1, 2)), "[[1, 2]]");
  assert_tensor(qo_update_slice(ws, MATRIX, TENSOR(QO_I32, QO_DIMS(1, 2), 8, 9), QO_DIMS(5, 0)),
                "[[0, 1, 2], [8, 9, 5]]");
}

TENSOR_TEST(padding_can_cut_and_interleave) {
  qo_tensor *x = VECTOR(QO_I8, 1, 2, 3), *nine = qo_scalar(ws, QO_I8, 9);
  assert_tensor(qo_pad(ws, x, nine, QO_DIMS(-1), QO_DIMS(2), QO_DIMS(1)), "[9, 2, 9, 3, 9, 9]");
  assert_tensor(qo_pad(ws, x, nine, QO_DIMS(-5), QO_DIMS(4), QO_NO_DIMS), "[9, 9]");
  assert_tensor(qo_pad(ws, x, nine, QO_DIMS(-5), QO_DIMS(0), QO_NO_DIMS),
                "a tensor cannot have the shape [-2]");
  assert_tensor(qo_mirror_pad(ws, x, QO_DIMS(2), QO_DIMS(1), false), "[3, 2, 1, 2, 3, 2]");
  assert_tensor(qo_mirror_pad(ws, x, QO_DIMS(2), QO_DIMS(1), true), "[2, 1, 1, 2, 3, 3]");
}

static const qo_indexing rows = {.window_axes = {1, {1}},
                                 .collapsed_axes = {1, {0}},
                                 .index_map = {2, {0, 1}},
                                 .index_vector_axis = 1};

TENSOR_TEST(gather_clamps_and_take_refuses) {
  qo_tensor *starts = TENSOR(QO_I32, QO_DIMS(2, 2), 1, 0, -4, 7);
  assert_tensor(qo_gather(ws, MATRIX, starts, &rows, QO_DIMS(1, 2)), "[[3, 4], [1, 2]]");
  assert_tensor(qo_take(ws, MATRIX, VECTOR(QO_I32, 2, 0), 1, 0), "[[2, 0], [5, 3]]");
  assert_tensor(qo_take(ws, MATRIX, VECTOR(QO_I32, 2, 0), 1, 1), "[2, 3]");
  assert_tensor(qo_take(ws, MATRIX, VECTOR(QO_I32, 0, 2), 0, 0),
                "the index 2 at [1] is outside axis 0 of tensor<2x3xi32>");
}

TENSOR_TEST(scatter_accumulates_and_skips_what_is_outside) {
  qo_tensor *starts = TENSOR(QO_I32, QO_DIMS(3, 2), 0, 1, 0, 2, 2, 0),
            *updates = qo_fill(ws, QO_I32, QO_DIMS(3, 2), 10);
  assert_tensor(qo_scatter(ws, QO_ADD, MATRIX, starts, updates, &rows), "[[0, 11, 22], [3, 4, 5]]");
  assert_tensor(qo_scatter(ws, QO_REPLACE, MATRIX, starts, updates, &rows),
                "[[0, 10, 10], [3, 4, 5]]");
}

TENSOR_TEST(every_choice_of_axes_reduces) {
  qo_tensor *x = scrambled(ws, QO_I32, QO_DIMS(5, 70, 3, 17), -99, 99);
  for (int mask = 0; mask < 16; ++mask) {
    qo_dims axes = QO_NO_DIMS;
    for (int axis = 0; axis < 4; ++axis)
      if (mask >> axis & 1) qo_dims_push(&axes, axis);
    qo_tensor *sums = qo_reduce_keeping_axes(ws, QO_ADD, x, axes);
    qo_tensor *expected = qo_tensor_new(ws, QO_I32, sums->shape);
    int32_t *totals = memset(qo_tensor_data(expected), 0, (size_t)qo_tensor_bytes(expected));
    qo_tensor *targets = qo_broadcast_to(ws, counting(ws, QO_I32, sums->shape), x->shape);
    for (int64_t i = 0; i < x->count; ++i)
      totals[qo_tensor_int(targets, i)] += (int32_t)qo_tensor_int(x, i);
    assert_same_bytes(sums, expected);
  }
}

TENSOR_TEST(long_sums_stay_accurate) {
  assert_float_equal(
      qo_tensor_double(
          qo_reduce(ws, QO_ADD, qo_fill(ws, QO_F32, QO_DIMS(3000000), 0.1), QO_DIMS(0)), 0),
      300000, 0.2);
  assert_tensor(qo_reduce(ws, QO_ADD, qo_fill(ws, QO_BF16, QO_DIMS(1024), 1), QO_DIMS(0)), "1024");
  assert_tensor(qo_reduce(ws, QO_MAXIMUM, qo_fill(ws, QO_I8, QO_DIMS(2, 0), 1), QO_DIMS(1)),
                "[-128, -128]");
}

TENSOR_TEST(scans_sorts_and_extremes) {
  assert_tensor(qo_scan(ws, QO_ADD, MATRIX, 1, true, true), "[[3, 2, 0], [9, 5, 0]]");
  qo_tensor *x = VECTOR(QO_F32, 2, 7, -1, 7), *positions;
  assert_tensor(qo_arg_max(ws, x, 0), "1");
  assert_tensor(qo_arg_min(ws, VECTOR(QO_F32, 1, NAN, 0), 0), "1");
  assert_tensor(qo_top_k(ws, x, 3, &positions), "[7, 7, 2]");
  assert_tensor(positions, "[1, 3, 0]");
  assert_tensor(qo_arg_sort(ws, VECTOR(QO_U64, 0x1p63, 1), 0, false), "[1, 0]");
  assert_tensor(qo_softmax(ws, VECTOR(QO_F32, 1000, 1000, -INFINITY), 0), "[0.5, 0.5, 0]");
}

TENSOR_TEST(pooling_leaves_padding_out) {
  qo_window window = {.sizes = QO_DIMS(2, 2), .strides = QO_DIMS(1, 2), .high = QO_DIMS(0, 1)};
  qo_tensor *x = qo_unary(ws, QO_NEGATE, qo_convert(ws, MATRIX, QO_F32));
  assert_tensor(qo_average_pool(ws, x, &window), "[[-2, -3.5]]");
  assert_tensor(qo_max_pool(ws, x, &window), "[[-0, -2]]");
}

// body(a, b) = 2 * a + b shows the order of the elements.
static bool double_and_add(void *ws, int64_t argument_count QO_UNUSED, qo_tensor *const *arguments,
                           int64_t result_count QO_UNUSED, qo_tensor **out_results) {
  *out_results = qo_add(ws, qo_add(ws, arguments[0], arguments[0]), arguments[1]);
  return true;
}

static bool add(void *ws, int64_t argument_count QO_UNUSED, qo_tensor *const *arguments,
                int64_t result_count QO_UNUSED, qo_tensor **out_results) {
  *out_results = qo_add(ws, arguments[0], arguments[1]);
  return true;
}

static bool is_greater(void *ws, int64_t argument_count QO_UNUSED, qo_tensor *const *arguments,
                       int64_t result_count QO_UNUSED, qo_tensor **out_results) {
  *out_results = qo_compare(ws, QO_GT, arguments[0], arguments[1]);
  return true;
}

TENSOR_TEST(bodies_see_elements_in_order) {
  qo_tensor *x = MATRIX, *one = qo_scalar(ws, QO_I32, 1), *y = NULL;
  assert_true(qo_reduce_with(ws, (qo_body){double_and_add, ws}, 1, &x, &one, QO_DIMS(1), &y));
  assert_tensor(y, "[12, 33]");
  assert_true(qo_sort_with(ws, (qo_body){is_greater, ws}, 1, &x, 0, &y));
  assert_tensor(y, "[[3, 4, 5], [0, 1, 2]]");
  assert_tensor(qo_select_and_scatter(ws, (qo_body){is_greater, ws}, (qo_body){add, ws},
                                      VECTOR(QO_I32, 1, 9, 2), VECTOR(QO_I32, 10, 20), one,
                                      &(qo_window){.sizes = QO_DIMS(2)}),
                "[1, 31, 1]");
}

TENSOR_TEST(windows_agree_with_and_without_a_body) {
  qo_window window = {.sizes = QO_DIMS(3, 2, 2),
                      .strides = QO_DIMS(2, 1, 1),
                      .low = QO_DIMS(1, -1, 0),
                      .input_dilations = QO_DIMS(1, 2, 1),
                      .window_dilations = QO_DIMS(1, 1, 3)};
  qo_tensor *x = scrambled(ws, QO_I8, QO_DIMS(6, 4, 13), -99, 99), *one = qo_scalar(ws, QO_I8, 1),
            *y = NULL;
  assert_true(qo_reduce_window_with(ws, (qo_body){add, ws}, 1, &x, &one, &window, &y));
  assert_same_bytes(qo_reduce_window(ws, QO_ADD, x, one, &window), y);
}

int movement_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_WORKSPACE(transposes_of_any_size_put_each_element_in_place),
      WITH_WORKSPACE(reshape_shares_memory_and_infers_a_size),
      WITH_WORKSPACE(broadcasts_may_reorder_axes),
      WITH_WORKSPACE(slices_run_in_both_directions),
      WITH_WORKSPACE(padding_can_cut_and_interleave),
      WITH_WORKSPACE(gather_clamps_and_take_refuses),
      WITH_WORKSPACE(scatter_accumulates_and_skips_what_is_outside),
      WITH_WORKSPACE(every_choice_of_axes_reduces),
      WITH_WORKSPACE(long_sums_stay_accurate),
      WITH_WORKSPACE(scans_sorts_and_extremes),
      WITH_WORKSPACE(pooling_leaves_padding_out),
      WITH_WORKSPACE(bodies_see_elements_in_order),
      WITH_WORKSPACE(windows_agree_with_and_without_a_body),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
