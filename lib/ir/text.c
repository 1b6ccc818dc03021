#include "lib/ir/text.h"

#include "quant-opt/ir.h"

// A message should stay readable when it quotes a large constant.
enum { MAX_ATTR_TEXT = 200 };

const char *qo_intern(MlirContext context, MlirStringRef text) {
  return text.length ? mlirIdentifierStr(mlirIdentifierGet(context, text)).data : "";
}

void qo_text_append(MlirStringRef piece, void *text) {
  qo_text *self = text;
  qo_string_append(&self->arena, &self->string, piece.data, piece.length);
}

const char *qo_text_intern(MlirContext context, qo_text *text) {
  const char *interned =
      qo_intern(context, (MlirStringRef){text->string.text, text->string.length});
  qo_arena_clear(&text->arena);
  return interned;
}

const char *qo_type_text(MlirType type) {
  if (QO_IS_NULL(type)) return "nothing";
  qo_text text = {0};
  mlirTypePrint(type, qo_text_append, &text);
  return qo_text_intern(mlirTypeGetContext(type), &text);
}

const char *qo_attr_text(MlirAttribute attr) {
  if (QO_IS_NULL(attr)) return "nothing";
  qo_text text = {0};
  mlirAttributePrint(attr, qo_text_append, &text);
  if (text.string.length > MAX_ATTR_TEXT) {
    text.string.length = MAX_ATTR_TEXT;
    qo_text_append(qo_ref("..."), &text);
  }
  return qo_text_intern(mlirAttributeGetContext(attr), &text);
}

const char *qo_loc_text(MlirLocation loc) {
  qo_text text = {0};
  mlirLocationPrint(loc, qo_text_append, &text);
  return qo_text_intern(mlirLocationGetContext(loc), &text);
}
