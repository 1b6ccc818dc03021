#include "lib/tensor/equation.h"

#include "lib/tensor/shapes.h"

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
static bool size_of(const qo_equation *equation, const qo_dims *shapes, int64_t label,
                    int64_t *out_size) {
  qo_dims size = QO_NO_DIMS;
  for (int64_t i = 0; i < equation->operand_count; ++i) {
    for (int64_t axis = 0; axis < shapes[i].count; ++axis) {
      if (equation->operands[i].at[axis] != label) continue;
      qo_dims next = QO_DIMS(shapes[i].at[axis]);
      if (label <= 'z' && size.count && !qo_dims_compatible(size, next)) return false;
      if (!qo_dims_broadcast(size, next, &size)) return false;
    }
  }
  *out_size = size.at[0];
  return size.count == 1;
}

bool qo_equation_read_labels(const char *equation, int64_t operand_count, const qo_dims *shapes,
                             qo_equation *out_parsed, qo_error *error) {
  *out_parsed = (qo_equation){.operand_count = operand_count};
  if (operand_count < 1 || operand_count > 2) return qo_fail(error, "needs one or two operands");
  const char *text = equation;
  int64_t ellipsis, widest = 0;
  for (int64_t i = 0; i < operand_count; ++i) {
    qo_dims labels = read_labels(&text, &ellipsis);
    widest = QO_MAX(widest, shapes[i].count - labels.count);
    out_parsed->operands[i] = expand_ellipsis(labels, ellipsis, shapes[i].count - labels.count);
    bool is_last = i == operand_count - 1;
    if (out_parsed->operands[i].count != shapes[i].count ||
        !qo_str_starts_with(text, is_last ? "->" : ","))
      return qo_fail(error, "the equation \"%s\" does not fit an operand of shape %s", equation,
                     qo_dims_format(shapes[i]).text);
    text += is_last ? 2 : 1;
  }
  qo_dims labels = read_labels(&text, &ellipsis);
  out_parsed->result = expand_ellipsis(labels, ellipsis, widest);
  return !*text || qo_fail(error, "the equation \"%s\" goes on after its result", equation);
}

bool qo_equation_parse(const char *equation, int64_t operand_count, const qo_dims *shapes,
                       qo_equation *out_parsed, qo_error *error) {
  if (!qo_equation_read_labels(equation, operand_count, shapes, out_parsed, error)) return false;
  qo_dims labels = out_parsed->result;
  int64_t size;
  bool fits = true;
  for (int64_t i = 0; i < out_parsed->operands[0].count; ++i)
    fits &= size_of(out_parsed, shapes, out_parsed->operands[0].at[i], &size);
  for (int64_t i = 0; i < labels.count; ++i) {
    fits &= size_of(out_parsed, shapes, labels.at[i], &size);
    qo_dims_push(&out_parsed->result_shape, size);
  }
  return fits ||
         qo_fail(error, "the equation \"%s\" does not fit the sizes of the operands", equation);
}

qo_dims qo_equation_contraction(qo_dims a, qo_dims b, qo_dims result, qo_contraction *out_pairs) {
  qo_contraction pairs = {0};
  for (int64_t i = 0; i < a.count; ++i) {
    int64_t j = qo_dims_find(b, a.at[i]);
    if (j < 0) continue;
    bool stays = qo_dims_contains(result, a.at[i]);
    qo_dims_push(stays ? &pairs.lhs_batching : &pairs.lhs_contracting, i);
    qo_dims_push(stays ? &pairs.rhs_batching : &pairs.rhs_contracting, j);
  }
  *out_pairs = pairs;
  return qo_contracted_shape(&pairs, a, b);
}

qo_dims qo_equation_positions(qo_dims labels, qo_dims wanted) {
  for (int64_t i = 0; i < wanted.count; ++i) wanted.at[i] = qo_dims_find(labels, wanted.at[i]);
  return wanted;
}

static bool repeats_a_label(qo_dims labels) { return !qo_dims_are_axes(labels, END_OF_ELLIPSIS); }

bool qo_equation_has_diagonal(const qo_equation *equation) {
  return repeats_a_label(equation->operands[0]) || repeats_a_label(equation->operands[1]) ||
         repeats_a_label(equation->result);
}
