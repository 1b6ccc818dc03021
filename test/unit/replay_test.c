// Each function runs many times in one executor, and must give what a new executor does.
#include "tensors.h"

#include "lib/exec/executor.h"
#include "quant-opt/driver.h"

enum { RUNS = 10, CHANNELS = 16, SIDE = 12 };

#define X "tensor<?x12x12x16xf32>"
#define ANY "tensor<*xf32>"
#define INTS "tensor<*xi32>"
#define BINARY(name, a, b) "\"tf." name "\"(" a ", " b ") : (" ANY ", " ANY ") -> " ANY "\n"
#define INTEGERS(name, value, type)                                                                \
  name " = \"tf.Const\"() {value = dense<" value "> : " type "} : () -> " INTS "\n"
#define REDUCE(name, x, axes) "\"tf." name "\"(" x ", " axes ") : (" ANY ", " INTS ") -> " ANY "\n"

// A body leads from %x to %y. %least is one of the elements of %x.
// clang-format off
static const char frame[] =
    "func.func private @twice(%%x: " ANY ") -> " ANY " {\n"
    "  %%y = " BINARY("AddV2", "%%x", "%%x") "return %%y : " ANY "}\n"
    "func.func private @square(%%x: " ANY ") -> " ANY " {\n"
    "  %%y = " BINARY("Mul", "%%x", "%%x") "return %%y : " ANY "}\n"
    "func.func @main(%%input: " X ") -> (" ANY ", " INTS ") {\n"
    "  %%x = \"tf.Identity\"(%%input) : (" X ") -> " ANY "\n"
    INTEGERS("%%all", "[0, 1, 2, 3]", "tensor<4xi32>")
    INTEGERS("%%spatial", "[0, 1, 2]", "tensor<3xi32>")
    INTEGERS("%%zero", "0", "tensor<i32>")
    "  %%least = " REDUCE("Min", "%%x", "%%all")
    "  %s return %%y, %%all : " ANY ", " INTS "}";
// clang-format on

typedef struct {
  const char *body;
  int64_t (*images)(int64_t run); // By default 1.
  bool replays;                   // In the end.
  int64_t failing_run;            // If it is not 0.
} example;

// The least element is -run.
static qo_tensor *argument(qo_workspace *ws, const example *e, int64_t run) {
  qo_dims shape = QO_DIMS(e->images ? e->images(run) : 1, SIDE, SIDE, CHANNELS);
  return scrambled(ws, QO_F32, shape, -run, 20 + run);
}

static void check(qo_workspace *ws, example e) {
  qo_arena arena = {0};
  MlirContext context = qo_context_create();
  MlirModule module =
      qo_module_parse(context, qo_ref(qo_arena_printf(&arena, frame, e.body)), "example");
  assert_false(QO_IS_NULL(module));
  MlirOperation func = qo_find_entry(mlirModuleGetOperation(module), NULL);
  qo_error error = {""}, expected_error = {""};
  qo_workspace_set_threads(ws, 3);
  qo_executor *executor = qo_executor_create(ws, func, &(qo_exec_options){.out_error = &error});
  assert_string_equal(error.message, "");

  qo_tensors results[RUNS], expected[RUNS];
  for (int64_t run = 0; run < RUNS; ++run) {
    qo_executor *fresh =
        qo_executor_create(ws, func, &(qo_exec_options){.out_error = &expected_error});
    qo_tensor *x = argument(ws, &e, run);
    bool succeeds = e.failing_run == 0 || run < e.failing_run;
    assert_int_equal(qo_executor_run(fresh, QO_TENSORS(x), &expected[run]), succeeds);
    assert_int_equal(qo_executor_run(executor, QO_TENSORS(x), &results[run]), succeeds);
    qo_executor_destroy(fresh);
    if (run == e.failing_run) assert_string_equal(error.message, expected_error.message);
  }
  assert_int_equal(executor->replay.recording != NULL, e.replays);
  qo_executor_destroy(executor);
  // Only now, since later runs must leave earlier results alone.
  for (int64_t run = 0; run < RUNS; ++run)
    for (int64_t i = 0; i < expected[run].count; ++i)
      assert_same_bytes(results[run].at[i], expected[run].at[i]);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  qo_arena_clear(&arena);
}

