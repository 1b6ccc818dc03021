// Writing tensors in tests: as numbers going in, and as text coming out.
#ifndef QO_TEST_UNIT_TENSORS_H
#define QO_TEST_UNIT_TENSORS_H

#include "unit.h"

#include "lib/tensor/print.h"
#include "quant-opt/kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static inline int create_workspace(void **state) {
  *state = qo_workspace_create();
  return 0;
}

static inline int destroy_workspace(void **state) {
  qo_workspace_destroy(*state);
  return 0;
}

// A test that has a fresh workspace `ws`, and its entry in the list of tests.
#define TENSOR_TEST(name)                                                                          \
  static void name##_in(qo_workspace *ws);                                                         \
  TEST(name) { name##_in(*state); }                                                                \
  static void name##_in(qo_workspace *ws)
#define WITH_WORKSPACE(name)                                                                       \
  cmocka_unit_test_setup_teardown(name, create_workspace, destroy_workspace)

#define TENSOR(dtype, shape, ...) qo_tensor_from_doubles(ws, dtype, shape, (double[]){__VA_ARGS__})
#define VECTOR(dtype, ...) TENSOR(dtype, QO_DIMS(QO_COUNT(((double[]){__VA_ARGS__}))), __VA_ARGS__)

// 0, 1, 2 ... in row-major order.
static inline qo_tensor *counting(qo_workspace *ws, qo_dtype dtype, qo_dims shape) {
  return qo_reshape(ws, qo_iota(ws, dtype, QO_DIMS(qo_dims_product(shape)), 0), shape);
}

// Integers in [low, high] without a pattern that an indexing mistake could preserve.
static inline qo_tensor *scrambled(qo_workspace *ws, qo_dtype dtype, qo_dims shape, int64_t low,
                                   int64_t high) {
  qo_tensor *x = qo_tensor_new(ws, QO_I64, shape);
  uint64_t state = (uint64_t)x->count;
  for (int64_t i = 0; i < x->count; ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    ((int64_t *)qo_tensor_data(x))[i] = low + (int64_t)((state >> 33) % (uint64_t)(high - low + 1));
  }
  return qo_compute(ws, qo_convert(ws, x, dtype));
}

// The elements on one line, or the workspace's error, which it clears.
static inline qo_error describe(qo_workspace *ws, qo_tensor *x) {
  qo_error text = {""};
  if (!x) {
    qo_fail(&text, "%s", qo_workspace_error(ws));
    qo_workspace_clear_error(ws);
    return text;
  }
  FILE *stream = fmemopen(text.message, sizeof text.message, "w");
  qo_tensor_print(stream, x);
  fclose(stream);
  for (char *end; (end = strchr(text.message, '\n'));) {
    const char *rest = end + 1 + strspn(end + 1, " ");
    *end = ' ';
    memmove(end + 1, rest, strlen(rest) + 1);
  }
  return text;
}

#define assert_tensor(x, text) assert_string_equal(describe(ws, x).message, text)

static inline void assert_same_bytes(qo_tensor *a, qo_tensor *b) {
  assert_non_null(a);
  assert_non_null(b);
  assert_string_equal(qo_tensor_format_type(a).text, qo_tensor_format_type(b).text);
  assert_memory_equal(qo_tensor_data(a), qo_tensor_data(b), (size_t)qo_tensor_bytes(a));
}

#endif
