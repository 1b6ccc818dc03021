#include "passes/quantize/method.h"

#include "lib/formats/proto.h"
#include "quant-opt/pattern.h"

#include <string.h>

const Qo__Method *qo_layer_method(qo_builder *b, MlirOperation call) {
  static const Qo__Method none = QO__METHOD__INIT;
  const char *text = qo_attr_string(call, QO_METHOD_ATTR);
  if (!text) return &none;
  qo_error error;
  const Qo__Method *method =
      qo_proto_parse(b->arena, &qo__method__descriptor, text, strlen(text), NULL, &error);
  if (!method) qo_abort_pass(b, call, "cannot read %s: %s", QO_METHOD_ATTR, error.message);
  return method ? method : &none;
}
