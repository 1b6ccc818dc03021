// Telling models apart.
#ifndef QO_LIB_IR_FINGERPRINT_H
#define QO_LIB_IR_FINGERPRINT_H

#include "quant-opt/ir.h"

// On a module: the fingerprint of the float model that it was made from. Calibration takes the
// first. The second stays, and pairs the dumps of a quantized model with those of its float twin.
#define QO_SOURCE_FINGERPRINT_ATTR "fingerprint.source"
#define QO_TWINS_FINGERPRINT_ATTR "fingerprint.twins"

// A hash of the ops within `module`, with their types, attributes and connections. Locations, and
// whether it was text or bytecode, make no difference. Stored files hold it, so it must not change.
// Ops named in `observers` are left out, and their first result counts as their first operand.
const char *qo_module_fingerprint(qo_arena *arena, MlirOperation module,
                                  const char *const *observers);

#endif
