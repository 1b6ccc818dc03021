// The gradients of matrix products.
#include "passes/gradient/rules.h"

#include "dialects/stablehlo/attrs.h"

#include <string.h>

typedef struct {
  MlirValue value;
  qo_dims batching, contracting, free;
  int64_t first_free; // Among the axes of the product.
} factor;

static factor factor_of(MlirValue value, qo_dims batching, qo_dims contracting,
                        int64_t first_free) {
  qo_dims free = qo_dims_complement(qo_dims_concat(batching, contracting), qo_value_rank(value));
  return (factor){value, batching, contracting, free, first_free};
}

static MlirValue factor_gradient(qo_builder *b, MlirValue dy, const factor *own,
                                 const factor *other) {
  qo_contraction pairs = {
      .lhs_batching = qo_dims_range(0, own->batching.count),
      .rhs_batching = other->batching,
      .lhs_contracting = qo_dims_range(other->first_free, other->first_free + other->free.count),
      .rhs_contracting = other->free};
  // The axes of `own`, as that product has them.
  qo_dims axes = qo_dims_concat(own->batching, own->free);
  for (int64_t axis = 0; axis < qo_value_rank(other->value); ++axis) {
    int64_t pair = qo_dims_find(other->contracting, axis);
    if (pair >= 0) qo_dims_push(&axes, own->contracting.at[pair]);
  }
  MlirType type = qo_with_shape(qo_type(dy), qo_dims_pick(qo_value_shape(own->value), axes));
  return qo_emit_transpose(b, qo_emit_dot(b, dy, other->value, &pairs, type),
                           qo_dims_invert_permutation(axes));
}

static bool differentiate_dot(qo_backward *g, MlirOperation op) {
  qo_contraction pairs = qo_hlo_contraction_of(op);
  factor lhs = factor_of(qo_operand(op, 0), pairs.lhs_batching, pairs.lhs_contracting,
                         pairs.lhs_batching.count);
  factor rhs = factor_of(qo_operand(op, 1), pairs.rhs_batching, pairs.rhs_contracting,
                         lhs.first_free + lhs.free.count);
  MlirValue dy = qo_result_gradient(g, 0);
  return (!qo_needs_gradient(g, 0) ||
          qo_add_gradient(g, 0, factor_gradient(g->b, dy, &lhs, &rhs))) &&
         (!qo_needs_gradient(g, 1) || qo_add_gradient(g, 1, factor_gradient(g->b, dy, &rhs, &lhs)));
}

// For "a,b->c", the gradient of the first operand is "c,b->a".
static bool add_einsum_gradient(qo_backward *g, MlirOperation op, int64_t index,
                                const char *const *letters) {
  const char *own = letters[index], *other = letters[1 - index], *result = letters[2];
  for (const char *letter = own; *letter; ++letter)
    if (strchr(letter + 1, *letter) || (!strchr(other, *letter) && !strchr(result, *letter)))
      return qo_refuse_gradient(g, "'%c' is repeated, or is in only one operand", *letter);
  const char *config = qo_arena_printf(g->b->arena, "%s,%s->%s", result, other, own);
  return qo_add_gradient(
      g, index,
      qo_emit(g->b, "einsum", qo_operand_type(op, index),
              QO_VALUES(qo_result_gradient(g, 0), qo_operand(op, 1 - index)),
              QO_ATTRS({"einsum_config", qo_string_attr(g->b->context, config)})));
}

static bool differentiate_einsum(qo_backward *g, MlirOperation op) {
  const char *config = qo_attr_string(op, "einsum_config");
  const char *comma = strchr(config, ','), *arrow = comma ? strstr(comma, "->") : NULL;
  if (!arrow || strchr(config, '.'))
    return qo_refuse_gradient(g, "its rule needs all axes spelt out");
  const char *letters[] = {qo_arena_copy(g->b->arena, config, (size_t)(comma - config)),
                           qo_arena_copy(g->b->arena, comma + 1, (size_t)(arrow - comma - 1)),
                           arrow + 2};
  for (int64_t i = 0; i < 2; ++i)
    if (qo_needs_gradient(g, i) && !add_einsum_gradient(g, op, i, letters)) return false;
  return true;
}

const qo_gradient_rule qo_product_gradients[] = {
    {"stablehlo.dot", differentiate_dot},
    {"stablehlo.dot_general", differentiate_dot},
    {"stablehlo.einsum", differentiate_einsum},
    {0},
};
