// The targets of custom_call that can be executed: those that JAX writes for what is no op of
// StableHLO, and the checks.
#include "dialects/check/check.h"
#include "dialects/stablehlo/evaluate.h"
#include "lib/tensor/shapes.h"

#include <string.h>

static bool evaluate_top_k(qo_eval *e, MlirOperation op) {
  MlirAttribute attrs = qo_attr(op, "mhlo.attributes"), largest = qo_dict_get(attrs, "largest");
  if (!QO_IS_NULL(largest) && !qo_as_bool(largest))
    return qo_eval_error(e, "@mhlo.topk can be executed only with largest = true");
  return qo_hlo_return_top_k(e, qo_as_int(qo_dict_get(attrs, "k")));
}

static bool evaluate_dynamic_top_k(qo_eval *e, MlirOperation op QO_UNUSED) {
  int64_t k;
  return qo_input_int(e, 1, &k) && qo_hlo_return_top_k(e, k);
}

// The operands are those of reduce_window, and then its five attributes.
static bool evaluate_dynamic_reduce_window(qo_eval *e, MlirOperation op) {
  int64_t count = e->output_count;
  if (!count || e->inputs.count != 2 * count + 5)
    return qo_eval_error(e, "it needs an input and an initial value for each result, and 5 lists");
  qo_window window;
  qo_dims padding;
  if (!qo_input_dims(e, 2 * count, &window.sizes) ||
      !qo_input_dims(e, 2 * count + 1, &window.strides) ||
      !qo_input_dims(e, 2 * count + 2, &window.input_dilations) ||
      !qo_input_dims(e, 2 * count + 3, &window.window_dilations) ||
      !qo_input_dims(e, 2 * count + 4, &padding))
    return false;
  qo_window_set_padding(&window, padding);
  MlirRegion body =
      qo_eval_function(e, qo_as_symbol(qo_attr_at(qo_attr(op, "called_computations"), 0)));
  return !QO_IS_NULL(body) && qo_hlo_return_reduced_windows(e, op, body, &window);
}

// The message quotes the operands after the first as {0}, {1} ...
static bool evaluate_shape_assertion(qo_eval *e, MlirOperation op) {
  if (qo_is_true(qo_input(e, 0))) return true;
  const char *text = qo_as_string(qo_attr(op, "error_message"));
  if (!text) text = "an assertion on the shapes does not hold";
  QO_SCRATCH(arena);
  qo_string message = {0};
  qo_string_append(&arena, &message, "", 0);
  while (*text) {
    int64_t index = text[0] == '{' && text[1] && text[2] == '}' ? text[1] - '0' + 1 : 0;
    bool is_quote = index >= 1 && index < e->inputs.count && e->inputs.at[index]->count == 1 &&
                    e->inputs.at[index]->dtype != QO_TUPLE;
    if (is_quote)
      qo_string_printf(&arena, &message, "%s",
                       qo_tensor_format_element(e->inputs.at[index], 0).text);
    else
      qo_string_append(&arena, &message, text, 1);
    text += is_quote ? strlen("{0}") : 1;
  }
  return qo_eval_error(e, "%s", message.text);
}

typedef struct {
  const char *name;
  bool (*evaluate)(qo_eval *e, MlirOperation op); // NULL to apply `kernel`.
  qo_unary_op kernel;
} target;

static const target targets[] = {
    {"LayoutConstraint", qo_evaluate_identity},
    {"Sharding", qo_evaluate_identity},
    {"annotate_device_placement", qo_evaluate_identity},
    {"mhlo.acos", .kernel = QO_ACOS},
    {"mhlo.acosh", .kernel = QO_ACOSH},
    {"mhlo.asin", .kernel = QO_ASIN},
    {"mhlo.asinh", .kernel = QO_ASINH},
    {"mhlo.atanh", .kernel = QO_ATANH},
    {"mhlo.cosh", .kernel = QO_COSH},
    {"mhlo.erf", .kernel = QO_ERF},
    {"mhlo.sinh", .kernel = QO_SINH},
    {"mhlo.tan", .kernel = QO_TAN},
    {"mhlo.topk", evaluate_top_k},
    {"shape_assertion", evaluate_shape_assertion},
    {"stablehlo.dynamic_reduce_window", evaluate_dynamic_reduce_window},
    {"stablehlo.dynamic_top_k", evaluate_dynamic_top_k},
    {"stablehlo.shape_refinement_operand_wrapper", qo_evaluate_identity},
    {"xla.sdy.FuncResultSharding", qo_evaluate_identity},
};

static const target *find_target(const char *name) {
  for (int64_t i = 0; i < QO_COUNT(targets); ++i)
    if (qo_str_eq(targets[i].name, name)) return &targets[i];
  return NULL;
}

bool qo_hlo_prepare_custom_call(qo_eval *e, MlirOperation op) {
  const char *name = qo_attr_string(op, "call_target_name");
  return qo_is_check_call(name) || find_target(name) ||
         qo_eval_error(e, "its target @%s is not known", name);
}

bool qo_hlo_evaluate_custom_call(qo_eval *e, MlirOperation op) {
  const char *name = qo_attr_string(op, "call_target_name");
  if (qo_is_check_call(name)) return qo_evaluate_check_call(e, name);
  const target *known = find_target(name);
  if (!known) return qo_hlo_prepare_custom_call(e, op);
  if (known->evaluate) return known->evaluate(e, op);
  return qo_return(e, qo_unary(e->ws, known->kernel, qo_input(e, 0)));
}
