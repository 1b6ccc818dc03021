#include "passes/spelling/method.h"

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

const Qo__QuantizedType *qo_method_operand_type(const Qo__Method *method, int64_t operand) {
  const Qo__QuantizedType *found = NULL;
  if (method->method_case == QO__METHOD__METHOD_STATIC_RANGE_PTQ) {
    const Qo__StaticRangePtq *ptq = method->static_range_ptq;
    for (size_t i = 0; i < ptq->n_input_quantized_types; ++i)
      if (ptq->input_quantized_types[i]->key == operand)
        found = ptq->input_quantized_types[i]->value;
  } else if (method->method_case == QO__METHOD__METHOD_WEIGHT_ONLY_PTQ) {
    const Qo__WeightOnlyPtq *ptq = method->weight_only_ptq;
    for (size_t i = 0; i < ptq->n_input_quantized_types; ++i)
      if (ptq->input_quantized_types[i]->key == operand)
        found = ptq->input_quantized_types[i]->value;
  }
  return found;
}

Qo__Method *qo_make_method(qo_arena *arena, bool is_static, int32_t operand,
                           Qo__QuantizedType *weights) {
  Qo__Method *method = qo_proto_create(arena, &qo__method__descriptor);
  if (is_static) {
    method->method_case = QO__METHOD__METHOD_STATIC_RANGE_PTQ;
    Qo__StaticRangePtq *ptq = method->static_range_ptq =
        qo_proto_create(arena, &qo__static_range_ptq__descriptor);
    if (!weights) return method;
    ptq->input_quantized_types = QO_NEW(arena, Qo__StaticRangePtq__InputQuantizedTypesEntry *, 1);
    ptq->input_quantized_types[0] =
        qo_proto_create(arena, &qo__static_range_ptq__input_quantized_types_entry__descriptor);
    ptq->input_quantized_types[0]->key = operand;
    ptq->n_input_quantized_types = 1;
    ptq->input_quantized_types[0]->value = weights;
    return method;
  }
  method->method_case = QO__METHOD__METHOD_WEIGHT_ONLY_PTQ;
  Qo__WeightOnlyPtq *ptq = method->weight_only_ptq =
      qo_proto_create(arena, &qo__weight_only_ptq__descriptor);
  if (!weights) return method;
  ptq->input_quantized_types = QO_NEW(arena, Qo__WeightOnlyPtq__InputQuantizedTypesEntry *, 1);
  ptq->input_quantized_types[0] =
      qo_proto_create(arena, &qo__weight_only_ptq__input_quantized_types_entry__descriptor);
  ptq->input_quantized_types[0]->key = operand;
  ptq->n_input_quantized_types = 1;
  ptq->input_quantized_types[0]->value = weights;
  return method;
}
