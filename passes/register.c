// Registers what dialects/dialects.def and passes/passes.def list.
#include "quant-opt/driver.h"

#include "lib/ir/registry.h"

#define DIALECT(name) extern const qo_dialect_def qo_##name##_dialect;
#include "dialects/dialects.def"
#undef DIALECT
#define PASS(name) extern const qo_pass_def qo_##name##_pass;
#include "passes/passes.def"
#undef PASS

void qo_register_everything(void) {
  qo_register_core();
#define DIALECT(name) qo_register_dialect(&qo_##name##_dialect);
#include "dialects/dialects.def"
#define PASS(name) qo_register_pass(&qo_##name##_pass);
#include "passes/passes.def"
}
