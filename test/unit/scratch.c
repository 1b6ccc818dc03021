#include "scratch.h"

#include "lib/support/file.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>

int scratch_create(void **state) {
  scratch *s = *state = qo_alloc(1, sizeof *s);
  s->ws = qo_workspace_create();
  s->folder = qo_arena_printf(&s->arena, "%s/quant-opt-test-XXXXXX", P_tmpdir);
  return mkdtemp(s->folder) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status QO_UNUSED, int kind QO_UNUSED,
                        struct FTW *walk QO_UNUSED) {
  return remove(path);
}

int scratch_destroy(void **state) {
  scratch *s = *state;
  int status = nftw(s->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  qo_workspace_destroy(s->ws);
  qo_arena_clear(&s->arena);
  free(s);
  return status;
}

const char *scratch_path(scratch *s, const char *name) {
  return qo_arena_printf(&s->arena, "%s/%s", s->folder, name);
}

const char *scratch_write(scratch *s, const char *name, const void *bytes, size_t size) {
  const char *path = scratch_path(s, name);
  assert_true(qo_file_write(path, bytes, size, &s->error));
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
