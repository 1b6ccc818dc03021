#include "passes/tf/lifting_rules.h"

#include "dialects/tf/layout.h"

#include <inttypes.h>
#include <string.h>

// Whether the quantized functions can turn the equation into one XLA product.
static bool is_plain_einsum(MlirOperation einsum) {
  const char *equation = qo_attr_string(einsum, "equation");
  return qo_operand_count(einsum) == 2 && strstr(equation, "->") && !strchr(equation, '.');
}

const char *qo_tf_refuse_spot(qo_builder *b QO_UNUSED, const qo_spot *spot) {
  MlirOperation op = spot->main_op;
  if (qo_tf_is_channels_first(op)) return "only convolutions with their channels last are lifted";
  if (qo_is(op, "tf.Einsum") && !is_plain_einsum(op))
    return "only an einsum of two operands, with '->' and without '...', is lifted";
  if (qo_role_of(op) == QO_ROLE_LOOKUP &&
      !qo_is_constant_op(qo_def(qo_operand(op, qo_describe(op).weights))))
    return "its table is not a constant";
  return NULL;
}

Qo__OpSet qo_lifting_op_set(qo_builder *b, const Qo__QuantizationOptions *options) {
  if (options->op_set && !qo_option_is_set(b->options, "target-opset")) return options->op_set;
  return (Qo__OpSet)(QO__OP_SET__TF + qo_option_choice(b->options, "target-opset"));
}

const char *qo_refusal_for_any_method(qo_builder *b, Qo__OpSet op_set, qo_selected_layer layer) {
  MlirOperation call = layer.call;
  if (layer.choice == QO_OPTED_OUT) return "the options give it METHOD_NO_QUANTIZE";
  if (qo_result_count(call) == 1 && !qo_is_f32(qo_result_type(call, 0)))
    return qo_arena_printf(b->arena, "its result is %s, not f32",
                           qo_type_text(qo_element_type(qo_result_type(call, 0))));
  if (op_set == QO__OP_SET__UNIFORM_QUANTIZED && qo_layer_of(b, call).role == QO_ROLE_LOOKUP)
    return "op set UNIFORM_QUANTIZED has no gather";
  return NULL;
}

const char *qo_weights_too_few(qo_builder *b, MlirOperation call, int64_t minimum) {
  MlirValue weights = qo_operand(call, qo_layer_of(b, call).weights);
  int64_t count = QO_IS_NULL(weights) ? QO_DYNAMIC : qo_element_count(qo_type(weights));
  if (count == QO_DYNAMIC || count >= minimum) return NULL;
  return qo_arena_printf(b->arena, "it has %" PRId64 " weights, and the minimum is %" PRId64, count,
                         minimum);
}
