// Stores constant weights in 8 bits, and dequantizes them where they were.
#include "passes/tf/quantize_weights.h"

#include "dialects/tf/control_flow.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/graph.h"
#include "passes/quantize/quantized_types.h"
#include "quant-opt/description.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

static bool takes_weights(MlirOperation op) {
  return qo_in_dialect(op, "tf") && (qo_role_has_weights(qo_role_of(op)) ||
                                     QO_IS_ANY(op, QO_TF_GATHER_OPS, QO_TF_XLA_PRODUCT_OPS));
}

// The value that operand `index` of `user` lives on as, if there is one.
static MlirValue follow(qo_builder *b, MlirOperation user, int64_t index) {
  if (QO_IS_ANY(user, "tf.Identity", "tf.Cast", "tf.Reshape", "tf.Transpose", "tf.ExpandDims",
                "tf.Squeeze", "tf.XlaSharding"))
    return qo_result(user, 0);
  if (!qo_is(user, "tf.While")) return qo_argument(qo_block(qo_callee(b, user), 0), index);
  // What a loop changes is a state, not weights.
  MlirBlock body = qo_block(qo_lookup(b, user, qo_tf_part_function(user, 1)), 0);
  MlirValue argument = qo_argument(body, index);
  return QO_SAME(qo_tf_skip_identities(qo_operand(qo_last_op(body), index)), argument)
             ? argument
             : (MlirValue){0};
}

static bool reaches_layer(qo_builder *b, MlirValue constant) {
  QO_LIST(MlirValue) pending = {0};
  qo_map seen = {0};
  QO_PUSH(b->arena, &pending, constant);
  for (int64_t i = 0; i < pending.count; ++i) {
    QO_FOR_EACH_USE(use, pending.at[i]) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (takes_weights(user)) return true;
      MlirValue next = follow(b, user, mlirOpOperandGetOperandNumber(use));
      if (QO_IS_NULL(next) || !qo_map_add(b->arena, &seen, next.ptr)) continue;
      QO_PUSH(b->arena, &pending, next);
    }
  }
  return false;
}

typedef struct {
  const char *last_name;
} dequantizers;

// (stored) -> Cast(stored) * scale, after the function around `constant`.
static const char *build_dequantizer(qo_builder *b, MlirOperation constant, double scale) {
  // TensorFlow tells them apart by trailing underscores.
  const char **name = &QO_STATE(b, dequantizers)->last_name;
  while (!QO_IS_NULL(qo_lookup(b, constant, *name)))
    *name = qo_intern(b->context, qo_ref(qo_arena_printf(b->arena, "%s_", *name)));

  qo_position position = qo_position_get(b);
  qo_insert_after(b, qo_ancestor(constant, "func.func"));
  b->loc = position.loc;
  MlirType element = qo_element_type(qo_result_type(constant, 0)), real = qo_unranked_type(element);
  MlirOperation func = qo_func_create(
      b, *name, QO_TYPES(qo_unranked_type(qo_int_type(b->context, 8))), QO_TYPES(real));
  MlirValue factor = qo_tf_const_scalar(b, element, scale);
  MlirValue steps = qo_tf_cast(b, qo_argument(qo_block(func, 0), 0), real);
  MlirValue weights = qo_build(b, "tf.Mul", real, QO_VALUES(steps, factor), QO_NO_ATTRS);
  qo_func_return(b, QO_VALUES(weights));
  qo_position_set(b, position);
  return *name;
}

// w -> PartitionedCall @composite_dequantize_uniform(Identity(w / scale : i8))
static bool quantize_constant_weights(qo_builder *b, MlirOperation constant) {
  MlirValue weights = qo_result(constant, 0);
  MlirType type = qo_type(weights);
  if (!(qo_is_f32(type) || qo_is_bf16(type)) || !reaches_layer(b, weights)) return false;
  int64_t least = qo_option_int(b->options, "min-num-elements-for-weights");
  if (qo_element_count(mlirAttributeGetType(qo_attr(constant, "value"))) < least)
    return qo_decline(b, "it has fewer than %" PRId64 " elements", least);
  MlirType quantized = qo_type_for_weights(b, weights, 8, QO_PER_TENSOR);
  MlirAttribute stored =
      QO_IS_NULL(quantized) ? (MlirAttribute){0} : qo_quantize_constant(b, weights, quantized);
  if (QO_IS_NULL(stored)) return qo_decline(b, "it is empty, unreadable or not finite");

  const char *callee =
      build_dequantizer(b, constant, qo_quantization_of(b->arena, quantized).scales[0]);
  // Folding stops at tf.Identity.
  MlirValue kept = qo_build_unary(b, "tf.Identity", qo_tf_const(b, stored));
  return qo_replace(b, constant,
                    qo_result(qo_tf_create_call(b, callee, QO_TYPES(type), QO_VALUES(kept)), 0));
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(quantize_constant_weights, "tf.Const")), NULL};

static bool run(qo_builder *b, MlirOperation module) {
  dequantizers made = {QO_DEQUANTIZE_WEIGHTS_FUNCTION};
  QO_SET_STATE(b, dequantizers, &made);
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (qo_is(op, "func.func") && !qo_apply_patterns(b, op, patterns, 0)) return false;
  return true;
}

const qo_pass_def qo_quantize_weights_pass = {
    .name = "quant-quantize-weights",
    .summary = "Store constant weights in 8 bits, and dequantize them at run time",
    .description =
        "Weights are f32 or bf16 constants that reach a convolution, a matrix product, an Einsum "
        "or a gather: directly, through casts, reshapes and transposes, through calls, or through "
        "a `tf.While` that leaves them unchanged. Each gets one symmetric scale, and all its users "
        "read it through a `composite_dequantize_uniform` function. It needs no lifting and no "
        "calibration. Weights that are not finite stay in float.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .options = QO_OPTIONS({"min-num-elements-for-weights", QO_OPTION_INT, "0",
                           "Leave weights with fewer elements in float"}),
    .patterns = patterns,
    .run = run,
};
