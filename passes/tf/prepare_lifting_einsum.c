// Turns tf.Einsum into transposes, reshapes and one tf.BatchMatMulV2.
#include "passes/tf/prepare_lifting.h"

#include "dialects/tf/emit.h"
#include "dialects/tf/rows.h"
#include "lib/tensor/equation.h"

// A tensor, and the label of each of its axes.
typedef struct {
  MlirValue value;
  qo_dims labels;
} term;

// Those of `labels` that are, or are not, among `others`.
static qo_dims filter(qo_dims labels, qo_dims others, bool among) {
  qo_dims kept = QO_NO_DIMS;
  for (int64_t i = 0; i < labels.count; ++i)
    if (qo_dims_contains(others, labels.at[i]) == among) qo_dims_push(&kept, labels.at[i]);
  return kept;
}

// An op that reads a reference to a variable gives a plain tensor.
static MlirType result_like(MlirValue x, qo_dims shape) {
  return qo_with_shape(qo_tf_drop_ref(qo_type(x)), shape);
}

static qo_dims axes_of(term t, qo_dims labels) { return qo_equation_positions(t.labels, labels); }

static qo_dims sizes_of(term t, qo_dims labels) {
  return qo_dims_pick(qo_value_shape(t.value), axes_of(t, labels));
}

// The size of one axis that stands for all of `labels`.
static qo_dims merged_size(term t, qo_dims labels) {
  return QO_DIMS(qo_dims_product(sizes_of(t, labels)));
}

static qo_dims join(qo_dims a, qo_dims b, qo_dims c) {
  return qo_dims_concat(qo_dims_concat(a, b), c);
}

static MlirValue transpose_to(qo_builder *b, term t, qo_dims labels) {
  if (qo_dims_equal(t.labels, labels)) return t.value;
  return qo_build(b, "tf.Transpose", result_like(t.value, sizes_of(t, labels)),
                  QO_VALUES(t.value, qo_tf_const_vector(b, 32, axes_of(t, labels))), QO_NO_ATTRS);
}

// Whether a constant can state the new shape, which leaves room for one unknown size.
static bool can_reshape(qo_dims from, qo_dims to) {
  return to.count - qo_dims_without(to, QO_DYNAMIC).count <= 1 || qo_dims_equal(from, to);
}

static MlirValue build_reshape(qo_builder *b, MlirValue x, qo_dims shape, MlirValue sizes) {
  return qo_build(b, "tf.Reshape", result_like(x, shape), QO_VALUES(x, sizes), QO_NO_ATTRS);
}

static MlirValue reshape_to(qo_builder *b, MlirValue x, qo_dims shape) {
  if (qo_dims_equal(qo_value_shape(x), shape)) return x;
  qo_dims sizes = shape;
  for (int64_t i = 0; i < sizes.count; ++i) sizes.at[i] = QO_MAX(sizes.at[i], -1);
  return build_reshape(b, x, shape, qo_tf_const_vector(b, 64, sizes));
}

static MlirValue build_sizes(qo_builder *b, const char *name, int64_t count, qo_values operands) {
  MlirType type = qo_tensor_type(QO_DIMS(count), qo_int_type(b->context, 32));
  MlirOperation op = qo_create(b, name, QO_TYPES(type), operands, QO_NO_ATTRS);
  qo_write_defaults(b, op);
  return qo_result(op, 0);
}

static MlirValue pick_sizes(qo_builder *b, MlirValue sizes, qo_dims axes) {
  return build_sizes(b, "tf.Gather", axes.count, QO_VALUES(sizes, qo_tf_const_vector(b, 32, axes)));
}

// Keeps the first axes of `x`, and merges the others into two: `rows` of them, and the rest.
static MlirValue merge_into_matrices(qo_builder *b, MlirValue x, qo_dims shape, int64_t rows) {
  if (can_reshape(qo_value_shape(x), shape)) return reshape_to(b, x, shape);
  int64_t kept = shape.count - 2;
  qo_dims targets = join(qo_dims_range(0, kept), qo_dims_filled(rows, kept),
                         qo_dims_filled(qo_value_rank(x) - kept - rows, kept + 1));
  MlirValue sizes = qo_tf_shape_of(b, x, 32), ids = qo_tf_const_vector(b, 32, targets);
  MlirValue count = qo_tf_i32(b, shape.count);
  sizes = build_sizes(b, "tf.UnsortedSegmentProd", shape.count, QO_VALUES(sizes, ids, count));
  return build_reshape(b, x, shape, sizes);
}

// The sizes at run time of the axes `of_x` in `x`, and then of `of_y` in `y`.
static MlirValue join_sizes(qo_builder *b, term x, qo_dims of_x, term y, qo_dims of_y) {
  MlirValue head = qo_tf_shape_of(b, x.value, 32), tail = qo_tf_shape_of(b, y.value, 32);
  head = pick_sizes(b, head, axes_of(x, of_x));
  tail = pick_sizes(b, tail, axes_of(y, of_y));
  MlirValue axis = qo_tf_i32(b, 0);
  return build_sizes(b, "tf.Concat", of_x.count + of_y.count, QO_VALUES(axis, head, tail));
}

static void replace_einsum(qo_builder *b, MlirOperation einsum, term result, qo_dims labels) {
  MlirValue value = transpose_to(b, result, labels);
  qo_replace(b, einsum, qo_tf_cast_if_needed(b, value, qo_result_type(einsum, 0)));
}

