#include "unit.h"

#include "lib/bridge/bridge.h"
#include "quant-opt/driver.h"
#include "quant-opt/exec.h"
#include "quant-opt/pass.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

enum { ROUNDS = 50 };

static const char calls[] =
    "func.func private @g() { return }\n"
    "func.func private @f() { call @g() : () -> () return }\n"
    "func.func @main() { \"tf.PartitionedCall\"() {f = @f} : () -> () return }";

typedef struct {
  MlirContext context;
  qo_arena arena;
  qo_string messages;
  int64_t successes;
} user;

static void append(MlirStringRef text, void *data) {
  user *u = data;
  qo_string_append(&u->arena, &u->messages, text.data, text.length);
}

static MlirLogicalResult keep(MlirDiagnostic diagnostic, void *data) {
  mlirDiagnosticPrint(diagnostic, append, data);
  return mlirLogicalResultSuccess();
}

// `flag` may be NULL.
static void begin(user *u, const char *flag, const char *value) {
  *u = (user){.context = qo_context_create()};
  append(qo_ref(""), u);
  mlirContextAttachDiagnosticHandler(u->context, keep, u, NULL);
  if (flag) assert_true(qo_set_flag(u->context, flag, value));
}

static void end(user *u) {
  mlirContextDestroy(u->context);
  qo_arena_clear(&u->arena);
}

static bool execute(MlirModule module) {
  qo_workspace *ws = qo_workspace_create();
  MlirOperation func = qo_find_entry(mlirModuleGetOperation(module), NULL);
  qo_executor *executor = qo_executor_create(ws, func, &(qo_exec_options){0});
  qo_tensors results;
  bool ok = executor && qo_executor_run(executor, (qo_tensors){0}, &results);
  qo_executor_destroy(executor);
  qo_workspace_destroy(ws);
  return ok;
}

static void *read_and_execute(void *data) {
  user *u = data;
  for (int i = 0; i < ROUNDS; ++i) {
    MlirModule module = qo_module_parse(u->context, qo_ref(calls), "calls");
    if (QO_IS_NULL(module)) continue;
    u->successes += execute(module);
    mlirModuleDestroy(module);
  }
  return NULL;
}

TEST(contexts_on_threads_keep_their_own_limits) {
  user users[3];
  begin(&users[0], NULL, NULL);
  begin(&users[1], "max-nesting", "1");
  begin(&users[2], "max-call-depth", "1");
  pthread_t threads[3];
  for (int i = 0; i < 3; ++i)
    assert_int_equal(pthread_create(&threads[i], NULL, read_and_execute, &users[i]), 0);
  for (int i = 0; i < 3; ++i) pthread_join(threads[i], NULL);

  assert_int_equal(users[0].successes, ROUNDS);
  assert_string_equal(users[0].messages.text, "");
  assert_int_equal(users[1].successes + users[2].successes, 0);
  assert_non_null(strstr(users[1].messages.text, "brackets nest more than 1 deep"));
  assert_non_null(strstr(users[2].messages.text, "--max-call-depth"));
  for (int i = 0; i < 3; ++i) end(&users[i]);
}

TEST(errors_are_diagnostics) {
  user u;
  begin(&u, NULL, NULL);
  assert_false(qo_set_flag(u.context, "max-nestin", "1"));
  assert_false(qo_set_flag(u.context, "max-nesting", "-1"));
  assert_true(QO_IS_NULL(qo_module_read(u.context, "no/such.mlir")));
  assert_non_null(strstr(u.messages.text, "'max-nestin' does not exist"));
  assert_non_null(strstr(u.messages.text, "must be an integer from 0 up"));
  assert_non_null(strstr(u.messages.text, "no/such.mlir"));
  end(&u);
}

TEST(the_verifier_follows_its_context) {
  user u;
  begin(&u, "verify-numerics", "true");
  MlirModule module = qo_module_parse(
      u.context, qo_ref("func.func private @unused()\nfunc.func private @f() { return }"),
      "private");
  qo_builder *b = qo_builder_create(u.context);
  assert_true(qo_run_pipeline(b, mlirModuleGetOperation(module), "symbol-dce"));
  assert_non_null(strstr(u.messages.text, "-symbol-dce is unchecked"));
  qo_builder_destroy(b);
  mlirModuleDestroy(module);
  end(&u);
}

TEST(passes_run_on_a_smaller_pool) {
  MlirContext context = qo_bridge_create_context(1);
  assert_int_equal(mlirContextGetNumThreads(context), 1);
  MlirModule module = qo_module_parse(context, qo_ref(calls), "calls");
  qo_builder *b = qo_builder_create(context);
  assert_true(qo_run_pipeline(b, mlirModuleGetOperation(module), "func.func(quant-optimize)"));
  qo_builder_destroy(b);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
}

static int64_t forks;
static void count_fork(void) { ++forks; }

static void read_own_bytecode(user *u) {
  MlirModule module = qo_module_parse(u->context, qo_ref(calls), "calls");
  user bytes = {0};
  mlirOperationWriteBytecode(mlirModuleGetOperation(module), append, &bytes);
  mlirModuleDestroy(module);
  module = qo_module_parse(u->context, (MlirStringRef){bytes.messages.text, bytes.messages.length},
                           "bytes");
  assert_false(QO_IS_NULL(module));
  mlirModuleDestroy(module);
  qo_arena_clear(&bytes.arena);
}

TEST(the_process_is_left_alone) {
  pthread_atfork(count_fork, NULL, NULL);
  struct sigaction before, after;
  sigaction(SIGSEGV, NULL, &before);
  user u;
  begin(&u, NULL, NULL);
  read_own_bytecode(&u);
  assert_int_equal(forks, 0);
  qo_distrust_bytecode(u.context);
  read_own_bytecode(&u);
  assert_int_equal(forks, 1);
  sigaction(SIGSEGV, NULL, &after);
  assert_true(before.sa_handler == after.sa_handler);
  end(&u);
}

int context_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(contexts_on_threads_keep_their_own_limits),
      cmocka_unit_test(errors_are_diagnostics),
      cmocka_unit_test(the_verifier_follows_its_context),
      cmocka_unit_test(passes_run_on_a_smaller_pool),
      cmocka_unit_test(the_process_is_left_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
