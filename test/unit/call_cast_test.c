#include "unit.h"

#include "lib/ir/hooks.h"
#include "quant-opt/builder.h"
#include "quant-opt/driver.h"

// What the inliner gets from a dialect with that `cast_op`: the number of its attributes.
static int64_t count_attrs_of_cast(const char *cast_op) {
  MlirContext context = qo_context_create();
  qo_builder *b = qo_builder_create(context);
  qo_load_dialect(context, "tensor");
  MlirType element = qo_f32_type(context);
  MlirBlock block = mlirBlockCreate(1, (MlirType[]){qo_unranked_type(element)}, &b->loc);
  MlirOperation cast =
      qo_create_call_cast(&(qo_dialect_def){.cast_op = cast_op}, qo_argument(block, 0),
                          qo_tensor_type(QO_DIMS(2), element), b->loc);
  mlirBlockAppendOwnedOperation(block, cast);
  assert_true(mlirOperationVerify(cast));
  int64_t count = qo_op_attrs(b->arena, cast).count;
  mlirBlockDestroy(block);
  qo_builder_destroy(b);
  mlirContextDestroy(context);
  return count;
}

TEST(a_cast_has_its_defaults_written_out) { assert_int_equal(count_attrs_of_cast("tf.Cast"), 1); }

TEST(a_cast_needs_no_row) { assert_int_equal(count_attrs_of_cast("tensor.cast"), 0); }

int call_cast_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_cast_has_its_defaults_written_out),
      cmocka_unit_test(a_cast_needs_no_row),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
