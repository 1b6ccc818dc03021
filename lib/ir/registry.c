#include "lib/ir/registry.h"

#include "lib/bridge/bridge.h"
#include "lib/debug/numerics/numerics.h"
#include "lib/driver/instrumentation.h"
#include "lib/ir/callbacks.h"
#include "lib/ir/explain.h"
#include "lib/ir/limits.h"
#include "lib/ir/pattern_names.h"
#include "lib/reader/hex_constants.h"

#include "mlir-c/Dialect/Arith.h"
#include "mlir-c/Dialect/ControlFlow.h"
#include "mlir-c/Dialect/Func.h"
#include "mlir-c/Dialect/Quant.h"
#include "mlir-c/Dialect/SCF.h"
#include "mlir-c/Dialect/Shape.h"
#include "mlir-c/Dialect/Tensor.h"
#include "mlir-c/Transforms.h"

#include <string.h>

typedef struct {
  const qo_dialect_def *def;
  uint32_t family;
} dialect_entry;

typedef struct {
  const qo_pass_def *def;
  uint32_t families;
} pass_entry;

// Written at start-up only, and read from any thread afterwards.
static struct {
  qo_arena arena;
  QO_LIST(dialect_entry) dialects;
  QO_LIST(pass_entry) passes;
} registry;

void qo_register_core(void) {
  const MlirDialectHandle dialects[] = {
      mlirGetDialectHandle__arith__(), mlirGetDialectHandle__cf__(),
      mlirGetDialectHandle__func__(),  mlirGetDialectHandle__quant__(),
      mlirGetDialectHandle__scf__(),   mlirGetDialectHandle__shape__(),
      mlirGetDialectHandle__tensor__()};
  for (int64_t i = 0; i < QO_COUNT(dialects); ++i) qo_bridge_register_builtin_dialect(dialects[i]);
  qo_register_dialect(&qo_hex_constants_dialect);
  mlirRegisterTransformsPasses();
  qo_register_flags(qo_limit_flags);
  qo_register_flags(qo_pattern_flags);
  qo_register_flags(qo_explain_flags);
  qo_register_flags(qo_numerics_flags);
}

void qo_register_dialect_of(uint32_t family, const qo_dialect_def *def) {
  QO_PUSH(&registry.arena, &registry.dialects, (dialect_entry){def, family});
  qo_bridge_register_dialect(def);
  if (def->flags) qo_register_flags(def->flags);
}

void qo_register_dialect(const qo_dialect_def *def) { qo_register_dialect_of(0, def); }

void qo_register_pass_making(uint32_t families, const qo_pass_def *def) {
  QO_PUSH(&registry.arena, &registry.passes, (pass_entry){def, families});
  qo_bridge_register_pass(def, def->name);
}

void qo_register_pass(const qo_pass_def *def) { qo_register_pass_making(QO_EVERY_FAMILY, def); }

const qo_dialect_def *qo_registered_dialect(int64_t index) {
  return index < registry.dialects.count ? registry.dialects.at[index].def : NULL;
}

const qo_pass_def *qo_registered_pass(int64_t index) {
  return index < registry.passes.count ? registry.passes.at[index].def : NULL;
}

static uint32_t families_of(const qo_pass_def *pass) {
  // The verifier executes whatever it finds, on the threads of the pass.
  if (qo_passes_are_instrumented()) return QO_EVERY_FAMILY;
  for (int64_t i = 0; i < registry.passes.count; ++i)
    if (registry.passes.at[i].def == pass) return registry.passes.at[i].families;
  return QO_EVERY_FAMILY;
}

const char *qo_next_needed_dialect(const qo_pass_def *def, int64_t *next) {
  static const char *const of_mlir[] = {"arith", "func", "quant"};
  if (*next < QO_COUNT(of_mlir)) return of_mlir[(*next)++];
  uint32_t families = families_of(def);
  while (*next - QO_COUNT(of_mlir) < registry.dialects.count) {
    dialect_entry entry = registry.dialects.at[(*next)++ - QO_COUNT(of_mlir)];
    if (entry.def->is_foreign || entry.family & ~families) continue;
    if (!entry.def->loads_on_demand || (entry.def->is_demanded && entry.def->is_demanded()))
      return entry.def->name;
  }
  return NULL;
}

void qo_load_dialect(MlirContext context, const char *name) {
  mlirContextGetOrLoadDialect(context, qo_ref(name));
}

void qo_load_needed_dialects(MlirContext context, const qo_pass_def *pass) {
  const char *name;
  for (int64_t next = 0; (name = qo_next_needed_dialect(pass, &next));)
    qo_load_dialect(context, name);
}

static const qo_op_def *find_foreign_row(const char *name) {
  const char *dot = name ? strchr(name, '.') : NULL;
  for (int64_t i = 0; dot && i < registry.dialects.count; ++i) {
    const qo_dialect_def *dialect = registry.dialects.at[i].def;
    if (!dialect->is_foreign) continue;
    if (!qo_str_starts_with(name, dialect->name) || name + strlen(dialect->name) != dot) continue;
    for (const qo_op_def *const *table = dialect->op_tables; table && *table; ++table)
      for (const qo_op_def *row = *table; row->name; ++row)
        if (qo_str_eq(strchr(row->name, '.'), dot)) return row;
  }
  return NULL;
}

const qo_op_def *qo_row(MlirOperation op) {
  if (QO_IS_NULL(op)) return NULL;
  const qo_op_def *row = qo_bridge_row(op);
  return row ? row : find_foreign_row(qo_name(op));
}

bool qo_has_trait(MlirOperation op, uint32_t trait) {
  const qo_op_def *row = qo_row(op);
  return row && (row->traits & trait);
}
