#include "lib/reader/source.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/context.h"
#include "lib/ir/limits.h"
#include "lib/ir/registry.h"
#include "lib/reader/aliases.h"
#include "lib/reader/formats.h"
#include "quant-opt/bytecode.h"
#include "quant-opt/op.h"
#include "quant-opt/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The line is not quoted, as it is no text or has no end.
static bool fail_on_line(const qo_source *source, int64_t line, int64_t column,
                         const char *message) {
  if (source->refusal) return qo_fail(source->refusal, "%s", message);
  return qo_error_at(qo_file_loc(source->context, source->name, line, column), "%s", message);
}

static bool fail_at(const qo_source *source, const char *position, const char *message) {
  int64_t line = 1;
  const char *line_start = source->bytes.data;
  for (const char *c = line_start; c < position; ++c)
    if (*c == '\n') ++line, line_start = c + 1;
  return fail_on_line(source, line, position - line_start + 1, message);
}

// From the opening quote to the closing one.
static const char *skip_string(qo_source *source, const char *quote) {
  const char *end = qo_hex_constants_consider(&source->constants, quote);
  if (end) return end;
  for (const char *c = quote + 1;;) {
    c += strcspn(c, "\"\\\n");
    if (*c != '\\' || !c[1]) return c;
    c += 2;
  }
}

// Finds the large constants, and limits nesting: MLIR parses, verifies and prints by recursion.
static bool scan_text(qo_source *source, qo_aliases *aliases, qo_error *error) {
  source->constants.file = &source->file;
  int64_t depth = 0, limit = aliases->max_nesting;
  const char *end = source->bytes.data + source->bytes.length;
  for (const char *c = source->bytes.data; c < end; ++c) {
    switch (*c) {
    case '"': c = skip_string(source, c); break;
    case '/': c += c[1] == '/' ? strcspn(c, "\r\n") - 1 : 0; break;
    case '\r':
    case '\n':
      if (!depth) qo_aliases_end_line(aliases, c);
      break;
    case '#':
    case '!':
      if (qo_aliases_visit(aliases, c, depth, error)) break;
      return fail_at(source, c, error->message);
    case '-': c += c[1] == '>'; break;
    case ')':
    case ']':
    case '}':
    case '>': depth -= depth > 0; break;
    case '(':
    case '[':
    case '{':
    case '<':
      if (++depth <= limit) break;
      qo_fail(error, "brackets nest more than %" PRId64 " deep; --max-nesting raises the limit",
              limit);
      return fail_at(source, c, error->message);
    default: break;
    }
  }
  return true;
}

static bool check_bytecode_header(const qo_source *source, qo_error *error) {
  const qo_dialect_def *dialect;
  for (int64_t i = 0; (dialect = qo_registered_dialect(i)); ++i)
    if (dialect->bytecode && dialect->bytecode->check_header &&
        !dialect->bytecode->check_header(source->bytes, error))
      return false;
  return true;
}

static bool try_in_child(const qo_source *source, qo_error *error) {
  qo_sandbox own = {0}, *sandbox = source->sandbox ? source->sandbox : &own;
  bool is_readable =
      qo_sandbox_read(sandbox, source->bytes, qo_limit(source->context, QO_MAX_NESTING), error);
  if (sandbox == &own || !is_readable) qo_sandbox_end(sandbox);
  return is_readable;
}

static bool is_bytecode(const qo_source *source) {
  return qo_str_starts_with(source->bytes.data, "ML\xEFR");
}

static bool prepare(qo_source *source) {
  qo_error error;
  if (is_bytecode(source))
    return (check_bytecode_header(source, &error) &&
            (!qo_distrusts_bytecode(source->context) || try_in_child(source, &error))) ||
           fail_on_line(source, 0, 0, error.message);
  MlirStringRef bytes = source->bytes;
  if (qo_is_utf16(bytes.data, bytes.length))
    return fail_at(source, bytes.data, "this file is in UTF-16; save it as UTF-8");
  size_t mark = qo_byte_order_mark_length(bytes.data, bytes.length);
  source->bytes = (MlirStringRef){bytes.data + mark, bytes.length - mark};
  qo_aliases aliases = {.max_nesting = qo_limit(source->context, QO_MAX_NESTING),
                        .max_bytes = qo_limit(source->context, QO_MAX_ALIAS_BYTES)};
  bool is_within_limits = scan_text(source, &aliases, &error);
  qo_arena_clear(&aliases.arena);
  return is_within_limits;
}