// Einsum("abc->ca", x) -> Transpose(Sum(x))
static bool lower_unary(qo_builder *b, MlirOperation einsum, term x, qo_dims labels) {
  qo_dims summed = filter(x.labels, labels, false), kept = filter(x.labels, labels, true);
  if (summed.count) {
    MlirValue axes = qo_tf_const_vector(b, 32, axes_of(x, summed));
    x = (term){qo_build(b, "tf.Sum", result_like(x.value, sizes_of(x, kept)),
                        QO_VALUES(x.value, axes),
                        QO_ATTRS({"keep_dims", qo_bool_attr(b->context, false)})),
               kept};
  }
  replace_einsum(b, einsum, x, labels);
  return true;
}

// Einsum(x, y) -> BatchMatMulV2(x as [batch..., rows, inner], y as [batch..., inner, columns])
static bool lower_binary(qo_builder *b, MlirOperation einsum, term x, term y, qo_dims labels) {
  qo_dims shared = filter(x.labels, y.labels, true);
  qo_dims batch = filter(shared, labels, true), inner = filter(shared, labels, false);
  qo_dims rows = filter(x.labels, y.labels, false), columns = filter(y.labels, x.labels, false);
  if (batch.count + rows.count + columns.count != labels.count)
    return qo_decline(b, "it sums over an axis of one operand alone");
  qo_dims batch_sizes;
  if (!qo_dims_broadcast(sizes_of(x, batch), sizes_of(y, batch), &batch_sizes) ||
      !qo_dims_compatible(sizes_of(x, inner), sizes_of(y, inner)))
    return qo_decline(b, "its operands disagree on a size");

  // Without batch axes, the rows can stay apart: `y` broadcasts over them.
  bool keeps_rows = !batch.count && rows.count;
  qo_dims row_sizes = keeps_rows ? sizes_of(x, rows) : merged_size(x, rows);
  qo_dims x_labels = join(batch, rows, inner), y_labels = join(batch, inner, columns);
  qo_dims x_shape = join(sizes_of(x, batch), row_sizes, merged_size(x, inner));
  qo_dims y_shape = join(sizes_of(y, batch), merged_size(y, inner), merged_size(y, columns));
  qo_dims product_shape = join(batch_sizes, row_sizes, merged_size(y, columns));
  qo_dims shape = join(batch_sizes, sizes_of(x, rows), sizes_of(y, columns));
  // Sizes that no constant can state are read from `x` at run time.
  bool is_simple = can_reshape(product_shape, shape);
  if (!is_simple && !qo_dims_equal(batch_sizes, sizes_of(x, batch)))
    return qo_decline(b, "its first operand is broadcast, and its sizes are dynamic");
  if (product_shape.count > QO_MAX_RANK) return qo_decline(b, "it has too many batch axes");

  MlirValue lhs = transpose_to(b, x, x_labels), rhs = transpose_to(b, y, y_labels);
  lhs = merge_into_matrices(b, lhs, x_shape, keeps_rows ? 1 : rows.count);
  rhs = merge_into_matrices(b, rhs, y_shape, inner.count);
  MlirAttribute no = qo_bool_attr(b->context, false);
  MlirValue product = qo_build(b, "tf.BatchMatMulV2", result_like(lhs, product_shape),
                               QO_VALUES(lhs, rhs), QO_ATTRS({"adj_x", no}, {"adj_y", no}));
  if (is_simple)
    product = reshape_to(b, product, shape);
  else
    product =
        build_reshape(b, product, shape, join_sizes(b, x, qo_dims_concat(batch, rows), y, columns));
  replace_einsum(b, einsum, (term){product, join(batch, rows, columns)}, labels);
  return true;
}

// tf.Einsum takes any elements, but the ops that replace it do not.
static bool holds_numbers_of_one_type(MlirOperation einsum) {
  MlirType first = qo_tf_drop_ref(qo_operand_type(einsum, 0));
  MlirType last = qo_tf_drop_ref(qo_operand_type(einsum, qo_operand_count(einsum) - 1));
  return qo_tf_numbers.holds(first) && QO_SAME(qo_element_type(first), qo_element_type(last));
}

bool qo_tf_einsum_to_batch_matmul(qo_builder *b, MlirOperation einsum) {
  int64_t count = qo_operand_count(einsum);
  if (count != 1 && count != 2) return false;
  if (!holds_numbers_of_one_type(einsum))
    return qo_decline(b, "its operands are not numbers of one type");
  qo_dims shapes[2];
  for (int64_t i = 0; i < count; ++i) {
    if (!qo_has_rank(qo_operand_type(einsum, i))) return qo_decline(b, "an operand has no rank");
    shapes[i] = qo_shape(qo_operand_type(einsum, i));
  }
  qo_equation labels = {0};
  qo_error error;
  if (!qo_equation_parse(qo_attr_string(einsum, "equation"), count, shapes, &labels, &error))
    return qo_decline(b, "%s", error.message);
  term x = {qo_operand(einsum, 0), labels.operands[0]},
       y = {qo_operand(einsum, 1), labels.operands[1]};
  if (qo_equation_has_diagonal(&labels)) return qo_decline(b, "it takes or makes a diagonal");
  return count == 1 ? lower_unary(b, einsum, x, labels.result)
                    : lower_binary(b, einsum, x, y, labels.result);
}

const qo_pattern *const qo_tf_einsum_patterns[] = {
    &(const qo_pattern){"einsum_to_batch_matmul", qo_tf_einsum_to_batch_matmul,
                        QO_NAMES("tf.Einsum")},
    NULL,
};
