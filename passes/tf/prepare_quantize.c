// -quant-prepare-quantize
#include "dialects/quantfork/casts.h"
#include "passes/tf/quantizer.h"
#include "quant-opt/pass.h"

// dcast(qcast(x) : u8) -> dcast(qcast(x) : i8), which stands for the same numbers
static bool make_pair_signed(qo_builder *b, MlirOperation qcast) {
  MlirValue stored = qo_result(qcast, 0);
  qo_quantization type = qo_quantization_of(b->arena, qo_type(stored));
  if (type.count == 0 || type.is_signed) return false;
  if (!qo_has_only_users(stored, "quantfork.dcast"))
    return qo_decline(b, "its unsigned integers are in use");
  int64_t shift = INT64_C(1) << (type.bits - 1);
  int64_t *zero_points = QO_NEW(b->arena, int64_t, type.count);
  for (int64_t i = 0; i < type.count; ++i) zero_points[i] = type.zero_points[i] - shift;
  type.spells_sign = false;
  type.is_signed = true;
  type.storage_min -= shift;
  type.storage_max -= shift;
  type.zero_points = zero_points;
  qo_set_type(b, stored,
              qo_with_element_type(qo_type(stored), qo_quantized_type(qo_type(stored), type)));
  return true;
}

const qo_pattern *const qo_tf_prepare_patterns[] = {QO_PATTERN(make_pair_signed, "quantfork.qcast"),
                                                    NULL};

// The result of the one pair that `x` has, in the block of `user`. Null for none or several.
static MlirValue only_pair_of(MlirValue x, MlirOperation user) {
  MlirValue found = {0};
  QO_FOR_EACH_USER(qcast, x) {
    if (!qo_is(qcast, "quantfork.qcast")) continue;
    MlirOperation dcast = qo_only_user(qo_result(qcast, 0));
    if (!QO_IS_NULL(found) || !qo_is(dcast, "quantfork.dcast") ||
        !QO_SAME(mlirOperationGetBlock(dcast), mlirOperationGetBlock(user)))
      return (MlirValue){0};
    found = qo_result(dcast, 0);
  }
  return found;
}

// return x -> return dcast(qcast(x)), if `x` has that pair: its op can then be quantized.
static void return_pairs(qo_builder *b, MlirOperation func) {
  MlirOperation end = qo_last_op(qo_block(func, 0));
  for (int64_t i = 0; qo_is(end, "func.return") && i < qo_operand_count(end); ++i) {
    MlirValue pair = only_pair_of(qo_operand(end, i), end);
    if (!QO_IS_NULL(pair) && QO_SAME(qo_type(pair), qo_operand_type(end, i)))
      qo_set_operand(b, end, i, pair);
  }
}

bool qo_tf_prepare_static_range(qo_builder *b, MlirOperation func, bool is_post_training) {
  bool has_casts = qo_collect(b->arena, func, "quantfork.dcast").count > 0;
  qo_convert_stats_to_pairs(b, func, &qo_tf_quantizer, 8);
  if (!qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_tf_prepare_patterns), 0)) return false;
  return_pairs(b, func);
  qo_propagate_types(b, func, &qo_tf_quantizer, is_post_training || has_casts);
  return qo_apply_patterns(b, func, NULL, 0);
}

static bool run(qo_builder *b, MlirOperation func) {
  qo_tf_settings settings = qo_tf_settings_of(b->options);
  QO_SET_STATE(b, qo_tf_settings, &settings);
  return qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_tf_to_arith_constant_patterns), 0) &&
         qo_tf_prepare_static_range(b, func, qo_option_bool(b->options, "post-training-quantize"));
}

const qo_pass_def qo_prepare_quantize_pass = {
    .name = "quant-prepare-quantize",
    .summary = "Give activations, weights and biases their quantized types, as qcast/dcast pairs",
    .description =
        "Each `quantfork.stats` op becomes a pair of 8 bits, marked `volatile`. Types then spread "
        "across same-scale ops such as `tf.Reshape`, `tf.MaxPool` and `tf.ConcatV2`, but never so "
        "that values are clipped which another op still needs. Weights are symmetric. A bias gets "
        "32 bits at the product of its layer's input and weight scales; if it would overflow, the "
        "weight scale is enlarged. `--explain` reports that, and every scale that had to be made "
        "up for an empty range.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .options = QO_OPTIONS({"post-training-quantize", QO_OPTION_BOOL, "false",
                           "Give constants a type even in a function that has no casts yet"},
                          QO_PER_CHANNEL_OPTION),
    .patterns = QO_PATTERN_SETS(qo_tf_to_arith_constant_patterns, qo_tf_prepare_patterns),
    .run = run,
};