static qo_model_file as_model_file(const qo_source *source) {
  return (qo_model_file){.name = source->name,
                         .path = source->path,
                         .is_folder = source->path && qo_is_folder(source->path),
                         .bytes = source->bytes};
}

static bool prepare_any_format(qo_source *source) {
  qo_model_file file = as_model_file(source);
  qo_error error;
  if (!is_bytecode(source) && !qo_format_detect(&file, &source->format, &error))
    return fail_on_line(source, 0, 0, error.message);
  return source->format || prepare(source);
}

bool qo_source_read(MlirContext context, const char *path, qo_source *out_source) {
  bool is_stdin = qo_str_eq(path, "-");
  *out_source = (qo_source){.context = context,
                            .name = is_stdin ? "<stdin>" : path,
                            .path = is_stdin ? NULL : path,
                            .bytes = qo_ref("")};
  if (qo_is_folder(path)) return prepare_any_format(out_source);
  qo_error error;
  if (!qo_file_map(path, &out_source->file, &error))
    return qo_error_at(mlirLocationUnknownGet(context), "%s", error.message);
  out_source->bytes = (MlirStringRef){out_source->file.bytes, out_source->file.size};
  return prepare_any_format(out_source);
}

bool qo_source_check_flags(const qo_source *source) {
  qo_error error;
  return qo_format_check_flags(source->context, source->format, &error) ||
         fail_on_line(source, 0, 0, error.message);
}

void qo_source_release(qo_source *source) {
  qo_hex_constants_release(&source->constants);
  qo_file_release(&source->file);
}

static MlirModule parse_prepared(MlirContext context, qo_source *source) {
  if (source->constants.all.count) {
    MlirStringRef shorter = qo_hex_constants_begin(&source->constants, source->bytes);
    MlirModule module = qo_bridge_parse_module(context, shorter, source->name);
    bool is_reported = QO_IS_NULL(module) && !source->constants.has_derailed;
    if (qo_hex_constants_end(&source->constants) || is_reported) return module;
    if (!QO_IS_NULL(module)) mlirModuleDestroy(module);
  }
  return qo_bridge_parse_module(context, source->bytes, source->name);
}

MlirModule qo_source_module(MlirContext context, qo_source *source) {
  qo_model_file file = as_model_file(source);
  if (source->format) return qo_format_read(context, source->format, &file);
  MlirModule module = parse_prepared(context, source);
  qo_error error;
  if (QO_IS_NULL(module) || !is_bytecode(source) ||
      qo_check_nesting(module, qo_limit(context, QO_MAX_NESTING), &error))
    return module;
  fail_on_line(source, 0, 0, error.message);
  mlirModuleDestroy(module);
  return (MlirModule){0};
}

static MlirModule consume(qo_source *source, bool is_prepared) {
  MlirModule module = is_prepared ? qo_source_module(source->context, source) : (MlirModule){0};
  qo_source_release(source);
  return module;
}

MlirModule qo_module_read(MlirContext context, const char *path) {
  qo_source source;
  return consume(&source, qo_source_read(context, path, &source));
}

// The copy is aligned, as bytecode must be, and followed by the NUL that the lexer needs.
static qo_source copy_of(MlirContext context, MlirStringRef bytes, const char *name) {
  char *copy = qo_alloc(1, bytes.length + 1);
  if (bytes.length) memcpy(copy, bytes.data, bytes.length);
  return (qo_source){.context = context,
                     .name = name,
                     .bytes = {copy, bytes.length},
                     .file = {copy, bytes.length}};
}

MlirModule qo_module_parse(MlirContext context, MlirStringRef bytes, const char *name) {
  qo_source source = copy_of(context, bytes, name);
  return consume(&source, prepare_any_format(&source));
}

MlirModule qo_module_parse_with(qo_sandbox *sandbox, MlirContext context, MlirStringRef bytes,
                                const char *name, qo_error *refusal) {
  qo_source source = copy_of(context, bytes, name);
  source.sandbox = sandbox;
  source.refusal = refusal;
  return consume(&source, prepare(&source));
}
