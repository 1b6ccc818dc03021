// Identities of arithmetic, comparisons and selections.
#include "dialects/stablehlo/ops.h"
#include "passes/stablehlo_transforms/replace.h"
#include "passes/stablehlo_transforms/simplification.h"
#include "quant-opt/emit.h"

//===--- Arithmetic ---------------------------------------------------------------------------===//

static bool has_constant_on_the_left(MlirOperation op) {
  return qo_is_constant_op(qo_def(qo_operand(op, 0))) &&
         !qo_is_constant_op(qo_def(qo_operand(op, 1)));
}

static void swap_operands(qo_builder *b, MlirOperation op) {
  qo_set_operands(b, op, QO_VALUES(qo_operand(op, 1), qo_operand(op, 0)));
}

// add(constant, x) -> add(x, constant)
static bool move_constant_to_the_right(qo_builder *b, MlirOperation op) {
  if (!has_constant_on_the_left(op)) return false;
  swap_operands(b, op);
  return true;
}

// A quantized constant holds stored integers, not the numbers that they stand for.
static bool is_number(MlirValue value, double number) {
  return !qo_is_quantized(qo_type(value)) && qo_const_equals(value, number);
}

static bool has_all_bits_set(MlirValue value) {
  MlirAttribute constant = qo_constant(value);
  if (!qo_list_size(constant) || !mlirDenseElementsAttrIsSplat(constant)) return false;
  uint64_t mask = UINT64_MAX >> (64 - qo_bit_width(qo_type(value)));
  return ((uint64_t)qo_int_at(constant, 0) & mask) == mask;
}

// x + 0, x - 0, x | 0, x ^ 0, x * 1, x & -1 -> x
static bool drop_neutral_operand(qo_builder *b, MlirOperation op) {
  MlirValue y = qo_operand(op, 1);
  bool is_neutral = qo_is(op, "stablehlo.and")
                        ? has_all_bits_set(y)
                        : is_number(y, qo_is(op, "stablehlo.multiply") ? 1 : 0);
  return is_neutral && qo_forward(b, op, qo_operand(op, 0));
}

// x * 0, x & 0 -> 0 and x | -1 -> -1
static bool keep_absorbing_operand(qo_builder *b, MlirOperation op) {
  MlirValue y = qo_operand(op, 1);
  if (!(qo_is(op, "stablehlo.or") ? has_all_bits_set(y) : is_number(y, 0))) return false;
  if (!qo_is_integer(qo_type(y))) return qo_decline(b, "a NaN or an infinity times 0 is not 0");
  return qo_forward(b, op, y);
}

// x - x, x ^ x -> 0
static bool cancel_equal_operands(qo_builder *b, MlirOperation op) {
  if (!QO_SAME(qo_operand(op, 0), qo_operand(op, 1))) return false;
  if (!qo_is_integer(qo_result_type(op, 0)))
    return qo_decline(b, "a NaN or an infinity minus itself is not 0");
  return qo_become_splat(b, op, 0);
}

// convert(x) to the type of x -> x
static bool drop_idle_convert(qo_builder *b, MlirOperation op) {
  return QO_SAME(qo_operand_type(op, 0), qo_result_type(op, 0)) &&
         qo_forward(b, op, qo_operand(op, 0));
}

// complex(real(x), imag(x)) -> x
static bool complex_of_own_parts(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(qo_match(qo_operand(op, 0), "stablehlo.real"), 0);
  return !QO_IS_NULL(x) && qo_is_complex(qo_type(x)) &&
         QO_SAME(x, qo_operand(qo_match(qo_operand(op, 1), "stablehlo.imag"), 0)) &&
         qo_forward(b, op, x);
}

// real(complex(x, y)) -> x and imag(complex(x, y)) -> y
static bool part_of_new_complex(qo_builder *b, MlirOperation op) {
  MlirOperation pair = qo_match(qo_operand(op, 0), "stablehlo.complex");
  return !QO_IS_NULL(pair) &&
         qo_forward(b, op, qo_operand(pair, qo_is(op, "stablehlo.real") ? 0 : 1));
}

//===--- Comparisons --------------------------------------------------------------------------===//

static qo_comparison direction_of(MlirOperation compare) {
  return (qo_comparison)qo_hlo_enum_number(qo_attr(compare, "comparison_direction"));
}

// x <= x -> true and x < x -> false
static bool compare_with_itself(qo_builder *b, MlirOperation op) {
  if (!QO_SAME(qo_operand(op, 0), qo_operand(op, 1))) return false;
  if (!qo_is_integer(qo_operand_type(op, 0))) return qo_decline(b, "a NaN differs from itself");
  qo_comparison how = direction_of(op);
  return qo_become_splat(b, op, how == QO_EQ || how == QO_GE || how == QO_LE ? 1 : 0);
}

