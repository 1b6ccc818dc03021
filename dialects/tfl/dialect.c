// The tfl dialect: its tables, and what holds for all of its ops.
#include "dialects/tfl/rows.h"

static bool is_tensor_or_none(MlirType type) { return qo_is_tensor(type) || mlirTypeIsANone(type); }

const qo_type_kind qo_tfl_optional = {"a tensor or none", is_tensor_or_none};

bool qo_tfl_is_i32(MlirAttribute attr) { return qo_i32_kind.holds(attr); }

bool qo_tfl_is_count(MlirAttribute attr) { return qo_tfl_is_i32(attr) && qo_as_int(attr) > 0; }

bool qo_tfl_is_given(MlirOperation op, int64_t operand) {
  return operand < qo_operand_count(op) && !mlirTypeIsANone(qo_operand_type(op, operand));
}

const qo_tfl_builtin *qo_tfl_builtin_of(MlirOperation op) {
  const qo_op_def *row = qo_row(op);
  return row && row->evaluate == qo_tfl_evaluate ? row->details : NULL;
}

bool qo_tfl_verify_has_operands(MlirOperation op) {
  return qo_operand_count(op) > 0 || qo_op_error(op, "needs at least 1 operand");
}

static bool verify_tensors(MlirOperation op, const qo_value_def *defs,
                           qo_span (*group)(MlirOperation op, const char *name),
                           MlirType (*type_at)(MlirOperation op, int64_t index)) {
  for (const qo_value_def *def = defs; def && def->name; ++def) {
    qo_span span = def->kind ? (qo_span){0} : group(op, def->name);
    for (int64_t i = span.first; i < span.first + span.count; ++i)
      if (!qo_is_tensor(type_at(op, i)))
        return qo_op_error(op, "'%s' must be a tensor, but is %s", def->name,
                           qo_type_text(type_at(op, i)));
  }
  return true;
}

// Shapes are checked when an op runs, as in LiteRT.
static bool verify(MlirOperation op) {
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  return verify_tensors(op, qo_row(op)->operands, qo_operand_group, qo_operand_type) &&
         verify_tensors(op, qo_row(op)->results, qo_result_group, qo_result_type) &&
         (!builtin || !builtin->twin || builtin->real || qo_tfl_verify_twin(op));
}

// Weights stay as small as they are stored.
static bool fold(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (qo_is_quantized(qo_operand_type(op, i))) return false;
  return !qo_is(op, "tfl.dequantize") && qo_fold_by_evaluating(op, constants, out_results);
}

static const char *constant_name(MlirType type) {
  return qo_is_quantized(type) ? "tfl.pseudo_qconst" : "tfl.pseudo_const";
}

static MlirAttribute qtype_of(MlirType type) {
  return qo_is_quantized(type) ? mlirTypeAttrGet(type) : (MlirAttribute){0};
}

MlirValue qo_tfl_build_constant(qo_builder *b, MlirType type, MlirAttribute value) {
  return qo_build(b, constant_name(type), type, QO_NO_VALUES,
                  QO_ATTRS({"qtype", qtype_of(type)}, {"value", value}));
}

static MlirOperation materialize_constant(MlirAttribute value, MlirType type, MlirLocation loc) {
  if (!qo_is_tensor(type) || !qo_elements_kind.holds(value)) return (MlirOperation){0};
  return qo_create_detached(loc, constant_name(type), QO_TYPES(type), QO_NO_VALUES,
                            QO_ATTRS({"qtype", qtype_of(type)}, {"value", value}));
}

const qo_dialect_def qo_tfl_dialect = {
    .name = "tfl",
    .op_tables = QO_OP_TABLES(qo_tfl_binary_ops, qo_tfl_control_ops, qo_tfl_image_ops,
                              qo_tfl_index_ops, qo_tfl_movement_ops, qo_tfl_normalization_ops,
                              qo_tfl_product_ops, qo_tfl_recurrent_ops, qo_tfl_reduction_ops,
                              qo_tfl_source_ops, qo_tfl_unary_ops),
    .attrs = QO_ATTR_ROWS(&qo_tfl_bytes_row, &qo_tfl_mirror_mode_row, &qo_tfl_lstm_kernel_row),
    .dependencies = QO_NAMES("quant", "tf", "tf_type"),
    .loads_on_demand = true,
    .verify = verify,
    .fold = fold,
    .materialize_constant = materialize_constant,
};
