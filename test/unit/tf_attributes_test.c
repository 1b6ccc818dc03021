// No attribute of a tf op that executes may be forgotten: a test that runs the op gives it a value
// other than its default, or the list below says why it cannot matter.
#include "unit.h"

#include "dialects/tf/rows.h"
#include "lib/support/file.h"

#include <glob.h>
#include <string.h>

extern const qo_dialect_def qo_tf_dialect;

static const char *const without_effect[] = {
    // Where and how fast an op runs.
    "autotuner_thresh", "config", "config_proto", "executor_type", "indices_are_sorted",
    "is_stateless", "parallel_iterations", "precision_config", "sharding", "use_cudnn_on_gpu",
    "grad_a", "grad_b", "grad_x", "grad_y", "sparse_gradient", "a_is_sparse", "b_is_sparse",
    // Messages, and notes for other tools.
    "arg_attrs", "res_attrs", "message", "summarize",
    // They permit more than is done: results are always sorted and zeroed, and indices checked.
    "init", "sorted", "validate_indices", "shape_invariant", NULL};

// A batch here is one request, so only the function counts. The others have tests of their files.
static const char *const tested_elsewhere[] = {
    "tf.BatchFunction",    "tf.XlaCallModule",
    "tf.CustomAggregator", "tf.CalibrationStatisticsSaver",
    "tf.DumpTensor",       NULL};

// Whether `text` has the op with `NAME = ` and another value than the default.
static bool is_set_in(qo_arena *arena, const char *text, const qo_op_def *row,
                      const qo_inherent_def *attr) {
  const char *op = qo_arena_printf(arena, "\"%s\"(", row->name);
  const char *key = qo_arena_printf(arena, "%s =", attr->name);
  for (const char *start = text; (start = strstr(start, op)); ++start) {
    const char *found = strstr(start, key), *end = strstr(start, ") ->");
    if (!found || !end || found > end) continue;
    const char *value = found + strlen(key);
    value += strspn(value, " \n");
    if (!attr->default_value || !qo_str_starts_with(value, attr->default_value)) return true;
  }
  return false;
}

// Ops that share a hook share their tests.
static bool is_tested(qo_arena *arena, const char *tests, const qo_op_def *row,
                      const qo_inherent_def *attr) {
  for (const qo_op_def *const *table = qo_tf_dialect.op_tables; *table; ++table)
    for (const qo_op_def *other = *table; other->name; ++other)
      if (other->evaluate == row->evaluate && is_set_in(arena, tests, other, attr)) return true;
  return false;
}

static const char *read_run_tests(qo_arena *arena) {
  glob_t paths;
  qo_string text = {0};
  assert_int_equal(glob(QO_LIT_DIR "/dialects/tf/run_*.mlir", 0, NULL, &paths), 0);
  for (size_t i = 0; i < paths.gl_pathc; ++i) {
    qo_file_contents file;
    qo_error error;
    assert_true(qo_file_read(paths.gl_pathv[i], &file, &error));
    qo_string_printf(arena, &text, "%s", file.bytes);
    qo_file_release(&file);
  }
  globfree(&paths);
  return text.text;
}

TEST(each_attribute_of_an_op_that_runs_is_tested) {
  qo_arena arena = {0};
  const char *tests = read_run_tests(&arena);
  int untested = 0;
  for (const qo_op_def *const *table = qo_tf_dialect.op_tables; *table; ++table) {
    for (const qo_op_def *row = *table; row->name; ++row) {
      if (!row->evaluate || qo_str_index(row->name, tested_elsewhere) >= 0) continue;
      for (const qo_inherent_def *attr = row->attrs; attr && attr->name; ++attr) {
        if (attr->name[0] == '_' || qo_str_index(attr->name, without_effect) >= 0 ||
            is_tested(&arena, tests, row, attr))
          continue;
        print_error("no test in dialects/tf/run_*.mlir sets %s on %s\n", attr->name, row->name);
        ++untested;
      }
    }
  }
  qo_arena_clear(&arena);
  assert_int_equal(untested, 0);
}

int tf_attributes_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_attribute_of_an_op_that_runs_is_tested)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
