#include "unit.h"

#include "dialects/tf_type/types.h"
#include "quant-opt/driver.h"

#include <string.h>

static MlirType type(MlirContext context, const char *text) {
  MlirType parsed = mlirTypeParseGet(context, qo_ref(text));
  assert_non_null(parsed.ptr);
  return parsed;
}

static MlirAttribute tensor_proto(MlirContext context, const char *payload, const char *type_text) {
  qo_arena arena = {0};
  qo_string text = {0};
  qo_string_printf(&arena, &text, "#tf_type<tensor_proto : \"0x");
  for (const char *c = payload; *c; ++c) qo_string_printf(&arena, &text, "%02X", *c);
  qo_string_printf(&arena, &text, "\"> : %s", type_text);
  MlirAttribute attr = mlirAttributeParseGet(context, qo_ref(text.text));
  qo_arena_clear(&arena);
  assert_true(qo_tf_is_tensor_proto(attr));
  return attr;
}

TEST(tf_types_refine_each_other) {
  static const char *const rows[][3] = {
      {"tensor<2x?xf32>", "tensor<?x3xf32>", "tensor<2x3xf32>"},
      {"tensor<*xf32>", "tensor<?xf32>", "tensor<?xf32>"},
      {"tensor<2x!tf_type.resource>", "tensor<*x!tf_type.resource<tensor<f32>>>",
       "tensor<2x!tf_type.resource<tensor<f32>>>"},
      {"!tf_type.resource<tensor<?xi8>>", "!tf_type.resource<tensor<4xi8>>",
       "!tf_type.resource<tensor<4xi8>>"},
      {"!tf_type.resource<tensor<i8>>", "!tf_type.resource<tensor<f32>>", NULL},
      {"tensor<2xf32>", "tensor<3xf32>", NULL},
      {"tensor<2xf32>", "tensor<2x!tf_type.f32ref>", NULL},
      {"tensor<f32>", "f32", NULL},
  };
  MlirContext context = qo_context_create();
  for (int64_t i = 0; i < QO_COUNT(rows); ++i) {
    MlirType a = type(context, rows[i][0]), b = type(context, rows[i][1]);
    const void *expected = rows[i][2] ? type(context, rows[i][2]).ptr : NULL;
    assert_ptr_equal(qo_tf_refine(a, b).ptr, expected);
    assert_ptr_equal(qo_tf_refine(b, a).ptr, expected);
  }
  MlirType reference = type(context, "tensor<?x!tf_type.uint8ref>");
  assert_true(qo_tf_cast_compatible(reference, type(context, "tensor<2xui8>")));
  assert_false(qo_tf_cast_compatible(reference, type(context, "tensor<2xi8>")));
  mlirContextDestroy(context);
}

TEST(tensor_proto_is_written_as_tensorflow_writes_it) {
  MlirContext context = qo_context_create();
  MlirAttribute dense =
      mlirAttributeParseGet(context, qo_ref("dense<[-1, 10, 65]> : tensor<3xi8>"));
  MlirAttribute expected = tensor_proto(
      context,
      "tftensor$dtype: DT_QINT8 tensor_shape { dim { size: 3 } } tensor_content: \"\\377\\nA\"",
      "tensor<3x!tf_type.qint8>");
  qo_error error;
  assert_ptr_equal(qo_tf_tensor_proto_encode(mlirAttributeGetType(expected), dense).ptr,
                   expected.ptr);
  assert_ptr_equal(qo_tf_tensor_proto_decode(expected, &error).ptr, dense.ptr);
  mlirContextDestroy(context);
}

TEST(tensor_proto_repeats_its_last_listed_value) {
  MlirContext context = qo_context_create();
  qo_error error;
  MlirAttribute dense = qo_tf_tensor_proto_decode(
      tensor_proto(context, "tftensor$dtype: DT_QUINT8 int_val: 7 int_val: 200",
                   "tensor<3x!tf_type.quint8>"),
      &error);
  assert_string_equal(qo_attr_text(dense), "dense<[7, 200, 200]> : tensor<3xui8>");
  dense = qo_tf_tensor_proto_decode(tensor_proto(context,
                                                 "tftensor$dtype: DT_QINT8 tensor_content: \"A\"",
                                                 "tensor<3x!tf_type.qint8>"),
                                    &error);
  assert_string_equal(qo_attr_text(dense), "dense<65> : tensor<3xi8>");
  mlirContextDestroy(context);
}

TEST(tensor_proto_that_contradicts_its_type_is_refused) {
  static const char *const rows[][2] = {
      {"dtype: DT_QINT8", "does not start with"},
      {"tftensor$dtype: DT_QINT32", "another data type"},
      {"tftensor$dtype: DT_QINT8 tensor_content: \"ab\"", "does not hold 3 elements"},
  };
  MlirContext context = qo_context_create();
  for (int64_t i = 0; i < QO_COUNT(rows); ++i) {
    qo_error error;
    MlirAttribute attr = tensor_proto(context, rows[i][0], "tensor<3x!tf_type.qint8>");
    assert_null(qo_tf_tensor_proto_decode(attr, &error).ptr);
    assert_non_null(strstr(error.message, rows[i][1]));
  }
  mlirContextDestroy(context);
}

int tf_type_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(tf_types_refine_each_other),
      cmocka_unit_test(tensor_proto_is_written_as_tensorflow_writes_it),
      cmocka_unit_test(tensor_proto_repeats_its_last_listed_value),
      cmocka_unit_test(tensor_proto_that_contradicts_its_type_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
