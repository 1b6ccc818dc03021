// Turns tf.Einsum into transposes, reshapes and one tf.BatchMatMulV2.
#include "passes/tf/prepare_lifting.h"

#include "dialects/tf/constants.h"
#include "dialects/tf/einsum.h"

// A tensor, and the label of each of its axes.
typedef struct {
  MlirValue value;
  qo_dims labels;
} term;

// Those of `labels` that are, or are not, among `others`.
static qo_dims filter(qo_dims labels, qo_dims others, bool among) {
  qo_dims kept = QO_NO_DIMS;
  for (int64_t i = 0; i < labels.count; i++)
    if (qo_dims_contains(others, labels.at[i]) == among) qo_dims_push(&kept, labels.at[i]);
  return kept;
}

static qo_dims axes_of(term t, qo_dims labels) {
  for (int64_t i = 0; i < labels.count; i++) labels.at[i] = qo_dims_find(t.labels, labels.at[i]);
  return labels;
}

static qo_dims sizes_of(term t, qo_dims labels) {
  return qo_dims_pick(qo_shape(qo_type(t.value)), axes_of(t, labels));
}

// The size of one axis that stands for all of `labels`.
static qo_dims merged_size(term t, qo_dims labels) {
  return QO_DIMS(qo_dims_product(sizes_of(t, labels)));
}

static qo_dims join(qo_dims a, qo_dims b, qo_dims c) {
  return qo_dims_concat(qo_dims_concat(a, b), c);
}

static bool has_repeats(qo_dims labels) {
  for (int64_t i = 0; i < labels.count; i++)
    if (qo_dims_find(labels, labels.at[i]) != i) return true;
  return false;
}

static MlirValue transpose_to(qo_builder *b, term t, qo_dims labels) {
  if (qo_dims_equal(t.labels, labels)) return t.value;
  return qo_build(b, "tf.Transpose", qo_with_shape(qo_type(t.value), sizes_of(t, labels)),
                  QO_VALUES(t.value, qo_tf_const_vector(b, 32, axes_of(t, labels))), QO_NO_ATTRS);
}

// Whether a constant can state the new shape, which leaves room for one unknown size.
static bool can_reshape(qo_dims from, qo_dims to) {
  int64_t unknown = 0;
  for (int64_t i = 0; i < to.count; i++) unknown += to.at[i] == QO_DYNAMIC;
  return unknown <= 1 || qo_dims_equal(from, to);
}

static MlirValue reshape_to(qo_builder *b, MlirValue x, qo_dims shape) {
  if (qo_dims_equal(qo_shape(qo_type(x)), shape)) return x;
  qo_dims sizes = shape;
  for (int64_t i = 0; i < sizes.count; i++) sizes.at[i] = QO_MAX(sizes.at[i], -1);
  return qo_build(b, "tf.Reshape", qo_with_shape(qo_type(x), shape),
                  QO_VALUES(x, qo_tf_const_vector(b, 64, sizes)), QO_NO_ATTRS);
}

// Splits the last axis of `x` into the last sizes of `shape`, whatever the sizes before it are.
static MlirValue split_last_axis(qo_builder *b, MlirValue x, qo_dims shape) {
  int64_t kept = qo_rank(qo_type(x)) - 1;
  MlirType i32 = qo_int_type(b->context, 32);
  MlirValue sizes =
      qo_build(b, "tf.Shape", qo_tensor_type(QO_DIMS(kept + 1), i32), QO_VALUES(x), QO_NO_ATTRS);
  MlirValue head = qo_build(b, "tf.Slice", qo_tensor_type(QO_DIMS(kept), i32),
                            QO_VALUES(sizes, qo_tf_const_vector(b, 32, QO_DIMS(0)),
                                      qo_tf_const_vector(b, 32, QO_DIMS(kept))),
                            QO_NO_ATTRS);
  MlirValue tail = qo_tf_const_vector(b, 32, qo_dims_slice(shape, kept, shape.count));
  sizes = qo_build(b, "tf.ConcatV2", qo_tensor_type(QO_DIMS(shape.count), i32),
                   QO_VALUES(head, tail, qo_tf_const_scalar(b, i32, 0)), QO_NO_ATTRS);
  return qo_build(b, "tf.Reshape", qo_with_shape(qo_type(x), shape), QO_VALUES(x, sizes),
                  QO_NO_ATTRS);
}

