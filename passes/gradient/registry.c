#include "passes/gradient/rules.h"

#include "lib/ir/registry.h"

static const qo_gradient_rule *const families[] = {
    qo_elementwise_gradients, qo_movement_gradients,     qo_product_gradients,
    qo_convolution_gradients, qo_reduction_gradients,    qo_window_gradients,
    qo_indexing_gradients,    qo_quantization_gradients, qo_fourier_gradients,
    qo_branch_gradients};

// Written at start-up only.
static qo_arena arena;
static QO_LIST(qo_gradient_rule) registered;

void qo_register_gradient(const char *op, qo_gradient_hook *rule) {
  QO_PUSH(&arena, &registered, (qo_gradient_rule){op, rule});
}

const qo_gradient_rule *qo_gradient_rule_at(int64_t index) {
  for (int64_t i = 0; i < QO_COUNT(families); ++i)
    for (const qo_gradient_rule *rule = families[i]; rule->op; ++rule)
      if (index-- == 0) return rule;
  return index < registered.count ? &registered.at[index] : NULL;
}

const qo_gradient_rule *qo_find_gradient_rule(const char *op) {
  for (int64_t i = 0; i < QO_COUNT(families); ++i)
    for (const qo_gradient_rule *rule = families[i]; rule->op; ++rule)
      if (qo_str_eq(rule->op, op)) return rule;
  for (int64_t i = 0; i < registered.count; ++i)
    if (qo_str_eq(registered.at[i].op, op)) return &registered.at[i];
  return NULL;
}

qo_gradient_hook *qo_gradient_hook_of(MlirOperation op) {
  const qo_gradient_rule *rule = qo_find_gradient_rule(qo_name(op));
  if (rule) return rule->hook;
  return qo_row(op) ? qo_row(op)->gradient : NULL;
}

bool qo_check_gradient_rules(MlirLocation loc) {
  bool ok = true;
  for (int64_t i = 0; i < registered.count; ++i) {
    const qo_gradient_rule *rule = &registered.at[i];
    const qo_op_def *row = qo_find_row(rule->op, false);
    if (qo_find_gradient_rule(rule->op) != rule || (row && row->gradient))
      ok = qo_error_at(loc, "a second gradient rule was registered for '%s'", rule->op);
  }
  return ok;
}
