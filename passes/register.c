// Registers what dialects/dialects.def, dialects/formats.def and passes/passes.def list.
#include "quant-opt/driver.h"

#include "lib/driver/core.h"
#include "lib/ir/registry.h"
#include "quant-opt/format.h"

enum { NONE = 0, TF = 1 << 0, STABLEHLO = 1 << 1, VHLO = 1 << 2, ALL = TF | STABLEHLO | VHLO };

#define DIALECT(name, family) extern const qo_dialect_def qo_##name##_dialect;
#include "dialects/dialects.def"
#undef DIALECT
#define FORMAT(name) extern const qo_format_def qo_##name##_format;
#include "dialects/formats.def"
#undef FORMAT
#define PASS(name, families) extern const qo_pass_def qo_##name##_pass;
#include "passes/passes.def"
#undef PASS

void qo_register_everything(void) {
  qo_register_core();
#define DIALECT(name, family) qo_register_dialect_of(family, &qo_##name##_dialect);
#include "dialects/dialects.def"
#define FORMAT(name) qo_register_format(&qo_##name##_format);
#include "dialects/formats.def"
#define PASS(name, families) qo_register_pass_making(families, &qo_##name##_pass);
#include "passes/passes.def"
}
