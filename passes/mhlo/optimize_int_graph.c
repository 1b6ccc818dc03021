#include "quant-opt/pass.h"

static bool is_plain_sum(MlirOperation op) {
  return QO_IS_ANY(op, "chlo.broadcast_add", "chlo.broadcast_subtract") &&
         !qo_has_attr(op, "broadcast_dimensions");
}

// (convolution ± offset) ± bias -> convolution ± (offset ± bias)
// A compiler can then fuse the one sum into the convolution. Only integers allow any order.
static bool merge_offset_and_bias(qo_builder *b, MlirOperation outer) {
  MlirOperation inner = qo_def(qo_operand(outer, 0));
  MlirValue product = qo_operand(inner, 0);
  if (!is_plain_sum(outer) || !is_plain_sum(inner) ||
      !qo_is(qo_def(product), "stablehlo.convolution"))
    return false;
  if (!qo_is_integer(qo_type(product))) return qo_decline(b, "the sums are not of integers");

  bool signs_agree = qo_is(inner, qo_name(outer));
  MlirValue merged =
      qo_build_binary(b, signs_agree ? "chlo.broadcast_add" : "chlo.broadcast_subtract",
                      qo_operand(inner, 1), qo_operand(outer, 1));
  return qo_replace_with(b, outer, qo_name(inner), QO_VALUES(product, merged), QO_NO_ATTRS);
}

const qo_pass_def qo_optimize_int_graph_pass = {
    .name = "optimize-int-graph",
    .summary = "Merge the offset and the bias that are added to an integer convolution",
    .description = "Rewrites `(convolution + offset) + bias` as `convolution + (offset + bias)`, "
                   "for `chlo.broadcast_add` and `chlo.broadcast_subtract` without "
                   "`broadcast_dimensions`.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(
        QO_PATTERN(merge_offset_and_bias, "chlo.broadcast_add", "chlo.broadcast_subtract"))),
};
