// op(x) -> composite "op" (x) {decomposition = @op.impl}, with func @op.impl(x) { op(x) }
#include "dialects/common/blocks.h"
#include "quant-opt/pass.h"

// The operands, and then what the regions use from outside.
static qo_values inputs_of(qo_builder *b, MlirOperation op) {
  return qo_values_concat(b->arena, qo_operands(b->arena, op), qo_captured_values(b->arena, op));
}

static MlirOperation build_decomposition(qo_builder *b, MlirOperation op, qo_values inputs,
                                         qo_types results) {
  qo_insert_after(b, qo_ancestor(op, "func.func"));
  b->loc = qo_loc(op);
  MlirOperation func = qo_func_create(b, qo_arena_printf(b->arena, "%s.impl", qo_name(op)),
                                      qo_types_of(b->arena, inputs), results);
  qo_values arguments = qo_arguments(b->arena, qo_block(func, 0));
  qo_mapping mapping = qo_mapping_of(b, inputs, arguments);
  MlirOperation copy = qo_clone(b, op, &mapping);
  qo_set_operands(b, copy, qo_values_slice(arguments, 0, qo_operand_count(op)));
  qo_func_return(b, qo_results(b->arena, copy));
  return func;
}

static void wrap(qo_builder *b, MlirOperation op) {
  qo_values inputs = inputs_of(b, op);
  qo_types results = qo_result_types(b->arena, op);
  MlirOperation func = build_decomposition(b, op, inputs, results);
  qo_attrs attrs = qo_op_attrs(b->arena, op);
  int64_t version = qo_option_int(b->options, "version");
  const MlirAttribute none = {0};
  qo_insert_before(b, op);
  MlirOperation composite = qo_create(
      b, "stablehlo.composite", results, inputs,
      QO_ATTRS({"name", qo_string_attr(b->context, qo_name(op))},
               {"composite_attributes", attrs.count ? qo_dict_attr(b->context, attrs) : none},
               {"decomposition", qo_symbol_attr(b->context, qo_symbol_name(func))},
               {"version", version ? qo_i32_attr(b->context, version) : none}));
  qo_replace_all(b, op, qo_results(b->arena, composite));
}

static bool is_chosen(qo_builder *b, MlirOperation op) {
  return qo_in_dialect(op, "stablehlo") && !qo_has_trait(op, QO_TERMINATOR) &&
         qo_str_index(qo_name(op), qo_option_list(b->options, "op-names")) >= 0;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.at[i];
    if (!is_chosen(b, op) || QO_IS_NULL(qo_ancestor(op, "func.func"))) continue;
    i += qo_collect(b->arena, op, NULL).count; // Those within it follow it, and go with it.
    wrap(b, op);
  }
  return true;
}

const qo_pass_def qo_wrap_in_composite_pass = {
    .name = "stablehlo-wrap-in-composite",
    .summary = "Wrap each op of the given names in a composite",
    .description =
        "The composite is named like the op, and has its attributes as `composite_attributes`. Its "
        "decomposition is a new private function that holds the op.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options =
        QO_OPTIONS({"op-names", QO_OPTION_LIST, NULL, "The ops to wrap, such as stablehlo.add"},
                   {"version", QO_OPTION_COUNT, NULL, "The version of the composites"}),
    .run = run,
};
