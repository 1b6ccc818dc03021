// -quant-gradient
#include "quant-opt/pass.h"
#include "dialects/vhlo/artifact.h"
#include "quant-opt/exec.h"
#include "quant-opt/gradient.h"

#include <stdlib.h>

static bool choose_arguments(qo_builder *b, MlirOperation func, qo_values *out_values) {
  qo_values all = qo_arguments(b->arena, qo_block(func, 0));
  const char *const *names = qo_option_list(b->options, "wrt");
  QO_LIST(MlirValue) chosen = {0};
  for (int64_t i = 0; !*names && i < all.count; ++i)
    if (qo_is_float(qo_expressed_type(qo_type(all.at[i])))) QO_PUSH(b->arena, &chosen, all.at[i]);
  for (; *names; ++names) {
    char *end;
    long long index = strtoll(*names, &end, 10);
    if (end == *names || *end || index < 0 || index >= all.count)
      return qo_error_at(qo_loc(func),
                         "wrt=%s is not the position of an argument of @%s, which has %d", *names,
                         qo_symbol_name(func), (int)all.count);
    QO_PUSH(b->arena, &chosen, all.at[index]);
  }
  *out_values = (qo_values){chosen.at, chosen.count};
  return chosen.count > 0 ||
         qo_error_at(qo_loc(func), "@%s has no argument of floats", qo_symbol_name(func));
}

static bool run(qo_builder *b, MlirOperation module) {
  if (qo_vhlo_is_present(module) && !qo_run_pipeline(b, module, "stablehlo-deserialize"))
    return false;
  const char *name = qo_option_string(b->options, "function");
  MlirOperation func = qo_find_entry(module, *name ? name : NULL);
  qo_values values = QO_NO_VALUES;
  return !QO_IS_NULL(func) && choose_arguments(b, func, &values) &&
         !QO_IS_NULL(qo_build_gradient(b, func, values));
}

const qo_pass_def qo_gradient_pass = {
    .name = "quant-gradient",
    .summary = "Add a function that computes the gradient of another",
    .description = "`@NAME_gradient` takes the arguments of `@NAME`, and then one seed for each "
                   "float result. It "
                   "returns the gradient of the sum of `seed * result` at each chosen argument, "
                   "and is written in "
                   "StableHLO. All ops on the way that have no rule are reported. See "
                   "[Gradients](gradients.md).",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"function", QO_OPTION_STRING, NULL,
                           "Its name; by default the one that quant-run would run"},
                          {"wrt", QO_OPTION_LIST, NULL,
                           "The positions of the arguments; by default all that are floats"}),
    .run = run,
};