// constant < x -> x > constant
static bool compare_with_constant_on_the_right(qo_builder *b, MlirOperation op) {
  static const qo_comparison mirrored[] = {[QO_EQ] = QO_EQ, [QO_NE] = QO_NE, [QO_GE] = QO_LE,
                                           [QO_GT] = QO_LT, [QO_LE] = QO_GE, [QO_LT] = QO_GT};
  if (!has_constant_on_the_left(op)) return false;
  swap_operands(b, op);
  qo_set_attr(b, op, "comparison_direction",
              qo_hlo_enum_attr_of_number(b->context, QO_HLO_COMPARISON_DIRECTION,
                                         mirrored[direction_of(op)]));
  return true;
}

//===--- Selections ---------------------------------------------------------------------------===//

// select(true, x, y), select(p, x, x) -> x
static bool select_known_operand(qo_builder *b, MlirOperation op) {
  if (qo_const_equals(qo_operand(op, 0), 0)) return qo_forward(b, op, qo_operand(op, 2));
  return (has_all_bits_set(qo_operand(op, 0)) || QO_SAME(qo_operand(op, 1), qo_operand(op, 2))) &&
         qo_forward(b, op, qo_operand(op, 1));
}

// select(not(p), x, y) -> select(p, y, x), also with a broadcast between the two
static bool select_without_not(qo_builder *b, MlirOperation op) {
  MlirOperation broadcast = qo_match(qo_operand(op, 0), "stablehlo.broadcast_in_dim");
  MlirOperation negation =
      qo_match(qo_operand(QO_IS_NULL(broadcast) ? op : broadcast, 0), "stablehlo.not");
  if (QO_IS_NULL(negation)) return false;
  MlirValue p = qo_operand(negation, 0);
  if (!QO_IS_NULL(broadcast)) p = qo_result(qo_rebuild(b, broadcast, QO_NO_TYPES, QO_VALUES(p)), 0);
  qo_set_operands(b, op, QO_VALUES(p, qo_operand(op, 2), qo_operand(op, 1)));
  return true;
}

// select(x > y, x, y) -> maximum(x, y), and likewise for the other orders
static bool select_to_extreme(qo_builder *b, MlirOperation op) {
  MlirOperation compare = qo_match(qo_operand(op, 0), "stablehlo.compare");
  MlirValue x = qo_operand(op, 1), y = qo_operand(op, 2);
  bool is_same = QO_SAME(qo_operand(compare, 0), x) && QO_SAME(qo_operand(compare, 1), y);
  bool is_swapped = QO_SAME(qo_operand(compare, 0), y) && QO_SAME(qo_operand(compare, 1), x);
  if (!is_same && !is_swapped) return false;
  qo_comparison how = direction_of(compare);
  if (how == QO_EQ || how == QO_NE) return false;
  if (!qo_is_integer(qo_type(x))) return qo_decline(b, "a maximum treats a NaN differently");
  bool takes_larger = (how == QO_GE || how == QO_GT) == is_same;
  return qo_become(b, op, takes_larger ? "maximum" : "minimum", QO_VALUES(x, y), QO_NO_ATTRS);
}

const qo_pattern *const qo_elementwise_simplifications[] = {
    QO_PATTERN(move_constant_to_the_right, "stablehlo.add", "stablehlo.and", "stablehlo.maximum",
               "stablehlo.minimum", "stablehlo.multiply", "stablehlo.or", "stablehlo.xor"),
    QO_PATTERN(drop_neutral_operand, "stablehlo.add", "stablehlo.and", "stablehlo.multiply",
               "stablehlo.or", "stablehlo.subtract", "stablehlo.xor"),
    QO_PATTERN(keep_absorbing_operand, "stablehlo.and", "stablehlo.multiply", "stablehlo.or"),
    QO_PATTERN(cancel_equal_operands, "stablehlo.subtract", "stablehlo.xor"),
    QO_PATTERN(drop_idle_convert, "stablehlo.convert"),
    QO_PATTERN(complex_of_own_parts, "stablehlo.complex"),
    QO_PATTERN(part_of_new_complex, "stablehlo.real", "stablehlo.imag"),
    QO_PATTERN(compare_with_itself, "stablehlo.compare"),
    QO_PATTERN(compare_with_constant_on_the_right, "stablehlo.compare"),
    QO_PATTERN(select_known_operand, "stablehlo.select"),
    QO_PATTERN(select_without_not, "stablehlo.select"),
    QO_PATTERN(select_to_extreme, "stablehlo.select"),
    NULL,
};
