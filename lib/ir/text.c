// Turning what MLIR prints into strings that the context owns.
#include "quant-opt/ir.h"

// A message should stay readable when it quotes a large constant.
enum { MAX_ATTR_TEXT = 200 };

const char *qo_intern(MlirContext context, MlirStringRef text) {
  return text.length ? mlirIdentifierStr(mlirIdentifierGet(context, text)).data : "";
}

typedef struct {
  qo_arena arena;
  qo_string string;
} printout;

static void append(MlirStringRef piece, void *data) {
  printout *text = data;
  qo_string_append(&text->arena, &text->string, piece.data, piece.length);
}

static const char *intern_and_free(MlirContext context, printout *text) {
  const char *interned =
      qo_intern(context, (MlirStringRef){text->string.text, text->string.length});
  qo_arena_clear(&text->arena);
  return interned;
}

const char *qo_type_text(MlirType type) {
  if (QO_IS_NULL(type)) return "nothing";
  printout text = {0};
  mlirTypePrint(type, append, &text);
  return intern_and_free(mlirTypeGetContext(type), &text);
}

const char *qo_attr_text(MlirAttribute attr) {
  if (QO_IS_NULL(attr)) return "nothing";
  printout text = {0};
  mlirAttributePrint(attr, append, &text);
  if (text.string.length > MAX_ATTR_TEXT) {
    text.string.length = MAX_ATTR_TEXT;
    append(qo_ref("..."), &text);
  }
  return intern_and_free(mlirAttributeGetContext(attr), &text);
}

const char *qo_loc_text(MlirLocation loc) {
  printout text = {0};
  mlirLocationPrint(loc, append, &text);
  return intern_and_free(mlirLocationGetContext(loc), &text);
}
