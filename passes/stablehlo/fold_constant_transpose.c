// Transposes weights ahead of time.
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

// transpose(constant) -> constant
static bool fold_constant_transpose(qo_builder *b, MlirOperation transpose) {
  MlirValue x = qo_operand(transpose, 0);
  if (!qo_is(qo_def(x), "stablehlo.constant")) return false;
  if (!qo_is_f32(qo_type(x))) return qo_decline(b, "the constant is not of f32");
  if (!qo_has_static_shape(qo_result_type(transpose, 0)))
    return qo_decline(b, "its result has a dynamic shape");
  qo_tensor *folded = qo_transpose(qo_builder_workspace(b), qo_const_tensor(b, x),
                                   qo_attr_dims(transpose, "permutation"));
  MlirAttribute value = qo_tensor_attr(b->context, folded);
  if (QO_IS_NULL(value)) return qo_decline(b, "the constant is elided or too large");
  b->loc = qo_fuse_locs(qo_loc(qo_def(x)), qo_loc(transpose));
  return qo_replace(b, transpose, qo_build_constant(b, "stablehlo.constant", value));
}

const qo_pass_def qo_fold_constant_transpose_pass = {
    .name = "stablehlo-fold-constant-transpose",
    .aliases = QO_NAMES("tf-stablehlo-fold-constant-transpose"),
    .summary = "Replace the transpose of an f32 constant with a constant",
    .description = "Constants of other types stay as they are.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns =
        QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(fold_constant_transpose, "stablehlo.transpose"))),
};
