#include "lib/ir/validity.h"

#include <pthread.h>

typedef struct {
  pthread_t thread;
  MlirLocation loc;
} complaint;

static MlirLogicalResult keep_location(MlirDiagnostic diagnostic, void *data) {
  complaint *first = data;
  if (!pthread_equal(first->thread, pthread_self())) return mlirLogicalResultFailure();
  if (QO_IS_NULL(first->loc)) first->loc = mlirDiagnosticGetLocation(diagnostic);
  return mlirLogicalResultSuccess();
}

MlirLocation qo_find_invalid(MlirOperation op) {
  complaint first = {pthread_self()};
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(qo_context(op), keep_location, &first, NULL);
  bool is_valid = mlirOperationVerify(op);
  mlirContextDetachDiagnosticHandler(qo_context(op), handler);
  return is_valid ? (MlirLocation){0} : QO_IS_NULL(first.loc) ? qo_loc(op) : first.loc;
}

bool qo_verifies_quietly(MlirOperation op) { return QO_IS_NULL(qo_find_invalid(op)); }
