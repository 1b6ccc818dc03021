#include "lib/reader/formats.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/files.h"
#include "lib/reader/foreign_files.h"

// Written at start-up only, and read from any thread afterwards.
static struct {
  qo_arena arena;
  QO_LIST(const qo_format_def *) formats;
  QO_LIST(const qo_option_def *) flags;
} registry;

static qo_option_def emit_flags[] = {
    {"emit", QO_OPTION_CHOICE, "mlir", "The format of the output", QO_NAMES("mlir")},
    {0},
};
const qo_option_def *const qo_emit_flags = emit_flags;

static void list_writers(void) {
  QO_LIST(const char *) names = {0};
  QO_PUSH(&registry.arena, &names, "mlir");
  const qo_format_def *format;
  for (int64_t i = 0; (format = qo_registered_format(i)); ++i)
    if (format->write || format->write_folder) QO_PUSH(&registry.arena, &names, format->name);
  QO_PUSH(&registry.arena, &names, NULL);
  emit_flags[0].choices = names.at;
}

static void add_flag(const qo_option_def *flag) {
  for (int64_t i = 0; i < registry.flags.count; ++i)
    if (qo_str_eq(registry.flags.at[i]->name, flag->name)) return;
  qo_option_def *table = QO_NEW(&registry.arena, qo_option_def, 2);
  table[0] = *flag;
  qo_register_flags(table);
  QO_PUSH(&registry.arena, &registry.flags, table);
}

void qo_register_format(const qo_format_def *def) {
  QO_PUSH(&registry.arena, &registry.formats, def);
  for (const qo_option_def *flag = def->flags; flag && flag->name; ++flag) add_flag(flag);
  list_writers();
}

const qo_format_def *qo_registered_format(int64_t index) {
  return index < registry.formats.count ? registry.formats.at[index] : NULL;
}

const qo_option_def *qo_format_flag(int64_t index) {
  return index < registry.flags.count ? registry.flags.at[index] : NULL;
}

const qo_format_def *qo_emitted_format(MlirContext context) {
  const qo_format_def *format;
  for (int64_t i = 0; (format = qo_registered_format(i)); ++i)
    if (qo_option_is(qo_flags(context), "emit", format->name)) break;
  return format;
}

//===--- Reading ------------------------------------------------------------------------------===//

static bool refuse_unknown(qo_error *error) {
  qo_fail(error, "this file is none of: MLIR");
  const qo_format_def *format;
  for (int64_t i = 0; (format = qo_registered_format(i)); ++i)
    if (format->read) qo_fail(error, "%s, %s", error->message, format->title);
  return false;
}

bool qo_format_detect(const qo_model_file *file, const qo_format_def **out_format,
                      qo_error *error) {
  *out_format = NULL;
  if (!qo_refuse_placeholder(file->bytes, error)) return false;
  const qo_format_def *format, *named = NULL;
  for (int64_t i = 0; (format = qo_registered_format(i)); ++i) {
    if (format->detect && format->detect(file)) {
      *out_format = format;
      return true;
    }
    if (format->suffix && qo_str_ends_with(file->name, format->suffix)) named = format;
  }
  if (file->is_folder) return qo_fail(error, "this folder is no model; name a file in it");
  if (!qo_refuse_foreign_file(file->bytes, error)) return false;
  bool is_binary = qo_starts_as_binary(file->bytes);
  if (named && !file->bytes.length)
    return qo_fail(error, "this file is empty, but its name is that of %s", named->title);
  if (named && is_binary)
    return qo_fail(error, "this file does not start as %s does; it may be cut short or damaged",
                   named->title);
  return !is_binary || refuse_unknown(error);
}

bool qo_format_check_flags(MlirContext context, const qo_format_def *format, qo_error *error) {
  const qo_option_def *flag;
  for (int64_t i = 0; (flag = qo_format_flag(i)); ++i) {
    const qo_option_def *own = format ? format->flags : NULL;
    while (own && own->name && !qo_str_eq(own->name, flag->name)) ++own;
    if (qo_option_is_set(qo_flags(context), flag->name) && !(own && own->name))
      return qo_fail(error, "--%s does not apply to %s", flag->name,
                     format ? format->title : "MLIR");
  }
  return true;
}

MlirLocation qo_file_loc(MlirContext context, const char *name, int64_t line, int64_t column) {
  MlirLocation loc =
      mlirLocationFileLineColGet(context, qo_ref(name), (unsigned)line, (unsigned)column);
  return mlirLocationFusedGet(context, 1, &loc, mlirUnitAttrGet(context));
}

void qo_format_load_dialects(MlirContext context, const qo_format_def *format) {
  for (const char *const *name = format->dialects; name && *name; ++name)
    qo_load_dialect(context, *name);
}

MlirModule qo_format_read(MlirContext context, const qo_format_def *format,
                          const qo_model_file *file) {
  qo_format_load_dialects(context, format);
  MlirLocation loc = qo_file_loc(context, file->name, 0, 0);
  MlirModule module = mlirModuleCreateEmpty(loc);
  qo_builder *b = qo_builder_create(context);
  qo_insert_at_end(b, mlirModuleGetBody(module));
  b->loc = loc;
  bool ok = format->read(b, file, mlirModuleGetOperation(module));
  qo_builder_destroy(b);
  MlirOperation op = mlirModuleGetOperation(module);
  // They are part of the reading, so no watch is on them.
  const char *passes = format->passes_after_reading;
  if (ok && mlirOperationVerify(op) && (!passes || qo_bridge_run_pipeline(NULL, NULL, op, passes)))
    return module;
  mlirModuleDestroy(module);
  return (MlirModule){0};
}

//===--- Writing ------------------------------------------------------------------------------===//

bool qo_format_write(const qo_format_def *format, MlirOperation module, FILE *stream,
                     const char *path, const char *role) {
  qo_builder *b = qo_builder_create(qo_context(module));
  b->loc = qo_loc(module);
  bool ok = stream ? format->write(b, module, stream) : format->write_folder(b, module, path, role);
  qo_builder_destroy(b);
  return ok;
}

static bool write_file(const qo_format_def *format, MlirOperation module, const char *path,
                       const char *role) {
  qo_run_files *files = qo_run_files_begin(qo_context_files(qo_context(module)));
  qo_error error = {0};
  qo_output *output = qo_output_open(files, path, role, &error);
  bool ok = output && qo_format_write(format, module, qo_output_stream(output), path, role) &&
            qo_output_close(output, &error) && qo_run_files_commit(files, &error);
  qo_run_files_end(files);
  if (*error.message) qo_error_at(qo_loc(module), "%s", error.message);
  return ok;
}

bool qo_format_write_copy(const qo_format_def *format, MlirOperation module, const char *path,
                          const char *role) {
  MlirOperation copy = mlirOperationClone(module);
  const char *passes = format->passes_before_writing;
  bool ok = (!passes || qo_bridge_run_pipeline(NULL, NULL, copy, passes)) &&
            (format->write ? write_file(format, copy, path, role)
                           : qo_format_write(format, copy, NULL, path, role));
  mlirOperationDestroy(copy);
  return ok;
}
