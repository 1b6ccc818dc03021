#include "scratch.h"

#include "lib/support/file.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>

int scratch_create(void **state) {
  scratch *s = *state = qo_alloc(1, sizeof *s);
  s->ws = qo_workspace_create();
  s->files = qo_run_files_begin(NULL);
  s->folder = qo_arena_printf(&s->arena, "%s/quant-opt-test-XXXXXX", qo_temporary_folder());
  return mkdtemp(s->folder) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status QO_UNUSED, int kind QO_UNUSED,
                        struct FTW *walk QO_UNUSED) {
  return remove(path);
}

int scratch_destroy(void **state) {
  scratch *s = *state;
  qo_run_files_end(s->files);
  int status = nftw(s->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  qo_workspace_destroy(s->ws);
  qo_arena_clear(&s->arena);
  free(s);
  return status;
}

const char *scratch_path(scratch *s, const char *name) {
  return qo_arena_printf(&s->arena, "%s/%s", s->folder, name);
}

qo_output *scratch_open(scratch *s, const char *name) {
  qo_output *output = qo_output_open(s->files, scratch_path(s, name), name, &s->error);
  assert_non_null(output);
  return output;
}

void scratch_commit(scratch *s) {
  assert_true(qo_run_files_commit(s->files, &s->error));
  qo_run_files_end(s->files);
  s->files = qo_run_files_begin(NULL);
}

const char *scratch_write(scratch *s, const char *name, const void *bytes, size_t size) {
  const char *path = scratch_path(s, name);
  remove(path); // Whoever has the old file open keeps it.
  FILE *file = fopen(path, "wbe");
  assert_true(file && fwrite(bytes, 1, size, file) == size);
  assert_true(file && fclose(file) == 0);
  return path;
}

qo_string scratch_read(scratch *s, const char *path) {
  qo_file_contents contents;
  assert_true(qo_file_read(path, &contents, &s->error));
  qo_string bytes = {0};
  qo_string_append(&s->arena, &bytes, contents.bytes, contents.size);
  qo_file_release(&contents);
  return bytes;
}

void assert_error_contains(const scratch *s, const char *part) {
  if (!strstr(s->error.message, part)) fail_msg("\"%s\" lacks \"%s\"", s->error.message, part);
}
