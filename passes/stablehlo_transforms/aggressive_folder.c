// Ops of constants -> constants
#include "dialects/stablehlo/branches.h"
#include "passes/stablehlo_transforms/folding.h"
#include "passes/stablehlo_transforms/replace.h"
#include "passes/stablehlo_transforms/simplification.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

static bool fold_constant_operands(qo_builder *b, MlirOperation op) {
  return qo_fold_op(b, op, qo_folding_of(b->options));
}

// case(1) { a } { b } -> b
static bool fold_known_branch(qo_builder *b, MlirOperation op) {
  MlirBlock branch = qo_hlo_taken_branch(op);
  if (QO_IS_NULL(branch)) return false;
  qo_hlo_inline_branch(b, op, branch);
  return true;
}

// while(x) { false } { ... } -> x
static bool fold_loop_that_never_runs(qo_builder *b, MlirOperation loop) {
  MlirBlock condition = qo_block(loop, 0);
  if (!qo_const_equals(qo_operand(qo_last_op(condition), 0), 0)) return false;
  QO_FOR_EACH_OP(op, condition)
    if (!qo_is_pure(op)) return qo_decline(b, "its condition has side effects");
  return qo_replace_converting(b, loop, qo_operands(b->arena, loop));
}

// Null unless `value` is a constant that is not quantized and whose elements are all equal.
static MlirAttribute splat_element(MlirValue value) {
  MlirAttribute constant = qo_constant(value);
  if (!qo_list_size(constant) || !mlirDenseElementsAttrIsSplat(constant) ||
      qo_is_quantized(qo_type(value)))
    return (MlirAttribute){0};
  return mlirDenseElementsAttrGetSplatValue(constant);
}

// concatenate(0, 0, x) -> concatenate([0, 0], x)
static bool join_adjacent_splats(qo_builder *b, MlirOperation op) {
  int64_t axis = qo_attr_int(op, "dimension"), count = qo_operand_count(op);
  QO_LIST(MlirValue) parts = {0};
  for (int64_t first = 0, end; first < count; first = end) {
    MlirValue part = qo_operand(op, first);
    MlirAttribute element = splat_element(part);
    qo_dims shape = qo_value_shape(part);
    for (end = first + 1;
         !QO_IS_NULL(element) && QO_SAME(splat_element(qo_operand(op, end)), element); ++end)
      shape.at[axis] += qo_dim(qo_operand_type(op, end), axis);
    if (end > first + 1)
      part = qo_emit_constant(
          b, mlirDenseElementsAttrSplatGet(qo_with_shape(qo_type(part), shape), element));
    QO_PUSH(b->arena, &parts, part);
  }
  if (parts.count == count) return false;
  qo_set_operands(b, op, (qo_values){parts.at, parts.count});
  return true;
}

// set_dimension_size(x, the size that it has) -> x
static bool fold_unchanged_size(qo_builder *b, MlirOperation op) {
  MlirType type = qo_operand_type(op, 0);
  return QO_SAME(type, qo_result_type(op, 0)) &&
         qo_dim(type, qo_attr_int(op, "dimension")) != QO_DYNAMIC &&
         qo_const_equals(qo_operand(op, 1), (double)qo_dim(type, qo_attr_int(op, "dimension"))) &&
         qo_forward(b, op, qo_operand(op, 0));
}

const qo_pass_def qo_aggressive_folder_pass = {
    .name = "stablehlo-aggressive-folder",
    .summary = "Replace StableHLO's and CHLO's ops on constants by their results",
    .description = "The results are those of `quant-run`. A branch on a constant gives way to its "
                   "choice. An op stays if it is quantized, if its result would be larger than its "
                   "operands, or if implementations differ on it: an integer division by zero, a "
                   "conversion out of range, or a function outside of its domain.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = qo_optimization_options,
    .patterns = QO_PATTERN_SETS(
        QO_PATTERNS(QO_PATTERN_FOR_ANY_OP(fold_constant_operands),
                    QO_PATTERN(fold_known_branch, "stablehlo.case", "stablehlo.if"),
                    QO_PATTERN(fold_loop_that_never_runs, "stablehlo.while"),
                    QO_PATTERN(join_adjacent_splats, "stablehlo.concatenate"),
                    QO_PATTERN(fold_unchanged_size, "stablehlo.set_dimension_size")),
        qo_unused_loop_patterns),
};
