#include "passes/quantize/layer_facts.h"

#include "lib/formats/dump.h"
#include "lib/formats/proto.h"
#include "lib/support/printable.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/weighted_op.h"
#include "quant-opt/eval.h"

// Whether `op` has another operand with such elements.
static bool has_sibling(MlirOperation op, MlirValue operand) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!QO_SAME(qo_operand(op, i), operand) &&
        QO_SAME(qo_element_type(qo_operand_type(op, i)), qo_element_type(qo_type(operand))))
      return true;
  return false;
}

// Looks through casts.
static void look_at_users(qo_builder *b, MlirValue value, qo_layer_facts *facts,
                          MlirOperation *out_join) {
  QO_FOR_EACH_USE(use, value) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (QO_IS_ANY(user, QO_QCAST, QO_DCAST, QO_SCAST))
      look_at_users(b, qo_result(user, 0), facts, out_join);
    else if (qo_is_dump(user))
      QO_PUSH(b->arena, &facts->dumps, user);
    else if (qo_can_share_scale(user) && has_sibling(user, value))
      *out_join = user;
  }
}

static float *extremes(qo_builder *b, qo_binary_op which, qo_tensor *weights, qo_dims others,
                       size_t *out_count) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *found = qo_compute(ws, qo_convert(ws, qo_reduce(ws, which, weights, others), QO_F32));
  if (!found) return NULL;
  *out_count = (size_t)found->count;
  return (float *)qo_tensor_data(found);
}

static void describe_weights(qo_builder *b, MlirOperation call, qo_signature signature,
                             Qo__LayerFacts *message) {
  qo_layer layer = qo_layer_of(b, call);
  qo_weighted_op product;
  if (layer.weights == QO_NO_OPERAND || !qo_weighted_op_of(layer.main, &product)) return;
  qo_tensor *weights = qo_const_tensor(b, qo_skip_pair(qo_operand(call, layer.weights)));
  if (!weights || weights->shape.count != product.axes.in_result.count) return;
  qo_dims others = qo_dims_complement(product.weight_axes, weights->shape.count);
  message->weight_minima = extremes(b, QO_MINIMUM, weights, others, &message->n_weight_minima);
  message->weight_maxima = extremes(b, QO_MAXIMUM, weights, others, &message->n_weight_maxima);
  message->weight_scales =
      qo_quantization_of(b->arena, qo_type(signature.operands.at[layer.weights])).count;
}

qo_layer_facts qo_gather_layer_facts(qo_builder *b, MlirOperation call, qo_signature signature) {
  qo_layer_facts facts = {0};
  MlirOperation join = {0};
  if (signature.results.count == 1) look_at_users(b, qo_result(call, 0), &facts, &join);
  if (facts.dumps.count == 0) return facts;
  Qo__LayerFacts message = QO__LAYER_FACTS__INIT;
  describe_weights(b, call, signature, &message);
  qo_quantization result = qo_quantization_of(b->arena, signature.results.at[0]);
  if (result.count == 1) {
    message.result_scale = (float)result.scales[0];
    message.result_levels = result.storage_max - result.storage_min + 1;
  }
  if (qo_has_attr(call, QO_ERROR_SHARE_ATTR)) {
    message.has_error_share_case = QO__LAYER_FACTS__HAS_ERROR_SHARE_ERROR_SHARE;
    message.error_share = (float)qo_as_float(qo_attr(call, QO_ERROR_SHARE_ATTR));
  }
  if (!QO_IS_NULL(join)) message.join = (char *)qo_valid_utf8(b->arena, qo_layer_name(join));
  facts.note =
      qo_string_attr(b->context, qo_arena_printf(b->arena, QO_LAYER_FACTS_PREFIX "%s",
                                                 qo_proto_print_line(b->arena, &message.base)));
  return facts;
}

void qo_note_layer_facts(qo_builder *b, const qo_layer_facts *facts) {
  for (int64_t i = 0; i < facts->dumps.count; ++i) {
    MlirLocation loc = qo_loc(facts->dumps.at[i]);
    qo_set_loc(b, facts->dumps.at[i], mlirLocationFusedGet(b->context, 1, &loc, facts->note));
  }
}
