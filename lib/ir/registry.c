#include "lib/ir/registry.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/hooks.h"
#include "lib/ir/options.h"

#include "mlir-c/Transforms.h"

#include <pthread.h>
#include <string.h>

typedef struct {
  const qo_dialect_def *def;
  uint32_t family;
} dialect_entry;

typedef struct {
  const qo_pass_def *def;
  uint32_t families;
  bool is_offered, has_aliases; // MLIR knows it by its name, and by the others.
} pass_entry;

// Written at start-up only, and read from any thread afterwards, but for the offering of passes.
static struct {
  qo_arena arena;
  QO_LIST(dialect_entry) dialects;
  QO_LIST(pass_entry) passes;
  QO_LIST(const char *) plugins;
  qo_options flags;
  qo_watch_maker *make_watch;
  bool defers_passes, has_mlir_passes;
} registry;

void qo_register_flags(const qo_option_def *table) {
  for (; table->name; ++table) qo_options_add(&registry.arena, &registry.flags, table);
}

const qo_options *qo_default_flags(void) { return &registry.flags; }

void qo_register_plugin(const char *path) { QO_PUSH(&registry.arena, &registry.plugins, path); }

const char *qo_registered_plugin(int64_t index) {
  return index < registry.plugins.count ? registry.plugins.at[index] : NULL;
}

void qo_register_dialect_of(uint32_t family, const qo_dialect_def *def) {
  QO_PUSH(&registry.arena, &registry.dialects, (dialect_entry){def, family});
  qo_bridge_register_dialect(def);
  if (def->flags) qo_register_flags(def->flags);
}

void qo_register_dialect(const qo_dialect_def *def) { qo_register_dialect_of(0, def); }

static void offer_as(const qo_pass_def *def, const char *argument) {
  QO_LIST(qo_bridge_option) options = {0};
  for (const qo_option_def *option = def->options; option && option->name; ++option)
    QO_PUSH(&registry.arena, &options, qo_describe_option(&registry.arena, option));
  if (options.count) QO_PUSH(&registry.arena, &options, (qo_bridge_option){0});
  qo_bridge_register_pass((qo_bridge_pass){.def = def,
                                           .name = def->name,
                                           .argument = argument,
                                           .summary = def->summary,
                                           .anchor = def->anchor,
                                           .options = options.at,
                                           .is_pipeline = def->expand,
                                           .prints_locations = def->prints_locations});
}

void qo_register_pass_making(uint32_t families, const qo_pass_def *def) {
  QO_PUSH(&registry.arena, &registry.passes, (pass_entry){def, families});
  if (!registry.defers_passes) qo_offer_pass(def);
}

void qo_defer_passes(void) { registry.defers_passes = true; }

static void offer(pass_entry *entry) {
  if (!entry->is_offered) offer_as(entry->def, entry->def->name);
  entry->is_offered = true;
}

void qo_offer_pass(const qo_pass_def *def) {
  for (int64_t i = registry.passes.count - 1; i >= 0; --i) {
    if (registry.passes.at[i].def != def) continue;
    offer(&registry.passes.at[i]);
    return;
  }
}

void qo_register_mlir_passes(void) {
  if (registry.defers_passes || registry.has_mlir_passes) return;
  mlirRegisterTransformsPasses();
  registry.has_mlir_passes = true;
}

void qo_offer_all_passes(void) {
  registry.defers_passes = false;
  qo_register_mlir_passes();
  for (int64_t i = 0; i < registry.passes.count; ++i) offer(&registry.passes.at[i]);
}

void qo_prepare_pipelines(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  qo_offer_all_passes();
  for (int64_t i = 0; i < registry.passes.count; ++i) {
    pass_entry *entry = &registry.passes.at[i];
    for (const char *const *alias = entry->def->aliases; !entry->has_aliases && alias && *alias;
         ++alias)
      offer_as(entry->def, *alias);
    entry->has_aliases = true;
  }
  pthread_mutex_unlock(&lock);
}

void qo_register_pass(const qo_pass_def *def) { qo_register_pass_making(QO_EVERY_FAMILY, def); }

