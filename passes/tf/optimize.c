#include "dialects/tf/emit.h"
#include "quant-opt/pass.h"

// Cast(Cast(ClipByValue(x : i32, -128, 127)) : i8) -> Cast(ClipByValue(x, -128, 127))
static bool skip_cast_to_i8_after_clip(qo_builder *b, MlirOperation cast) {
  MlirOperation narrow = qo_match(qo_operand(cast, 0), "tf.Cast");
  MlirOperation clip = qo_match(qo_operand(narrow, 0), "tf.ClipByValue");
  if (QO_IS_NULL(clip) || !qo_holds_signed(qo_result(narrow, 0), 8) ||
      !qo_holds_signed(qo_result(clip, 0), 32))
    return false;
  if (qo_attr_bool(cast, "Truncate") || qo_attr_bool(narrow, "Truncate"))
    return qo_decline(b, "a cast truncates");
  if (!qo_const_equals(qo_operand(clip, 1), INT8_MIN) ||
      !qo_const_equals(qo_operand(clip, 2), INT8_MAX))
    return qo_decline(b, "the bounds are not those of i8");
  b->loc = qo_fuse_locs(qo_loc(cast), qo_loc(narrow));
  return qo_replace(b, cast, qo_tf_cast(b, qo_result(clip, 0), qo_result_type(cast, 0)));
}

static bool has_constant_offset(MlirOperation op) {
  return QO_IS_ANY(op, "tf.AddV2", "tf.Sub") && !QO_IS_NULL(qo_constant(qo_operand(op, 1)));
}

// (x + a) + b -> x + (a + b)      (x - a) + b -> x + (b - a)
// (x - a) - b -> x - (a + b)      (x + a) - b -> x - (b - a)
static bool merge_constant_offsets(qo_builder *b, MlirOperation outer) {
  MlirOperation inner = qo_def(qo_operand(outer, 0));
  if (!has_constant_offset(outer) || !has_constant_offset(inner)) return false;
  b->loc = qo_fuse_locs(qo_loc(outer), qo_loc(inner));
  MlirValue offset = qo_build_binary(b, qo_is(inner, qo_name(outer)) ? "tf.AddV2" : "tf.Sub",
                                     qo_operand(outer, 1), qo_operand(inner, 1));
  return qo_replace_with(b, outer, qo_name(outer), QO_VALUES(qo_operand(inner, 0), offset),
                         QO_NO_ATTRS);
}

const qo_pass_def qo_optimize_pass = {
    .name = "quant-optimize",
    .summary = "Simplify the arithmetic between quantized layers",
    .description = "Skips a cast to i8 of values that are already clipped to its range, and merges "
                   "two additions or subtractions of constants into one.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns =
        QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(skip_cast_to_i8_after_clip, "tf.Cast"),
                                    QO_PATTERN(merge_constant_offsets, "tf.AddV2", "tf.Sub"))),
};
