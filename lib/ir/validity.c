#include "lib/ir/validity.h"

#include <pthread.h>

typedef struct {
  pthread_t thread;
  qo_error *error;
  MlirLocation loc;
} complaint;

static void append_text(MlirStringRef text, void *data) {
  qo_error *error = data;
  qo_fail(error, "%s%.*s", error->message, (int)QO_MIN(text.length, sizeof error->message),
          text.data);
}

void qo_append_diagnostic(qo_error *error, MlirDiagnostic diagnostic) {
  mlirDiagnosticPrint(diagnostic, append_text, error);
}

static MlirLogicalResult keep_first(MlirDiagnostic diagnostic, void *data) {
  complaint *first = data;
  if (!pthread_equal(first->thread, pthread_self())) return mlirLogicalResultFailure();
  if (!QO_IS_NULL(first->loc)) return mlirLogicalResultSuccess();
  first->loc = mlirDiagnosticGetLocation(diagnostic);
  if (first->error) qo_append_diagnostic(first->error, diagnostic);
  return mlirLogicalResultSuccess();
}

// `error` may be NULL.
static MlirLocation verify(MlirOperation op, qo_error *error) {
  complaint first = {pthread_self(), error};
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(qo_context(op), keep_first, &first, NULL);
  bool is_valid = mlirOperationVerify(op);
  mlirContextDetachDiagnosticHandler(qo_context(op), handler);
  return is_valid ? (MlirLocation){0} : QO_IS_NULL(first.loc) ? qo_loc(op) : first.loc;
}

MlirLocation qo_find_invalid(MlirOperation op) { return verify(op, NULL); }

bool qo_check_validity(MlirOperation op, qo_error *error) {
  *error->message = '\0';
  return QO_IS_NULL(verify(op, error));
}

bool qo_verifies_quietly(MlirOperation op) { return QO_IS_NULL(qo_find_invalid(op)); }