const qo_dialect_def *qo_registered_dialect(int64_t index) {
  return index < registry.dialects.count ? registry.dialects.at[index].def : NULL;
}

const qo_pass_def *qo_registered_pass(int64_t index) {
  return index < registry.passes.count ? registry.passes.at[index].def : NULL;
}

static uint32_t families_of(const qo_pass_def *pass) {
  for (int64_t i = 0; i < registry.passes.count; ++i)
    if (registry.passes.at[i].def == pass) return registry.passes.at[i].families;
  return QO_EVERY_FAMILY;
}

static const char *next_needed_dialect(const qo_pass_def *def, int64_t *next) {
  static const char *const of_mlir[] = {"arith", "func", "quant"};
  if (*next < QO_COUNT(of_mlir)) return of_mlir[(*next)++];
  uint32_t families = families_of(def);
  while (*next - QO_COUNT(of_mlir) < registry.dialects.count) {
    dialect_entry entry = registry.dialects.at[(*next)++ - QO_COUNT(of_mlir)];
    if (def && qo_str_eq(def->spelling, entry.def->name)) return entry.def->name;
    if (!entry.def->is_foreign && !entry.def->loads_on_demand && !(entry.family & ~families))
      return entry.def->name;
  }
  return NULL;
}

void qo_connect_bridge(qo_watch_maker *make_watch) {
  static const qo_bridge_hooks hooks = {
      .verify_op = qo_verify_op,
      .verify_symbols = qo_verify_symbols,
      .result_group = qo_result_group,
      .create_call_cast = qo_create_call_cast,
      .check_root = qo_check_root,
      .try_pattern = qo_try_pattern,
      .try_fold = qo_try_fold,
      .next_needed_dialect = next_needed_dialect,
      .check_options = qo_check_options,
      .run_pass = qo_run_pass,
      .expand_pipeline = qo_expand_pipeline,
      .prepare_pipelines = qo_prepare_pipelines,
  };
  qo_bridge_set_hooks(&hooks);
  registry.make_watch = make_watch;
}

bool qo_make_watch(MlirContext context, qo_pass_watch **out_watch) {
  return registry.make_watch(context, out_watch);
}

void qo_load_dialect(MlirContext context, const char *name) {
  mlirContextGetOrLoadDialect(context, qo_ref(name));
}

void qo_load_needed_dialects(MlirContext context, const qo_pass_def *pass) {
  const char *name;
  for (int64_t next = 0; (name = next_needed_dialect(pass, &next));) qo_load_dialect(context, name);
}

void qo_load_demanded_dialects(MlirContext context) {
  const qo_dialect_def *def;
  for (int64_t i = 0; (def = qo_registered_dialect(i)); ++i)
    if (def->is_demanded && def->is_demanded(context)) qo_load_dialect(context, def->name);
}

const qo_op_def *qo_find_row(const char *name, bool is_foreign) {
  const char *dot = name ? strchr(name, '.') : NULL;
  for (int64_t i = 0; dot && i < registry.dialects.count; ++i) {
    const qo_dialect_def *dialect = registry.dialects.at[i].def;
    if (dialect->is_foreign != is_foreign) continue;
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
  return row ? row : qo_find_row(qo_name(op), true);
}

bool qo_has_trait(MlirOperation op, uint32_t trait) {
  const qo_op_def *row = qo_row(op);
  return row && (row->traits & trait);
}

const qo_inherent_def *qo_row_attr(const qo_op_def *row, const char *name) {
  for (const qo_inherent_def *attr = row ? row->attrs : NULL; attr && attr->name; ++attr)
    if (qo_str_eq(attr->name, name)) return attr;
  return NULL;
}

const qo_op_def *qo_registered_op(const char *name) {
  for (int64_t i = 0; i < registry.dialects.count; ++i)
    for (const qo_op_def *const *table = registry.dialects.at[i].def->op_tables; table && *table;
         ++table)
      for (const qo_op_def *row = *table; row->name; ++row)
        if (qo_str_eq(row->name, name)) return row;
  return NULL;
}
