// composite "name" (x) {decomposition = @f} -> call @f(x)
#include "quant-opt/pass.h"

static bool composite_to_call(qo_builder *b, MlirOperation op) {
  if (qo_str_index(qo_attr_string(op, "name"), qo_option_list(b->options, "except")) >= 0)
    return qo_decline(b, "`except` names it");
  MlirOperation call =
      qo_create(b, "func.call", qo_result_types(b->arena, op), qo_operands(b->arena, op),
                QO_ATTRS({"callee", qo_attr(op, "decomposition")}));
  qo_set_attrs(b, call, qo_discardable_attrs(b->arena, op));
  return qo_replace_all(b, op, qo_results(b->arena, call));
}

const qo_pass_def qo_composite_to_call_pass = {
    .name = "stablehlo-legalize-composite-to-call",
    .summary = "Replace each composite by a call of its decomposition",
    .description = "Its name, version and `composite_attributes` are dropped. `-quant-inline` then "
                   "lays the layers within it open.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"except", QO_OPTION_LIST, NULL, "The names of composites that stay"}),
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(composite_to_call, "stablehlo.composite"))),
};
