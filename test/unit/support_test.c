#include "unit.h"

#include "quant-opt/dims.h"

TEST(list_keeps_its_elements_as_it_grows) {
  qo_arena arena = {0};
  QO_LIST(int64_t) squares = {0};
  for (int64_t i = 0; i < 5000; ++i) QO_PUSH(&arena, &squares, i * i);
  assert_int_equal(squares.count, 5000);
  for (int64_t i = 0; i < 5000; ++i) assert_int_equal(squares.at[i], i * i);
  qo_arena_clear(&arena);
}

TEST(map_finds_what_was_set) {
  static char cells[1000];
  qo_arena arena = {0};
  qo_map next = {0};
  assert_null(qo_map_get(&next, cells));
  for (int i = 0; i < 999; ++i) qo_map_set(&arena, &next, &cells[i], &cells[i + 1]);
  for (int i = 0; i < 999; ++i) assert_ptr_equal(qo_map_get(&next, &cells[i]), &cells[i + 1]);
  assert_null(qo_map_get(&next, &cells[999]));
  qo_arena_clear(&arena);
}

TEST(error_can_quote_itself) {
  qo_error error;
  assert_false(qo_fail(&error, "bad %s", "magic"));
  qo_fail(&error, "x.npy: %s", error.message);
  assert_string_equal(error.message, "x.npy: bad magic");
}

TEST(broadcast_refines_dynamic_sizes) {
  qo_dims shape;
  assert_true(qo_dims_broadcast(QO_DIMS(QO_DYNAMIC, 1, QO_DYNAMIC), QO_DIMS(4, 3), &shape));
  assert_string_equal(qo_dims_format(shape).text, "[?, 4, 3]");
  assert_false(qo_dims_broadcast(QO_DIMS(2, 3), QO_DIMS(2), &shape));
}

TEST(product_does_not_overflow) {
  assert_int_equal(qo_dims_product(QO_NO_DIMS), 1);
  assert_int_equal(qo_dims_product(QO_DIMS(2, 3, 4)), 24);
  assert_int_equal(qo_dims_product(QO_DIMS(INT64_MAX, 2)), QO_DYNAMIC);
}

int support_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(list_keeps_its_elements_as_it_grows),
      cmocka_unit_test(map_finds_what_was_set),
      cmocka_unit_test(error_can_quote_itself),
      cmocka_unit_test(broadcast_refines_dynamic_sizes),
      cmocka_unit_test(product_does_not_overflow),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
