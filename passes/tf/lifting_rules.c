#include "passes/tf/lifting_rules.h"

#include "dialects/tf/graph.h"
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
  if (spot->fusion.kind == QO_LAYER_EINSUM && !is_plain_einsum(op))
    return "only an einsum of two operands, with '->' and without '...', is lifted";
  if (spot->fusion.kind == QO_LAYER_GATHER && !qo_is_constant_op(qo_def(qo_operand(op, 0))))
    return "its table is not a constant";
  return NULL;
}

// Quantized functions take these attributes over, so those left at their default are written out.
static void add_attr_map(qo_builder *b, MlirOperation op) {
  const char *const *names = qo_layer_def_of(qo_layer_kind_of(op))->mapped_attrs;
  qo_string map = {0};
  for (int i = 0; names[i]; ++i) {
    qo_set_attr(b, op, names[i], qo_attr(op, names[i]));
    qo_string_printf(b->arena, &map, "%s%d:%s", i ? "," : "", i, names[i]);
  }
  qo_set_attr(b, op, QO_ATTR_MAP_ATTR, qo_string_attr(b->context, map.text));
}

MlirOperation qo_tf_build_lifted_call(qo_builder *b, MlirOperation composite, qo_values operands,
                                      MlirType result) {
  add_attr_map(b, qo_layer_main_op(composite));
  return qo_tf_create_call(b, qo_symbol_name(composite), QO_TYPES(result), operands);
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
  if (op_set == QO__OP_SET__UNIFORM_QUANTIZED && qo_layer_fusion(call).kind == QO_LAYER_GATHER)
    return "op set UNIFORM_QUANTIZED has no gather";
  return NULL;
}

const char *qo_weights_too_few(qo_builder *b, MlirOperation call, int64_t minimum) {
  int64_t operand = qo_layer_def_of(qo_layer_fusion(call).kind)->weight_operand;
  MlirValue weights = qo_operand(call, operand);
  int64_t count = QO_IS_NULL(weights) ? QO_DYNAMIC : qo_element_count(qo_type(weights));
  if (count == QO_DYNAMIC || count >= minimum) return NULL;
  return qo_arena_printf(b->arena, "it has %" PRId64 " weights, and the minimum is %" PRId64, count,
                         minimum);
}
