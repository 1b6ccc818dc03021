#include "passes/stablehlo/entry_call.h"

#include "dialects/tf/emit.h"

#include <inttypes.h>

MlirOperation qo_entry_function(qo_builder *b, MlirOperation call) {
  MlirOperation func = qo_lookup(b, call, qo_as_symbol(qo_attr(call, QO_ENTRY_FUNCTION_ATTR)));
  return qo_is(func, "func.func") && !QO_IS_NULL(qo_block(func, 0)) ? func : (MlirOperation){0};
}

static bool shapes_fit(qo_types types, int64_t first, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    if (!qo_shapes_compatible(types.at[first + i], qo_type(values.at[i]))) return false;
  return true;
}

bool qo_entry_is_plain(qo_builder *b, MlirOperation call, MlirOperation entry) {
  bool has_platform = qo_tf_platform_index(call) >= 0;
  qo_types inputs = qo_function_inputs(b->arena, qo_func_type(entry));
  qo_types results = qo_function_results(b->arena, qo_func_type(entry));
  if (inputs.count != qo_operand_count(call) + has_platform ||
      results.count != qo_result_count(call)) {
    qo_explain(b, call,
               "stays: @%s has %" PRId64 " arguments and %" PRId64
               " results, which the op does not",
               qo_symbol_name(entry), inputs.count, results.count);
    return false;
  }
  if (!shapes_fit(inputs, has_platform, qo_operands(b->arena, call)) ||
      !shapes_fit(results, 0, qo_results(b->arena, call))) {
    qo_explain(b, call, "stays: its shapes contradict those of @%s", qo_symbol_name(entry));
    return false;
  }
  if (!has_platform || (qo_rank(inputs.at[0]) == 0 && qo_is_integer(inputs.at[0]))) return true;
  qo_explain(b, call, "stays: its platform index cannot be a %s", qo_type_text(inputs.at[0]));
  return false;
}

qo_values qo_entry_arguments(qo_builder *b, MlirOperation call, MlirOperation entry) {
  qo_types types = qo_function_inputs(b->arena, qo_func_type(entry));
  MlirValue *arguments = QO_NEW(b->arena, MlirValue, types.count);
  int64_t platform = qo_tf_platform_index(call), first = platform >= 0;
  qo_insert_before(b, call);
  if (platform >= 0)
    arguments[0] =
        qo_build_constant(b, "stablehlo.constant", qo_splat_attr(types.at[0], (double)platform));
  for (int64_t i = first; i < types.count; ++i)
    arguments[i] = qo_tf_cast_if_needed(b, qo_operand(call, i - first), types.at[i]);
  return (qo_values){arguments, types.count};
}
