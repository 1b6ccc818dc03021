// Einstein summation, as sums, one product and a transpose.
#include "lib/tensor/equation.h"

// A tensor with a label for each axis.
typedef struct {
  qo_tensor *tensor;
  qo_dims labels;
} term;

static void sum_over(qo_workspace *ws, term *t, qo_dims axes) {
  t->tensor = qo_reduce(ws, QO_ADD, t->tensor, axes);
  t->labels = qo_dims_pick(t->labels, qo_dims_complement(axes, t->labels.count));
}

// Zeros the elements whose indices along the two axes differ.
static qo_tensor *keep_diagonal(qo_workspace *ws, qo_tensor *x, int64_t first, int64_t second) {
  if (!x) return NULL;
  qo_tensor *on_diagonal = qo_compare(ws, QO_EQ, qo_iota(ws, QO_I64, x->shape, first),
                                      qo_iota(ws, QO_I64, x->shape, second));
  return qo_select(ws, on_diagonal, x, qo_scalar_like(ws, x, 0));
}

// Of two axes with one label, only the diagonal counts.
static void take_diagonals(qo_workspace *ws, term *t) {
  for (int64_t axis = 1; axis < t->labels.count && t->tensor; ++axis) {
    int64_t first = qo_dims_find(t->labels, t->labels.at[axis]);
    qo_dims shape = t->tensor->shape;
    if (first < 0 || first == axis) continue;
    if (shape.at[first] != shape.at[axis]) {
      t->tensor = qo_refuse(ws, "the axes of a diagonal differ in %s", qo_dims_format(shape).text);
      return;
    }
    t->tensor = keep_diagonal(ws, t->tensor, first, axis);
    sum_over(ws, t, QO_DIMS(axis));
    --axis;
  }
}

// Sums over the axes that only `t` has, and drops those of size 1 that broadcast against `other`.
static void drop_own_axes(qo_workspace *ws, term *t, const term *other, qo_dims output) {
  if (!t->tensor || !other->tensor) return;
  qo_dims own = QO_NO_DIMS;
  for (int64_t axis = 0; axis < t->labels.count; ++axis) {
    int64_t partner = qo_dims_find(other->labels, t->labels.at[axis]);
    if (partner < 0 ? !qo_dims_contains(output, t->labels.at[axis])
                    : t->tensor->shape.at[axis] == 1 && other->tensor->shape.at[partner] != 1)
      qo_dims_push(&own, axis);
  }
  if (own.count) sum_over(ws, t, own);
}

static term contract(qo_workspace *ws, const term *lhs, const term *rhs, qo_dims output) {
  qo_contraction axes;
  qo_dims labels = qo_equation_contraction(lhs->labels, rhs->labels, output, &axes);
  return (term){qo_dot_general(ws, lhs->tensor, rhs->tensor, &axes, lhs->tensor->dtype), labels};
}

// With the axes that `output` lists. Where it repeats a label, `t` goes on that diagonal.
static qo_tensor *arrange(qo_workspace *ws, const term *t, qo_dims output) {
  qo_dims order = qo_equation_positions(t->labels, output);
  if (qo_dims_is_permutation(order)) return qo_transpose(ws, t->tensor, order);
  qo_dims shape = qo_dims_pick(t->tensor->shape, order);
  qo_tensor *x =
      qo_broadcast_in_dim(ws, t->tensor, shape, qo_equation_positions(output, t->labels));
  for (int64_t axis = 0; axis < output.count; ++axis) {
    int64_t first = qo_dims_find(output, output.at[axis]);
    if (first != axis) x = keep_diagonal(ws, x, first, axis);
  }
  return x;
}

qo_tensor *qo_einsum(qo_workspace *ws, const char *equation, int64_t count,
                     qo_tensor *const *operands) {
  if (count < 1 || count > 2) return qo_refuse(ws, "an einsum takes one operand or two");
  // With one operand, the second term has no axes and is never multiplied.
  term terms[2] = {{operands[0], QO_NO_DIMS}, {operands[count - 1], QO_NO_DIMS}};
  if (!terms[0].tensor || !terms[1].tensor) return NULL;
  qo_dims shapes[] = {terms[0].tensor->shape, terms[1].tensor->shape};
  qo_equation labels;
  qo_error error;
  if (!qo_equation_read_labels(equation, count, shapes, &labels, &error))
    return qo_refuse(ws, "%s", error.message);
  qo_dims output = labels.result;
  for (int64_t i = 0; i < count; ++i) {
    terms[i].labels = labels.operands[i];
    take_diagonals(ws, &terms[i]);
  }
  // An axis that the second term drops may be the first term's own from then on.
  for (int64_t i = 0; i < 2 * count - 1; ++i)
    drop_own_axes(ws, &terms[i % 2], &terms[1 - i % 2], output);
  if (!terms[0].tensor || !terms[1].tensor) return NULL;

  term result = count == 2 ? contract(ws, &terms[0], &terms[1], output) : terms[0];
  if (qo_dims_contains(qo_equation_positions(result.labels, output), -1))
    return qo_refuse(ws, "the output of \"%s\" has a new label", equation);
  return result.tensor ? arrange(ws, &result, output) : NULL;
}
