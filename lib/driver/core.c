#include "lib/driver/core.h"

#include "lib/bridge/bridge.h"
#include "lib/debug/fuzz/fuzz.h"
#include "lib/debug/numerics/numerics.h"
#include "lib/driver/instrumentation.h"
#include "lib/ir/explain.h"
#include "lib/ir/limits.h"
#include "lib/ir/pattern_names.h"
#include "lib/ir/registry.h"
#include "lib/ir/tally.h"
#include "lib/reader/formats.h"
#include "lib/reader/hex_constants.h"

#include "mlir-c/Dialect/Arith.h"
#include "mlir-c/Dialect/ControlFlow.h"
#include "mlir-c/Dialect/Func.h"
#include "mlir-c/Dialect/Quant.h"
#include "mlir-c/Dialect/SCF.h"
#include "mlir-c/Dialect/Shape.h"
#include "mlir-c/Dialect/Tensor.h"
#include "mlir-c/Dialect/UB.h"

void qo_register_core(void) {
  qo_connect_bridge(qo_instrument);
  const MlirDialectHandle dialects[] = {
      mlirGetDialectHandle__arith__(),  mlirGetDialectHandle__cf__(),
      mlirGetDialectHandle__func__(),   mlirGetDialectHandle__quant__(),
      mlirGetDialectHandle__scf__(),    mlirGetDialectHandle__shape__(),
      mlirGetDialectHandle__tensor__(), mlirGetDialectHandle__ub__()};
  for (int64_t i = 0; i < QO_COUNT(dialects); ++i) qo_bridge_register_builtin_dialect(dialects[i]);
  qo_register_dialect(&qo_hex_constants_dialect);
  qo_register_mlir_passes();
  qo_register_flags(qo_emit_flags);
  qo_register_flags(qo_limit_flags);
  qo_register_flags(qo_pattern_flags);
  qo_register_flags(qo_explain_flags);
  qo_register_flags(qo_tally_flags);
  qo_register_flags(qo_numerics_flags);
  qo_register_flags(qo_fuzz_flags);
}
