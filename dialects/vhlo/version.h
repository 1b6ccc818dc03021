// StableHLO's versions, and what the header of an artifact says about them.
#ifndef QO_DIALECTS_VHLO_VERSION_H
#define QO_DIALECTS_VHLO_VERSION_H

#include "quant-opt/support.h"

#include "mlir-c/Support.h"

// MAJOR.MINOR.PATCH as one number that compares like the version. A patch changes no op.
typedef int64_t qo_vhlo_version;
#define QO_VHLO_VERSION(major, minor) ((major) * 1000000000000 + (minor) * (int64_t)1000000)
#define QO_VHLO_OLDEST QO_VHLO_VERSION(0, 9)
#define QO_VHLO_NEWEST QO_VHLO_VERSION(1, 20)

// For messages: `qo_vhlo_version_format(version).text` lasts until the end of the expression.
typedef struct {
  char text[64];
} qo_vhlo_version_text;
qo_vhlo_version_text qo_vhlo_version_format(qo_vhlo_version version);

// Reads a version to write for: "1.8.0", "current" or "minimum".
bool qo_vhlo_target_parse(const char *text, qo_vhlo_version *out_target, qo_error *error);

// The header of an artifact for `target`: its producer, and its version of MLIR's bytecode.
const char *qo_vhlo_producer(qo_arena *arena, qo_vhlo_version target);
int64_t qo_vhlo_bytecode_version(qo_vhlo_version target);

// Whether `bytes` are MLIR bytecode whose producer is a version of StableHLO, and which.
bool qo_vhlo_artifact_version(MlirStringRef bytes, qo_vhlo_version *out_version);
// Fails for an artifact whose version is outside the known ones. Passes any other bytes.
bool qo_vhlo_check_header(MlirStringRef bytes, qo_error *error);
// Ends a message about something that is too new: the newest known version, and what to do.
const char *qo_vhlo_too_new_advice(qo_arena *arena);

#endif
