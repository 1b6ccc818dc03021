#include "passes/stablehlo_transforms/replace.h"

#include "dialects/stablehlo/ops.h"
#include "quant-opt/emit.h"
#include "quant-opt/pattern.h"

// The entries of `added` win, except for the payload, which describes the op that stays.
static MlirAttribute merge_frontend_attrs(qo_builder *b, MlirAttribute kept, MlirAttribute added) {
  QO_FOR_EACH_OF(entry, qo_dict_entries(b->arena, added))
    if (!qo_str_eq(entry.name, "xla_metadata_payload") || QO_IS_NULL(qo_dict_get(kept, entry.name)))
      kept = qo_dict_with(b->context, kept, entry.name, entry.value);
  return kept;
}

static void pass_on_attrs(qo_builder *b, MlirOperation from, MlirOperation to) {
  QO_FOR_EACH_OF(attr, qo_discardable_attrs(b->arena, from)) {
    MlirAttribute value = attr.value;
    if (qo_str_eq(attr.name, "mhlo.frontend_attributes") && qo_has_attr(to, attr.name))
      value = merge_frontend_attrs(b, qo_attr(to, attr.name), value);
    qo_set_attr(b, to, attr.name, value);
  }
}

bool qo_forward(qo_builder *b, MlirOperation op, MlirValue value) {
  MlirType type = qo_result_type(op, 0);
  if (!QO_SAME(qo_type(value), type) &&
      (!qo_hlo_plain_tensor.holds(type) || !qo_hlo_plain_tensor.holds(qo_type(value))))
    return qo_decline(b, "%s cannot be converted to %s", qo_type_text(qo_type(value)),
                      qo_type_text(type));
  if (qo_result_count(qo_def(value)) == 1) pass_on_attrs(b, op, qo_def(value));
  return qo_replace_converting(b, op, QO_VALUES(value));
}

bool qo_become(qo_builder *b, MlirOperation op, const char *name, qo_values operands,
               qo_attrs attrs) {
  return qo_forward(b, op, qo_emit(b, name, qo_result_type(op, 0), operands, attrs));
}

bool qo_become_splat(qo_builder *b, MlirOperation op, double number) {
  MlirType type = qo_result_type(op, 0);
  return qo_has_static_shape(type) && !qo_is_quantized(type) &&
         qo_forward(b, op, qo_emit_constant(b, qo_splat_attr(type, number)));
}

// The last of `defs` stands for all further values.
static bool check_kinds(const qo_value_def *defs, qo_values values, qo_error *error) {
  for (int64_t i = 0; i < values.count; ++i) {
    if (defs->kind && !defs->kind->holds(qo_type(values.at[i])))
      return qo_fail(error, "its %s must be %s", defs->name, defs->kind->summary);
    if (defs[1].name) ++defs;
  }
  return true;
}

bool qo_keep_if_valid(qo_builder *b, MlirOperation op) {
  qo_error error;
  if (check_kinds(qo_row(op)->operands, qo_operands(b->arena, op), &error) &&
      check_kinds(qo_row(op)->results, qo_results(b->arena, op), &error) &&
      qo_hlo_check(op, &error))
    return true;
  const char *name = qo_name(op);
  qo_erase(b, op);
  return qo_decline(b, "the new %s would be invalid: %s", name, error.message);
}
