#include "unit.h"

#include "quant-opt/driver.h"

static int64_t count_ops(MlirBlock block) {
  int64_t count = 0;
  QO_FOR_EACH_OP(op, block) {
    ++count;
  }
  return count;
}

TEST(a_declaration_has_no_ops) {
  MlirContext context = qo_context_create();
  MlirModule module = qo_module_parse(context, qo_ref("func.func private @f()"), "test");
  MlirBlock functions = mlirModuleGetBody(module);
  assert_int_equal(count_ops(functions), 1);
  assert_int_equal(count_ops(qo_block(qo_first_op(functions), 0)), 0);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
}

int match_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_declaration_has_no_ops)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
