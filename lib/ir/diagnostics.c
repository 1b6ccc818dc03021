// Locations, and messages that stand at them.
#include "quant-opt/ir.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/internal.h"

MlirLocation qo_fuse_locs(MlirLocation a, MlirLocation b) {
  return mlirLocationFusedGet(mlirLocationGetContext(a), 2, (MlirLocation[]){a, b},
                              mlirAttributeGetNull());
}

MlirLocation qo_name_loc(MlirContext context, const char *name) {
  return mlirLocationNameGet(context, qo_ref(name), (MlirLocation){0});
}

const void *qo_name_key(const char *name, MlirLocation loc) {
  return mlirLocationNameGet(mlirLocationGetContext(loc), qo_ref(name), loc).ptr;
}

qo_locs qo_fused_locs(qo_arena *arena, MlirLocation loc) {
  if (!mlirLocationIsAFused(loc)) return (qo_locs){0};
  int64_t count = mlirLocationFusedGetNumLocations(loc);
  MlirLocation *parts = QO_NEW(arena, MlirLocation, count);
  mlirLocationFusedGetLocations(loc, parts);
  return (qo_locs){parts, count};
}

const char *qo_loc_name(MlirLocation loc) {
  QO_SCRATCH(arena);
  QO_FOR_EACH_OF(part, qo_fused_locs(&arena, loc)) {
    const char *name = qo_loc_name(part);
    if (name) return name;
  }
  if (mlirLocationIsACallSite(loc)) {
    const char *name = qo_loc_name(mlirLocationCallSiteGetCallee(loc));
    return name ? name : qo_loc_name(mlirLocationCallSiteGetCaller(loc));
  }
  if (!mlirLocationIsAName(loc)) return NULL;
  MlirStringRef name = mlirIdentifierStr(mlirLocationNameGetName(loc));
  if (name.length && name.data[name.length - 1] != ':') return name.data;
  return qo_loc_name(mlirLocationNameGetChildLoc(loc));
}

void qo_vdiagnose(MlirDiagnosticSeverity severity, MlirLocation loc, MlirOperation subject,
                  const char *format, va_list arguments) {
  QO_SCRATCH(arena);
  const char *message = qo_arena_vprintf(&arena, format, arguments);
  if (!QO_IS_NULL(subject))
    message = qo_arena_printf(&arena, "'%s' op %s",
                              mlirIdentifierStr(mlirOperationGetName(subject)).data, message);
  qo_bridge_emit(severity, loc, message);
}

void qo_diagnose(MlirDiagnosticSeverity severity, MlirLocation loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  qo_vdiagnose(severity, loc, (MlirOperation){0}, format, arguments);
  va_end(arguments);
}

bool qo_error_at(MlirLocation loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  qo_vdiagnose(MlirDiagnosticError, loc, (MlirOperation){0}, format, arguments);
  va_end(arguments);
  return false;
}

bool qo_op_error(MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  qo_vdiagnose(MlirDiagnosticError, qo_loc(op), op, format, arguments);
  va_end(arguments);
  return false;
}
