#include "dialects/tf/einsum.h"

#include <ctype.h>

// The axes under "..." broadcast, so their labels count back from here.
#define END_OF_ELLIPSIS 1000

// Reads letters and at most one "...". *out_ellipsis is the position of that, or -1.
static qo_dims read_labels(const char **text, int64_t *out_ellipsis) {
  qo_dims labels = QO_NO_DIMS;
  *out_ellipsis = -1;
  for (;; ++*text) {
    if (*out_ellipsis < 0 && qo_str_starts_with(*text, "...")) {
      *out_ellipsis = labels.count;
      *text += 2;
    } else if (isalpha((unsigned char)**text)) {
      qo_dims_push(&labels, **text);
    } else if (**text != ' ') {
      return labels;
    }
  }
}

static qo_dims expand_ellipsis(qo_dims labels, int64_t position, int64_t count) {
  for (int64_t i = 1; position >= 0 && i <= count; ++i)
    labels = qo_dims_insert(labels, position, END_OF_ELLIPSIS - i);
  return labels;
}

// The size of the axes with that label. False if they disagree, or there is none.
static bool size_of(const qo_tf_einsum *einsum, const qo_dims *shapes, int64_t label,
                    int64_t *out_size) {
  qo_dims size = QO_NO_DIMS;
  for (int64_t i = 0; i < einsum->operand_count; ++i) {
    for (int64_t axis = 0; axis < shapes[i].count; ++axis) {
      if (einsum->operands[i].at[axis] != label) continue;
      qo_dims next = QO_DIMS(shapes[i].at[axis]);
      if (label <= 'z' && size.count && !qo_dims_compatible(size, next)) return false;
      if (!qo_dims_broadcast(size, next, &size)) return false;
    }
  }
  *out_size = size.at[0];
  return size.count == 1;
}

bool qo_tf_einsum_parse(const char *equation, int64_t operand_count, const qo_dims *shapes,
                        qo_tf_einsum *out_einsum, qo_error *error) {
  *out_einsum = (qo_tf_einsum){.operand_count = operand_count};
  if (operand_count < 1 || operand_count > 2) return qo_fail(error, "needs one or two operands");
  const char *text = equation;
  int64_t ellipsis, widest = 0, size;
  for (int64_t i = 0; i < operand_count; ++i) {
    qo_dims labels = read_labels(&text, &ellipsis);
    widest = QO_MAX(widest, shapes[i].count - labels.count);
    out_einsum->operands[i] = expand_ellipsis(labels, ellipsis, shapes[i].count - labels.count);
    bool is_last = i == operand_count - 1;
    if (out_einsum->operands[i].count != shapes[i].count ||
        !qo_str_starts_with(text, is_last ? "->" : ","))
      return qo_fail(error, "the equation \"%s\" does not fit an operand of shape %s", equation,
                     qo_dims_format(shapes[i]).text);
    text += is_last ? 2 : 1;
  }
  qo_dims labels = read_labels(&text, &ellipsis);
  out_einsum->result = labels = expand_ellipsis(labels, ellipsis, widest);

  bool fits = *text == '\0';
  for (int64_t i = 0; i < out_einsum->operands[0].count; ++i)
    fits &= size_of(out_einsum, shapes, out_einsum->operands[0].at[i], &size);
  for (int64_t i = 0; i < labels.count; ++i) {
    fits &= size_of(out_einsum, shapes, labels.at[i], &size);
    qo_dims_push(&out_einsum->result_shape, size);
  }
  return fits ||
         qo_fail(error, "the equation \"%s\" does not fit the sizes of the operands", equation);
}

typedef struct {
  qo_tensor *tensor;
  qo_dims labels;
} term;

// Sums over the axes whose labels are not in `needed`.
static term sum_out(qo_workspace *ws, term x, qo_dims needed) {
  qo_dims axes = QO_NO_DIMS;
  for (int64_t i = 0; i < x.labels.count; ++i)
    if (!qo_dims_contains(needed, x.labels.at[i])) qo_dims_push(&axes, i);
  if (axes.count == 0) return x;
  return (term){qo_reduce(ws, QO_ADD, x.tensor, axes),
                qo_dims_pick(x.labels, qo_dims_complement(axes, x.labels.count))};
}

qo_dims qo_tf_einsum_contraction(qo_dims a, qo_dims b, qo_dims result, qo_contraction *out_pairs) {
  qo_contraction pairs = {0};
  for (int64_t i = 0; i < a.count; ++i) {
    int64_t j = qo_dims_find(b, a.at[i]);
    if (j < 0) continue;
    bool stays = qo_dims_contains(result, a.at[i]);
    qo_dims_push(stays ? &pairs.lhs_batching : &pairs.lhs_contracting, i);
    qo_dims_push(stays ? &pairs.rhs_batching : &pairs.rhs_contracting, j);
  }
  *out_pairs = pairs;
  qo_dims a_axes =
      qo_dims_complement(qo_dims_concat(pairs.lhs_batching, pairs.lhs_contracting), a.count);
  qo_dims b_axes =
      qo_dims_complement(qo_dims_concat(pairs.rhs_batching, pairs.rhs_contracting), b.count);
  return qo_dims_concat(qo_dims_pick(a, qo_dims_concat(pairs.lhs_batching, a_axes)),
                        qo_dims_pick(b, b_axes));
}

qo_dims qo_tf_einsum_positions(qo_dims labels, qo_dims wanted) {
  for (int64_t i = 0; i < wanted.count; ++i) wanted.at[i] = qo_dims_find(labels, wanted.at[i]);
  return wanted;
}

static term multiply(qo_workspace *ws, term a, term b, qo_dims result) {
  if (!a.tensor || !b.tensor) return (term){0};
  qo_dims a_shape = a.tensor->shape, b_shape = b.tensor->shape;
  for (int64_t i = 0; i < a.labels.count; ++i) {
    int64_t j = qo_dims_find(b.labels, a.labels.at[i]);
    if (j >= 0) a_shape.at[i] = b_shape.at[j] = a_shape.at[i] == 1 ? b_shape.at[j] : a_shape.at[i];
  }
  qo_contraction pairs;
  qo_dims labels = qo_tf_einsum_contraction(a.labels, b.labels, result, &pairs);
  return (term){qo_dot_general(ws, qo_broadcast_to(ws, a.tensor, a_shape),
                               qo_broadcast_to(ws, b.tensor, b_shape), &pairs, a.tensor->dtype),
                labels};
}

static bool repeats_a_label(qo_dims labels) { return !qo_dims_are_axes(labels, END_OF_ELLIPSIS); }

bool qo_tf_einsum_has_diagonal(const qo_tf_einsum *einsum) {
  return repeats_a_label(einsum->operands[0]) || repeats_a_label(einsum->operands[1]) ||
         repeats_a_label(einsum->result);
}

qo_tensor *qo_tf_einsum_compute(qo_workspace *ws, const qo_tf_einsum *einsum,
                                qo_tensor *const *operands) {
  const qo_dims *labels = einsum->operands, result = einsum->result;
  if (qo_tf_einsum_has_diagonal(einsum))
    return qo_refuse(ws, "diagonals, as in \"ii->i\", are not supported");
  term x = sum_out(ws, (term){operands[0], labels[0]}, qo_dims_concat(result, labels[1]));
  if (einsum->operand_count == 2)
    x = multiply(ws, x,
                 sum_out(ws, (term){operands[1], labels[1]}, qo_dims_concat(result, labels[0])),
                 result);
  return qo_transpose(ws, x.tensor, qo_tf_einsum_positions(x.labels, result));
}
