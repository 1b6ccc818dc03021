#include "lib/ir/replay.h"

#include "lib/bridge/bridge.h"

// Under -canonicalize, nothing else leads from here to the patterns.
static _Thread_local qo_replay *running;

qo_replay *qo_running_replay(void) { return running; }

static MlirLogicalResult swallow(MlirDiagnostic diagnostic QO_UNUSED, void *data QO_UNUSED) {
  return mlirLogicalResultSuccess();
}

MlirDiagnosticHandlerID qo_silence_diagnostics(MlirContext context) {
  return mlirContextAttachDiagnosticHandler(context, swallow, NULL, NULL);
}

MlirOperation qo_replay_pipeline(MlirOperation module, const char *pipeline, qo_replay *replay) {
  MlirContext context = qo_context(module);
  mlirContextEnableMultithreading(context, false);
  MlirDiagnosticHandlerID handler = qo_silence_diagnostics(context);
  MlirOperation copy = mlirOperationClone(module);
  running = replay;
  bool ok = mlirOperationVerify(copy) && qo_bridge_run_pipeline(NULL, NULL, copy, pipeline);
  running = NULL;
  mlirContextDetachDiagnosticHandler(context, handler);
  if (ok) return copy;
  mlirOperationDestroy(copy);
  return (MlirOperation){0};
}
