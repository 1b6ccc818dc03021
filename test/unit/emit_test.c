#include "unit.h"

#include "quant-opt/driver.h"
#include "quant-opt/emit.h"

#include <string.h>

typedef struct {
  qo_arena *arena;
  qo_string text;
} transcript;

static void append(MlirStringRef part, void *user) {
  transcript *t = user;
  qo_string_append(t->arena, &t->text, part.data, part.length);
}

static MlirLogicalResult note_error(MlirDiagnostic diagnostic, void *user) {
  mlirDiagnosticPrint(diagnostic, append, user);
  return mlirLogicalResultSuccess();
}

// Emits `formula` of a matrix x, a vector y and the number k = 3. Expects the names of its ops,
// with the value of each constant; or if it is malformed, a part of the error.
static void check(const char *formula, const char *expected) {
  MlirContext context = qo_context_create();
  qo_load_dialect(context, "stablehlo");
  MlirModule module = qo_module_parse(
      context, qo_ref("func.func @f(%x: tensor<2x3xf32>, %y: tensor<3xf32>) { return }"), "test");
  MlirBlock body = qo_block(qo_first_op(mlirModuleGetBody(module)), 0);
  qo_builder *b = qo_builder_create(context);
  transcript t = {b->arena};
  mlirContextAttachDiagnosticHandler(context, note_error, &t, NULL);
  qo_insert_before(b, qo_last_op(body));

  MlirValue result = QO_FORMULA(b, formula, {"x", qo_argument(body, 0)},
                                {"y", qo_argument(body, 1)}, {"k", .number = 3});
  if (QO_IS_NULL(result)) {
    assert_non_null(strstr(t.text.text, expected));
  } else {
    assert_true(mlirOperationVerify(mlirModuleGetOperation(module)));
    QO_FOR_EACH_OP(op, body) {
      double number;
      if (qo_const_splat(qo_result(op, 0), &number))
        append(qo_ref(qo_arena_printf(b->arena, " %g", number)), &t);
      else if (!qo_is(op, "func.return"))
        append(qo_ref(qo_arena_printf(b->arena, " %s", qo_name(op) + strlen("stablehlo."))), &t);
    }
    assert_string_equal(t.text.text + 1, expected);
  }
  qo_builder_destroy(b);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
}

TEST(operators_bind_as_in_c) {
  check("x + x * x", "multiply add");
  check("(x + x) * -x", "add negate multiply");
  check("x < 0 || x > 1 && !(x == 2) ? x : 4", "0 compare 1 compare 2 compare not and or 4 select");
}

TEST(numbers_are_folded_and_values_broadcast) {
  check("x * (1 - k / 2)", "-0.5 multiply");
  check("d = x - y; d * d", "broadcast_in_dim subtract multiply");
  check("poly(x, 1, 2, k)", "3 multiply 2 add multiply 1 add");
  check("k", "3");
}

TEST(a_malformed_formula_is_an_error) {
  check("x + z", "unknown name 'z'");
  check("sinus(x)", "no elementwise function 'sinus'");
  check("sine(x, y)", "takes 2 operands");
  check("next_after(x)", "unknown name 'y'");
  check("(x + y", "lacks a ')'");
  check("x +", "lacks an operand");
  check("x y", "lacks an operator before 'y'");
  check("x; y", "lacks a '='");
}

int emit_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(operators_bind_as_in_c),
                                     cmocka_unit_test(numbers_are_folded_and_values_broadcast),
                                     cmocka_unit_test(a_malformed_formula_is_an_error)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
