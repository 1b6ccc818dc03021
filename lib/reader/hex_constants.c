#include "lib/reader/hex_constants.h"

#include "lib/support/hex.h"
#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_DIGITS = 1024 };
static const char opening[] = "dense<\"0x", closing[] = "\">";

// The cuts of the text that this thread is parsing.
static _Thread_local qo_hex_constants *current;

const char *qo_hex_constants_consider(qo_hex_constants *constants, const char *quote) {
  const char *start = constants->file->bytes, *end = start + constants->file->size;
  const ptrdiff_t before_quote = strchr(opening, '"') - opening;
  if (quote - start < before_quote || !qo_str_starts_with(quote - before_quote, opening))
    return NULL;
  const char *digits = quote - before_quote + strlen(opening);
  size_t length = qo_hex_span(digits, (size_t)(end - digits));
  const char *after = digits + length;
  qo_file_evict(constants->file, digits, length);
  if (length < MIN_DIGITS || length % 2 || !qo_str_starts_with(after, closing)) return NULL;
  // An op that starts later on this line would get another column in its location.
  if (after[strcspn(after, "%\n")] == '%') return NULL;
  QO_PUSH(&constants->arena, &constants->all, (qo_hex_constant){digits, length});
  return after;
}

MlirStringRef qo_hex_constants_begin(qo_hex_constants *constants, MlirStringRef text) {
  qo_string shorter = {0};
  const char *rest = text.data;
  for (int64_t i = 0; i < constants->all.count; ++i) {
    qo_hex_constant cut = constants->all.at[i];
    qo_string_append(&constants->arena, &shorter, rest,
                     (size_t)(cut.digits - strlen(opening) - rest));
    qo_string_printf(&constants->arena, &shorter, "#quant_opt.cut<%" PRId64 ">", i);
    rest = cut.digits + cut.length + strlen(closing);
  }
  qo_string_append(&constants->arena, &shorter, rest, (size_t)(text.data + text.length - rest));
  current = constants;
  return (MlirStringRef){shorter.text, shorter.length};
}

static MlirLogicalResult derail(MlirDiagnostic diagnostic QO_UNUSED, void *constants) {
  ((qo_hex_constants *)constants)->has_derailed = true;
  return mlirLogicalResultSuccess();
}

// Null unless the digits are the elements of `type`.
static MlirAttribute decode(const qo_hex_constants *constants, qo_hex_constant cut, MlirType type) {
  if (!qo_is_tensor(type) || qo_element_count(type) == QO_DYNAMIC || qo_is_quantized(type) ||
      qo_bit_width(type) == 0)
    return (MlirAttribute){0};
  void *bytes = malloc(cut.length / 2);
  if (!bytes) return (MlirAttribute){0};
  qo_hex_decode(cut.digits, cut.length / 2, bytes);
  qo_file_evict(constants->file, cut.digits, cut.length);
  MlirAttribute dense = mlirDenseElementsAttrRawBufferGet(type, cut.length / 2, bytes);
  free(bytes);
  return dense;
}

static MlirAttribute parse_cut(qo_parser *p, const qo_attr_def *def QO_UNUSED, MlirType type) {
  qo_hex_constants *constants = current;
  if (constants && QO_IS_NULL(constants->context)) {
    constants->context = qo_parser_context(p);
    constants->handler =
        mlirContextAttachDiagnosticHandler(constants->context, derail, constants, NULL);
  }
  MlirAttribute dense = {0};
  int64_t index;
  if (!qo_parse(p, "<") || !qo_parse_int(p, &index) || !qo_parse(p, ">")) return dense;
  if (constants && index >= 0 && index < constants->all.count &&
      !constants->all.at[index].was_parsed) {
    constants->all.at[index].was_parsed = true;
    dense = decode(constants, constants->all.at[index], type);
  }
  if (QO_IS_NULL(dense)) qo_parse_error_at_name(p, "this attribute is private to quant-opt");
  return dense;
}

bool qo_hex_constants_end(qo_hex_constants *constants) {
  current = NULL;
  if (!QO_IS_NULL(constants->context))
    mlirContextDetachDiagnosticHandler(constants->context, constants->handler);
  // An attribute of an unknown dialect keeps its text unread, and so would have kept a cut.
  for (int64_t i = 0; i < constants->all.count; ++i)
    constants->has_derailed |= !constants->all.at[i].was_parsed;
  return !constants->has_derailed;
}

void qo_hex_constants_release(qo_hex_constants *constants) {
  if (current == constants) current = NULL;
  qo_arena_clear(&constants->arena);
}

const qo_dialect_def qo_hex_constants_dialect = {
    .name = "quant_opt",
    .attrs = QO_ATTR_ROWS(&(const qo_attr_def){"quant_opt", "cut", .parse = parse_cut}),
    .loads_on_demand = true,
};
