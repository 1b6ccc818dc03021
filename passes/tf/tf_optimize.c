#include "dialects/tf/emit.h"
#include "passes/tf/fuse_mul.h"
#include "quant-opt/pass.h"

// The shape to give `input` so that broadcasting it to `reshaped` does what broadcasting it to
// `broadcast` and reshaping does. False if the reshape does more than move axes of size 1.
static bool align_input(qo_dims input, qo_dims broadcast, qo_dims reshaped, qo_dims *out_shape) {
  input = qo_dims_concat(qo_dims_filled(broadcast.count - input.count, 1), input);
  *out_shape = qo_dims_filled(reshaped.count, 1);
  for (int64_t from = 0, to = 0;; ++from, ++to) {
    while (from < broadcast.count && broadcast.at[from] == 1) ++from;
    while (to < reshaped.count && reshaped.at[to] == 1) ++to;
    if (from == broadcast.count || to == reshaped.count)
      return from == broadcast.count && to == reshaped.count;
    if (broadcast.at[from] != reshaped.at[to]) return false;
    out_shape->at[to] = input.at[from];
  }
}

// reshape(broadcast(x)) -> broadcast(reshape(x))
// The reshape then moves less data, and the broadcast can merge into its users.
static bool reshape_before_broadcast(qo_builder *b, MlirOperation reshape) {
  MlirOperation broadcast = qo_match(qo_operand(reshape, 0), "tf.BroadcastTo");
  if (QO_IS_NULL(broadcast)) return false;
  MlirValue x = qo_operand(broadcast, 0);
  MlirType wide = qo_result_type(broadcast, 0), result = qo_result_type(reshape, 0);
  if (!qo_has_one_use(qo_result(broadcast, 0)))
    return qo_decline(b, "the broadcast has other users");
  if (!qo_has_static_shape(qo_type(x)) || !qo_has_static_shape(wide) ||
      !qo_has_static_shape(result) || qo_value_rank(x) > qo_rank(wide))
    return qo_decline(b, "a shape is not static");
  if (qo_rank(result) > qo_value_rank(x))
    return qo_decline(b, "the broadcast's operand would gain axes");
  qo_dims narrow;
  if (!align_input(qo_value_shape(x), qo_shape(wide), qo_shape(result), &narrow))
    return qo_decline(b, "the reshape splits or joins axes");

  MlirValue reshaped = qo_tf_with_vector(b, "tf.Reshape", x, 64, narrow, narrow);
  b->loc = qo_fuse_locs(qo_loc(broadcast), qo_loc(reshape));
  MlirValue shape = qo_tf_const_vector(b, 64, qo_shape(result));
  return qo_replace_with(b, reshape, "tf.BroadcastTo", QO_VALUES(reshaped, shape), QO_NO_ATTRS);
}

// FFT(Cast(real x)) -> concat(y, conj(y mirrored)), where y = RFFT(x)
// RFFT computes only the first n / 2 + 1 frequencies, which determine the others.
static bool use_real_fft(qo_builder *b, MlirOperation fft) {
  MlirValue x = qo_operand(qo_match(qo_operand(fft, 0), "tf.Cast"), 0);
  MlirType type = qo_operand_type(fft, 0);
  if (QO_IS_NULL(x) || !qo_is_float(qo_type(x))) return false;
  if (2 * qo_bit_width(qo_type(x)) != qo_bit_width(type))
    return qo_decline(b, "the cast changes the precision");
  int64_t last = qo_value_rank(x) - 1, length = qo_dim(qo_type(x), -1);
  if (length < 1) return qo_decline(b, "the length is not static");

  qo_dims shape = qo_value_shape(x);
  shape.at[last] = length / 2 + 1;
  MlirValue y = qo_build(b, "tf.RFFT", qo_with_shape(type, shape),
                         QO_VALUES(x, qo_tf_const_vector(b, 32, QO_DIMS(length))), QO_NO_ATTRS);
  shape.at[last] = (length - 1) / 2;
  qo_dims starts = qo_dims_filled(last + 1, 0), sizes = qo_dims_filled(last + 1, -1);
  starts.at[last] = 1;
  sizes.at[last] = shape.at[last];
  MlirValue begin = qo_tf_const_vector(b, 32, starts), size = qo_tf_const_vector(b, 32, sizes);
  MlirValue rest =
      qo_build(b, "tf.Slice", qo_with_shape(type, shape), QO_VALUES(y, begin, size), QO_NO_ATTRS);
  rest = qo_build_binary(b, "tf.ReverseV2", rest, qo_tf_const_vector(b, 32, QO_DIMS(last)));
  rest = qo_build_unary(b, "tf.Conj", rest);
  MlirValue axis = qo_tf_i32(b, last);
  return qo_replace_with(b, fft, "tf.ConcatV2", QO_VALUES(y, rest, axis), QO_NO_ATTRS);
}

const qo_pass_def qo_tf_optimize_pass = {
    .name = "tf-optimize",
    .summary = "Fold multipliers into convolutions, and move reshapes before broadcasts",
    .description =
        "Does what `-fuse-mul-conv2d` does. Also swaps a `tf.BroadcastTo` with the "
        "`tf.Reshape` after it, when that only adds or drops axes of size 1, and the "
        "result has no more axes than the operand of the broadcast. A `tf.FFT` of real numbers, "
        "with a static length, becomes a `tf.RFFT` whose mirror image completes it.",
    .anchor = "func.func",
    .patterns = QO_PATTERN_SETS(qo_fuse_mul_patterns,
                                QO_PATTERNS(QO_PATTERN(reshape_before_broadcast, "tf.Reshape"),
                                            QO_PATTERN(use_real_fft, "tf.FFT"))),
};
