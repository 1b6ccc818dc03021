#include "passes/stablehlo_transforms/folding.h"

#include "dialects/stablehlo/ops.h"
#include "passes/stablehlo_transforms/replace.h"
#include "quant-opt/emit.h"
#include "quant-opt/eval.h"

#include <math.h>

#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

const qo_option_def qo_optimization_options[] = {
    {"fold-op-element-limit", QO_OPTION_COUNT, TEXT(QO_FOLDED_ELEMENTS),
     "The most elements that a new constant may have, unless they are all equal"},
    {"optimize-float", QO_OPTION_BOOL, "true",
     "Also fold arithmetic in floats, which may round differently"},
    {"assume-no-undeclared-side-effects", QO_OPTION_BOOL, NULL,
     "Remove an unused loop even if it calls functions"},
    {0},
};

qo_folding qo_folding_of(const qo_options *options) {
  return (qo_folding){.element_limit = qo_option_int(options, "fold-op-element-limit"),
                      .takes_floats = qo_option_bool(options, "optimize-float")};
}

//===--- Without evaluating -------------------------------------------------------------------===//

static bool fold_size(qo_builder *b, MlirOperation op) {
  int64_t size = qo_dim(qo_operand_type(op, 0), qo_attr_int(op, "dimension"));
  return size != QO_DYNAMIC && size <= INT32_MAX && qo_become_splat(b, op, (double)size);
}

static bool is_splat(MlirAttribute constant) {
  return qo_list_size(constant) > 0 && mlirDenseElementsAttrIsSplat(constant);
}

// Whichever elements of a splat an op picks, they are a splat.
static bool fold_moved_splat(qo_builder *b, MlirOperation op) {
  MlirAttribute constant = qo_constant(qo_operand(op, 0));
  if (!is_splat(constant) ||
      !QO_IS_ANY(op, "stablehlo.broadcast", "stablehlo.broadcast_in_dim", "stablehlo.dynamic_slice",
                 "stablehlo.gather", "stablehlo.reshape", "stablehlo.reverse", "stablehlo.slice",
                 "stablehlo.transpose"))
    return false;
  MlirAttribute element = mlirDenseElementsAttrGetSplatValue(constant);
  return qo_forward(
      b, op, qo_emit_constant(b, mlirDenseElementsAttrSplatGet(qo_result_type(op, 0), element)));
}

//===--- What implementations differ in -------------------------------------------------------===//

static bool divides_by_zero(MlirOperation op) {
  if (!QO_IS_ANY(op, "stablehlo.divide", "stablehlo.remainder") ||
      !qo_is_integer(qo_result_type(op, 0)))
    return false;
  MlirAttribute divisors = qo_constant(qo_operand(op, 1));
  for (int64_t i = 0, count = is_splat(divisors) ? 1 : qo_list_size(divisors); i < count; ++i)
    if (qo_int_at(divisors, i) == 0) return true;
  return false;
}

// At a pole or outside of a function's domain, or beyond the range of the integers converted to.
static bool leaves_domain(MlirOperation op, MlirAttribute result) {
  if (qo_operand_count(op) != 1 || !qo_is_float(qo_operand_type(op, 0)) ||
      !qo_has_trait(op, QO_HLO_ELEMENTWISE) || qo_is_bool(qo_result_type(op, 0)))
    return false;
  MlirAttribute operand = qo_constant(qo_operand(op, 0));
  bool truncates = qo_is_integer(qo_result_type(op, 0));
  for (int64_t i = 0, count = is_splat(operand) ? 1 : qo_list_size(operand); i < count; ++i) {
    double x = qo_float_at(operand, i), y = qo_float_at(result, i);
    if (truncates ? y != trunc(x) : isnan(y) || (isinf(y) && isfinite(x))) return true;
  }
  return false;
}

//===--- Folding ------------------------------------------------------------------------------===//

// The others depend on the process, run for long, or are there to stay.
static bool is_foldable(MlirOperation op) {
  return (qo_in_dialect(op, "stablehlo") || qo_in_dialect(op, "chlo")) && qo_result_count(op) &&
         !qo_is_constant_op(op) &&
         !QO_IS_ANY(op, "stablehlo.case", "stablehlo.composite", "stablehlo.custom_call",
                    "stablehlo.if", "stablehlo.optimization_barrier", "stablehlo.partition_id",
                    "stablehlo.replica_id", "stablehlo.while");
}

static bool are_plain(qo_values values, qo_folding how) {
  for (int64_t i = 0; i < values.count; ++i) {
    MlirType type = qo_type(values.at[i]);
    if (!qo_has_static_shape(type) || qo_is_quantized(type) ||
        (!how.takes_floats && !qo_is_integer(type)))
      return false;
  }
  return true;
}

static bool fold_by_evaluating(qo_builder *b, MlirOperation op, qo_folding how) {
  MlirAttribute *constants = QO_NEW(b->arena, MlirAttribute, qo_operand_count(op));
  int64_t given = 0;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    constants[i] = qo_constant(qo_operand(op, i));
    if (QO_IS_NULL(constants[i])) return false;
    given += qo_list_size(constants[i]);
  }
  if (divides_by_zero(op)) return qo_decline(b, "it divides integers by zero");
  qo_folded *results = QO_NEW(b->arena, qo_folded, qo_result_count(op));
  if (!qo_fold_by_evaluating(op, constants, results))
    return qo_decline(b, "it cannot be evaluated");
  if (leaves_domain(op, results[0].constant))
    return qo_decline(b, "its operand is outside of its domain");
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    int64_t stored = is_splat(results[i].constant) ? 0 : qo_list_size(results[i].constant);
    if (stored > how.element_limit)
      return qo_decline(b, "its result is over the limit of elements");
    if (stored > given) return qo_decline(b, "its result is larger than its operands");
  }
  MlirValue *values = QO_NEW(b->arena, MlirValue, qo_result_count(op));
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    values[i] = qo_emit_constant(b, results[i].constant);
  return qo_replace_all(b, op, (qo_values){values, qo_result_count(op)});
}

bool qo_fold_op(qo_builder *b, MlirOperation op, qo_folding how) {
  if (qo_is(op, "stablehlo.get_dimension_size")) return fold_size(b, op);
  if (!is_foldable(op) || !are_plain(qo_results(b->arena, op), how)) return false;
  return fold_moved_splat(b, op) ||
         (are_plain(qo_operands(b->arena, op), how) && fold_by_evaluating(b, op, how));
}
