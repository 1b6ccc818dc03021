// A folder for the files of one test, with an arena and a workspace that last as long.
#ifndef QO_TEST_UNIT_SCRATCH_H
#define QO_TEST_UNIT_SCRATCH_H

#include "unit.h"

#include "lib/support/run_files.h"
#include "quant-opt/tensor.h"

typedef struct {
  qo_arena arena;
  qo_workspace *ws;
  qo_run_files *files;
  char *folder;
  qo_error error;
} scratch;

// Defines a test whose body has `scratch *s`. List it with WITH_SCRATCH().
#define SCRATCH_TEST(name)                                                                         \
  static void name##_body(scratch *s);                                                             \
  static void name(void **state) { name##_body(*state); }                                          \
  static void name##_body(scratch *s)
#define WITH_SCRATCH(name) cmocka_unit_test_setup_teardown(name, scratch_create, scratch_destroy)

int scratch_create(void **state);
int scratch_destroy(void **state);

const char *scratch_path(scratch *s, const char *name);
qo_output *scratch_open(scratch *s, const char *name);
// Commits the outputs, and begins another run.
void scratch_commit(scratch *s);
// Returns the path.
const char *scratch_write(scratch *s, const char *name, const void *bytes, size_t size);
qo_string scratch_read(scratch *s, const char *path);
void assert_error_contains(const scratch *s, const char *part);

#endif
