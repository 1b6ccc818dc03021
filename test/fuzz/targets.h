// The readers under fuzzing. A target takes any bytes, and aborts if a reader breaks its promise.
#ifndef QO_TEST_FUZZ_TARGETS_H
#define QO_TEST_FUZZ_TARGETS_H

#include "quant-opt/handles.h"

// Returns whether the reader accepted the bytes.
typedef bool fuzz_target(const uint8_t *bytes, size_t size);

// The target that `--target=NAME` picks. Exits if there is none.
fuzz_target *fuzz_target_named(const char *argument);

// For the targets. The context prints no diagnostic, and lasts until it is asked for again.
MlirContext fuzz_context(void);
// Prints and destroys it. False for a null one.
bool fuzz_use_module(MlirModule module);
void fuzz_require(bool condition, const char *promise);

#endif