static void replace_einsum(qo_builder *b, MlirOperation einsum, term result, qo_dims labels) {
  MlirValue value = transpose_to(b, result, labels);
  MlirType type = qo_result_type(einsum, 0);
  qo_replace(b, einsum, QO_SAME(qo_type(value), type) ? value : qo_tf_cast(b, value, type));
}

// Einsum("abc->ca", x) -> Transpose(Sum(x))
static bool lower_unary(qo_builder *b, MlirOperation einsum, term x, qo_dims labels) {
  qo_dims summed = filter(x.labels, labels, false), kept = filter(x.labels, labels, true);
  if (summed.count) {
    MlirValue axes = qo_tf_const_vector(b, 32, axes_of(x, summed));
    x = (term){qo_build(b, "tf.Sum", qo_with_shape(qo_type(x.value), sizes_of(x, kept)),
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
  bool is_simple = can_reshape(product_shape, shape);
  if (!can_reshape(sizes_of(x, x_labels), x_shape) ||
      !can_reshape(sizes_of(y, y_labels), y_shape) ||
      !(is_simple || (keeps_rows && qo_dims_are_static(sizes_of(y, columns)))))
    return qo_decline(b, "too many of its sizes are dynamic");
  if (product_shape.count > QO_MAX_RANK) return qo_decline(b, "it has too many batch axes");

  MlirValue lhs = transpose_to(b, x, x_labels), rhs = transpose_to(b, y, y_labels);
  lhs = reshape_to(b, lhs, x_shape);
  rhs = reshape_to(b, rhs, y_shape);
  MlirAttribute no = qo_bool_attr(b->context, false);
  MlirValue product = qo_build(b, "tf.BatchMatMulV2", qo_with_shape(qo_type(lhs), product_shape),
                               QO_VALUES(lhs, rhs), QO_ATTRS({"adj_x", no}, {"adj_y", no}));
  product = is_simple ? reshape_to(b, product, shape) : split_last_axis(b, product, shape);
  replace_einsum(b, einsum, (term){product, join(batch, rows, columns)}, labels);
  return true;
}

static bool einsum_to_batch_matmul(qo_builder *b, MlirOperation einsum) {
  int64_t count = qo_operand_count(einsum);
  if (count != 1 && count != 2) return false;
  qo_dims shapes[2];
  for (int64_t i = 0; i < count; i++) {
    if (!qo_has_rank(qo_operand_type(einsum, i))) return qo_decline(b, "an operand has no rank");
    shapes[i] = qo_shape(qo_operand_type(einsum, i));
  }
  qo_tf_einsum labels = {0};
  qo_error error;
  if (!qo_tf_einsum_parse(qo_attr_string(einsum, "equation"), count, shapes, &labels, &error))
    return qo_decline(b, "%s", error.message);
  term x = {qo_operand(einsum, 0), labels.operands[0]},
       y = {qo_operand(einsum, 1), labels.operands[1]};
  if (has_repeats(x.labels) || has_repeats(y.labels) || has_repeats(labels.result))
    return qo_decline(b, "it takes or makes a diagonal");
  return count == 1 ? lower_unary(b, einsum, x, labels.result)
                    : lower_binary(b, einsum, x, y, labels.result);
}

const qo_pattern *const qo_tf_einsum_patterns[] = {
    QO_PATTERN(einsum_to_batch_matmul, "tf.Einsum"),
    NULL,
};
