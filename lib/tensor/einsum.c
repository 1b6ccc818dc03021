// Einstein summation, as sums, one product and a transpose.
#include "quant-opt/kernels.h"

#include <ctype.h>
#include <string.h>

// A tensor with a label for each axis: a letter, or for the axes of "..." -1, -2 ... from the last.
typedef struct {
  qo_tensor *tensor;
  qo_dims labels;
} term;

// Reads up to the next comma or arrow. `*out_ellipsis` is the position of "...", or -1.
static qo_dims read_letters(const char **text, int64_t *out_ellipsis) {
  qo_dims letters = QO_NO_DIMS;
  for (*out_ellipsis = -1;; ++*text) {
    if (*out_ellipsis < 0 && qo_str_starts_with(*text, "...")) {
      *out_ellipsis = letters.count;
      *text += strlen("...");
    }
    if (isalpha((unsigned char)**text))
      qo_dims_push(&letters, **text);
    else if (**text != ' ')
      return letters;
  }
}

static qo_dims expand_ellipsis(qo_dims letters, int64_t ellipsis, int64_t axes) {
  if (ellipsis < 0) return letters;
  qo_dims front = qo_dims_concat(qo_dims_slice(letters, 0, ellipsis), qo_dims_range(-axes, 0));
  return qo_dims_concat(front, qo_dims_slice(letters, ellipsis, letters.count));
}

static bool read_equation(const char *text, int64_t count, term *terms, qo_dims *out_labels) {
  int64_t ellipsis, most_axes = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (i && *text++ != ',') return false;
    qo_dims letters = read_letters(&text, &ellipsis);
    int64_t rank = terms[i].tensor->shape.count;
    terms[i].labels = expand_ellipsis(letters, ellipsis, rank - letters.count);
    if (terms[i].labels.count != rank) return false;
    most_axes = QO_MAX(most_axes, rank - letters.count);
  }
  if (!qo_str_starts_with(text, "->")) return false;
  text += strlen("->");
  qo_dims letters = read_letters(&text, &ellipsis);
  *out_labels = expand_ellipsis(letters, ellipsis, most_axes);
  return !*text;
}

static void sum_over(qo_workspace *ws, term *t, qo_dims axes) {
  t->tensor = qo_reduce(ws, QO_ADD, t->tensor, axes);
  t->labels = qo_dims_pick(t->labels, qo_dims_complement(axes, t->labels.count));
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
    qo_tensor *on_diagonal =
        qo_compare(ws, QO_EQ, qo_iota(ws, QO_I64, shape, first), qo_iota(ws, QO_I64, shape, axis));
    t->tensor = qo_select(ws, on_diagonal, t->tensor, qo_scalar_like(ws, t->tensor, 0));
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
  qo_contraction axes = {0};
  qo_dims batch = QO_NO_DIMS, free = QO_NO_DIMS;
  for (int64_t axis = 0; axis < lhs->labels.count; ++axis) {
    int64_t label = lhs->labels.at[axis], partner = qo_dims_find(rhs->labels, label);
    bool is_kept = qo_dims_contains(output, label);
    if (is_kept) qo_dims_push(partner < 0 ? &free : &batch, label);
    if (partner < 0) continue;
    qo_dims_push(is_kept ? &axes.lhs_batching : &axes.lhs_contracting, axis);
    qo_dims_push(is_kept ? &axes.rhs_batching : &axes.rhs_contracting, partner);
  }
  for (int64_t axis = 0; axis < rhs->labels.count; ++axis)
    if (!qo_dims_contains(lhs->labels, rhs->labels.at[axis]))
      qo_dims_push(&free, rhs->labels.at[axis]);
  return (term){qo_dot_general(ws, lhs->tensor, rhs->tensor, &axes, lhs->tensor->dtype),
                qo_dims_concat(batch, free)};
}

qo_tensor *qo_einsum(qo_workspace *ws, const char *equation, int64_t count,
                     qo_tensor *const *operands) {
  if (count < 1 || count > 2) return qo_refuse(ws, "an einsum takes one operand or two");
  // With one operand, the second term has no axes and is never multiplied.
  term terms[2] = {{operands[0], QO_NO_DIMS}, {operands[count - 1], QO_NO_DIMS}};
  if (!terms[0].tensor || !terms[1].tensor) return NULL;
  qo_dims output;
  if (!read_equation(equation, count, terms, &output))
    return qo_refuse(ws, "the equation \"%s\" does not suit the operands", equation);
  for (int64_t i = 0; i < count; ++i) take_diagonals(ws, &terms[i]);
  // An axis that the second term drops may be the first term's own from then on.
  for (int64_t i = 0; i < 2 * count - 1; ++i)
    drop_own_axes(ws, &terms[i % 2], &terms[1 - i % 2], output);
  if (!terms[0].tensor || !terms[1].tensor) return NULL;

  term result = count == 2 ? contract(ws, &terms[0], &terms[1], output) : terms[0];
  for (int64_t i = 0; i < output.count; ++i)
    output.at[i] = qo_dims_find(result.labels, output.at[i]);
  if (!qo_dims_is_permutation(output))
    return qo_refuse(ws, "the output of \"%s\" repeats a label, or has a new one", equation);
  return qo_transpose(ws, result.tensor, output);
}
