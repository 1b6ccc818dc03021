// What the tools make of it is in test/lit/tools/quant-opt/files.test.
#include "scratch.h"

#include "lib/support/file.h"

#include <sys/stat.h>

static void write_new(scratch *s, const char *name) {
  assert_true(qo_output_fill(scratch_open(s, name), "new", 3, &s->error));
}

SCRATCH_TEST(commit_that_fails_halfway_is_undone) {
  const char *replaced = scratch_write(s, "replaced", "old", 3);
  const char *removed = scratch_write(s, "removed", "old", 3);
  write_new(s, "replaced");
  write_new(s, "added");
  assert_true(qo_run_files_remove(s->files, removed, &s->error));
  write_new(s, "blocked");
  assert_int_equal(mkdir(scratch_path(s, "blocked"), 0700), 0);

  assert_false(qo_run_files_commit(s->files, &s->error));
  assert_error_contains(s, "blocked': Is a directory");
  assert_string_equal(scratch_read(s, replaced).text, "old");
  assert_string_equal(scratch_read(s, removed).text, "old");
  assert_true(qo_is_missing(scratch_path(s, "added")));
}

SCRATCH_TEST(part_of_a_run_waits_for_the_whole) {
  const char *path = scratch_write(s, "x", "old", 3);
  qo_run_files *part = qo_run_files_begin(s->files);
  assert_true(qo_output_fill(qo_output_open(part, path, "x", &s->error), "new", 3, &s->error));
  assert_true(qo_run_files_commit(part, &s->error));
  qo_run_files_end(part);
  assert_string_equal(scratch_read(s, path).text, "old");
  assert_string_equal(scratch_read(s, qo_run_files_latest(s->files, &s->arena, path)).text, "new");
  scratch_commit(s);
  assert_string_equal(scratch_read(s, path).text, "new");
}

SCRATCH_TEST(published_output_outlasts_a_failed_run) {
  write_new(s, "result");
  assert_true(qo_output_publish(scratch_open(s, "evidence"), &s->error));
  qo_run_files_end(s->files);
  s->files = NULL;
  assert_true(qo_is_missing(scratch_path(s, "result")));
  assert_true(qo_is_regular_file(scratch_path(s, "evidence")));
}

int run_files_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_SCRATCH(commit_that_fails_halfway_is_undone),
      WITH_SCRATCH(part_of_a_run_waits_for_the_whole),
      WITH_SCRATCH(published_output_outlasts_a_failed_run),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