// clang-format off
TENSOR_TEST(kernels_are_launched_again) {
  check(ws, (example){.replays = true, .body =
      "%w = \"tf.Const\"() {value = dense<0.5> : tensor<3x3x16x16xf32>} : () -> " ANY "\n"
      INTEGERS("%sides", "[[0, 0], [1, 2], [0, 0], [0, 0]]", "tensor<4x2xi32>")
      INTEGERS("%order", "[0, 2, 1, 3]", "tensor<4xi32>")
      "%a = \"tf.Conv2D\"(%x, %w) {strides = [1, 1, 1, 1], padding = \"SAME\"}"
      " : (" ANY ", " ANY ") -> " ANY "\n"
      "%b = \"tf.PartitionedCall\"(%a) {f = @twice} : (" ANY ") -> " ANY "\n"
      "%c = \"tf.Transpose\"(%b, %order) : (" ANY ", " INTS ") -> " ANY "\n"
      "%d = \"tf.ConcatV2\"(%c, %x, %zero) : (" ANY ", " ANY ", " INTS ") -> " ANY "\n"
      "%y = \"tf.Pad\"(%d, %sides) : (" ANY ", " INTS ") -> " ANY "\n"});
}

TENSOR_TEST(scalars_rows_and_weights_may_vary) {
  check(ws, (example){.replays = true, .body =
      "%row = " REDUCE("Mean", "%x", "%spatial")
      "%a = \"tf.BatchMatMulV2\"(%x, %x) {adj_x = true} : (" ANY ", " ANY ") -> " ANY "\n"
      "%b = " BINARY("Mul", "%a", "%row")
      "%c = " BINARY("Maximum", "%b", "%least")
      "%y = " BINARY("Sub", "%c", "%least")});
}

#define DEPTH "%size = \"tf.Neg\"(%least) : (" ANY ") -> " ANY "\n" \
              "%index = \"tf.Cast\"(%size) : (" ANY ") -> " INTS "\n"

TENSOR_TEST(ops_that_peek_run_every_time) {
  check(ws, (example){.replays = true, .body = DEPTH
      INTEGERS("%axis", "1", "tensor<i32>")
      INTEGERS("%two", "2", "tensor<i32>")
      "%a = \"tf.GatherV2\"(%x, %index, %axis) : (" ANY ", " INTS ", " INTS ") -> " ANY "\n"
      "%is_odd = \"tf.FloorMod\"(%index, %two) : (" INTS ", " INTS ") -> " INTS "\n"
      "%b = \"tf.If\"(%is_odd, %a) {then_branch = @twice, else_branch = @square, is_stateless = true}"
      " : (" INTS ", " ANY ") -> " ANY "\n"
      "%y = " BINARY("Sub", "%b", "%a")});
}

TENSOR_TEST(shapes_may_depend_on_elements) {
  check(ws, (example){.body = DEPTH
      INTEGERS("%one", "1", "tensor<i32>")
      "%a = \"tf.Range\"(%zero, %index, %one) : (" INTS ", " INTS ", " INTS ") -> " INTS "\n"
      "%y = \"tf.Cast\"(%a) : (" INTS ") -> " ANY "\n"});
}

TENSOR_TEST(a_failure_is_reported_as_without_a_replay) {
  check(ws, (example){.failing_run = 7, .body = DEPTH
      "%w = \"tf.Const\"() {value = dense<0.5> : tensor<7xf32>} : () -> " ANY "\n"
      "%y = \"tf.GatherV2\"(%w, %index, %zero) : (" ANY ", " INTS ", " INTS ") -> " ANY "\n"});
}

static int64_t more_later(int64_t run) { return run < RUNS / 2 ? 1 : 2; }
static int64_t always_more(int64_t run) { return run + 1; }

TENSOR_TEST(arguments_may_change_their_shape) {
  const char *body = "%y = " BINARY("Mul", "%x", "%least");
  check(ws, (example){body, more_later, .replays = true});
  check(ws, (example){body, always_more});
}
// clang-format on

int replay_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_WORKSPACE(kernels_are_launched_again),
      WITH_WORKSPACE(scalars_rows_and_weights_may_vary),
      WITH_WORKSPACE(ops_that_peek_run_every_time),
      WITH_WORKSPACE(shapes_may_depend_on_elements),
      WITH_WORKSPACE(a_failure_is_reported_as_without_a_replay),
      WITH_WORKSPACE(arguments_may_change_their_shape),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
