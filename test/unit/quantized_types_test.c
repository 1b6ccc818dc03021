#include "unit.h"

#include "passes/quantize/quantized_types.h"
#include "quant-opt/driver.h"

TEST(weights_get_four_bits_in_blocks) {
  MlirContext context = qo_context_create();
  qo_builder *b = qo_builder_create(context);
  MlirModule module = mlirModuleCreateParse(
      context, qo_ref("%w = stablehlo.constant dense<[[7.0, 1.0], [-3.0, 3.5], [4.0, -28.0], "
                      "[14.0, 8.0]]> : tensor<4x2xf32>"));
  MlirValue w = qo_result(mlirBlockGetFirstOperation(mlirModuleGetBody(module)), 0);

  MlirType type = qo_type_for_weights(b, w, 4, QO_PER_BLOCK(QO_DIMS(2, 1)));
  const char *text = "!quant.uniform<i4<-7:7>:f32:{0:2, 1:1}, {{1.0, 0.5}, {2.0, 4.0}}>";
  assert_true(QO_SAME(type, mlirTypeParseGet(context, qo_ref(text))));
  assert_true(QO_SAME(type, qo_quantized_type(type, qo_quantization_of(b->arena, type))));
  text = "dense<[[7, 2], [-3, 7], [2, -7], [7, 2]]> : tensor<4x2xi4>";
  assert_true(
      QO_SAME(qo_quantize_constant(b, w, type), mlirAttributeParseGet(context, qo_ref(text))));
  assert_true(QO_IS_NULL(qo_type_for_weights(b, w, 4, QO_PER_BLOCK(QO_DIMS(3, 1)))));

  mlirModuleDestroy(module);
  qo_builder_destroy(b);
  mlirContextDestroy(context);
}

int quantized_types_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(weights_get_four_bits_in_blocks)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
