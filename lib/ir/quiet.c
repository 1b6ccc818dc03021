#include "lib/ir/quiet.h"

#include <pthread.h>

typedef struct {
  pthread_t thread;
  qo_error *error;
} listener;

static void append_text(MlirStringRef text, void *data) {
  qo_error *error = data;
  qo_fail(error, "%s%.*s", error->message, (int)QO_MIN(text.length, sizeof error->message),
          text.data);
}

// A handler hears the whole context, in which other threads may be running passes.
static MlirLogicalResult keep_first_error(MlirDiagnostic diagnostic, void *data) {
  const listener *l = data;
  if (!pthread_equal(l->thread, pthread_self())) return mlirLogicalResultFailure();
  if (!*l->error->message && mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError)
    mlirDiagnosticPrint(diagnostic, append_text, l->error);
  return mlirLogicalResultSuccess();
}

bool qo_verify_quietly(MlirOperation op, qo_error *error) {
  *error->message = '\0';
  listener l = {pthread_self(), error};
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(qo_context(op), keep_first_error, &l, NULL);
  bool is_valid = mlirOperationVerify(op);
  mlirContextDetachDiagnosticHandler(qo_context(op), handler);
  return is_valid;
}
