#include "lib/ir/files.h"

bool qo_add_input_file(MlirLocation loc, const char *path, const char *role) {
  qo_error error;
  return qo_run_files_add_input(qo_context_files(mlirLocationGetContext(loc)), path, role,
                                &error) ||
         qo_error_at(loc, "%s", error.message);
}

bool qo_write_output_file(MlirLocation loc, const char *path, const char *role,
                          void (*print)(FILE *stream, const void *user), const void *user) {
  qo_run_files *files = qo_run_files_begin(qo_context_files(mlirLocationGetContext(loc)));
  qo_error error;
  qo_output *output = qo_output_open(files, path, role, &error);
  if (output) print(qo_output_stream(output), user);
  bool ok = output && qo_output_close(output, &error) && qo_run_files_commit(files, &error);
  qo_run_files_end(files);
  return ok || qo_error_at(loc, "%s", error.message);
}

void qo_print_text(FILE *stream, const void *text) { fputs(text, stream); }
