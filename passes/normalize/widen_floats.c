// -quant-widen-floats
#include "dialects/tf/emit.h"
#include "dialects/tf_type/types.h"
#include "quant-opt/eval.h"
#include "quant-opt/func.h"
#include "quant-opt/pass.h"

static bool is_narrow(MlirType type) {
  return qo_is_tensor(type) && qo_is_float(type) && qo_bit_width(type) == 16;
}

static MlirType widened(MlirType type) {
  return qo_with_element_type(type, qo_f32_type(mlirTypeGetContext(type)));
}

//===--- Ops that keep their types ------------------------------------------------------------===//

// Whether the type may name a float type inside, which would have to change with it.
static bool is_composed(MlirType type) {
  return mlirTypeIsATuple(type) || qo_is_quantized(type) || qo_tf_is_resource(type) ||
         qo_tf_is_variant(type) || qo_tf_is_ref(type);
}

static bool keeps_types(qo_builder *b, MlirOperation op) {
  if (qo_is_constant_op(op)) return QO_IS_NULL(qo_constant(qo_result(op, 0)));
  bool is_known =
      qo_in_dialect(op, "tf") || qo_in_dialect(op, "stablehlo") || qo_in_dialect(op, "chlo");
  if (!is_known || qo_touches_type(op, is_composed)) return !qo_is(op, "shape.shape_of");
  if (mlirOperationGetNumRegions(op) > 0) return false;
  return !qo_is_pure(op) || *qo_symbol_references(b->arena, op) ||
         QO_IS_ANY(op, "stablehlo.bitcast_convert", "stablehlo.custom_call", "chlo.constant_like",
                   "chlo.next_after", "chlo.broadcast_next_after", "tf.Bitcast",
                   "tf.XlaCallModule");
}

// A terminator goes with the op around it.
static MlirOperation owner_of_types(MlirOperation op) {
  return QO_SAME(mlirBlockGetTerminator(mlirOperationGetBlock(op)), op) ? qo_parent(op) : op;
}

//===--- Changing the others ------------------------------------------------------------------===//

typedef struct {
  MlirOperation op;
  int64_t index;
  MlirType type;
} operand;

static void widen_values(qo_builder *b, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    if (is_narrow(qo_type(values.at[i])))
      qo_set_type(b, values.at[i], widened(qo_type(values.at[i])));
}

static void widen_op(qo_builder *b, MlirOperation op) {
  if (qo_is_constant_op(op) && is_narrow(qo_result_type(op, 0))) {
    qo_workspace *ws = qo_builder_workspace(b);
    qo_scope scope = qo_scope_begin(ws);
    qo_tensor *values = qo_convert(ws, qo_const_tensor(b, qo_result(op, 0)), QO_F32);
    MlirAttribute wide = qo_tensor_attr(b->context, values);
    qo_scope_end(ws, scope);
    if (QO_IS_NULL(wide)) return;
    qo_set_attr(b, op, "value", wide);
  }
  widen_values(b, qo_results(b->arena, op));
  for (int64_t region = 0; region < mlirOperationGetNumRegions(op); ++region)
    widen_values(b, qo_arguments(b->arena, qo_block(op, region)));
}

static bool is_conversion(MlirOperation op) {
  return QO_IS_ANY(op, "tf.Cast", "stablehlo.convert");
}

static bool run(qo_builder *b, MlirOperation func) {
  QO_LIST(operand) wanted = {0};
  QO_LIST(MlirOperation) changing = {0};
  bool has_tf = false;
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, NULL)) {
    bool keeps = keeps_types(b, owner_of_types(op));
    has_tf |= qo_in_dialect(op, "tf");
    if (!keeps) QO_PUSH(b->arena, &changing, op);
    // A conversion takes either type.
    for (int64_t i = 0; i < qo_operand_count(op) && !is_conversion(op); ++i) {
      MlirType type = qo_operand_type(op, i);
      if (is_narrow(type))
        QO_PUSH(b->arena, &wanted, (operand){op, i, keeps ? type : widened(type)});
    }
  }
  for (int64_t i = 0; i < changing.count; ++i) widen_op(b, changing.at[i]);
  for (const operand *use = wanted.at; use < wanted.at + wanted.count; ++use) {
    MlirValue x = qo_operand(use->op, use->index);
    if (QO_SAME(qo_type(x), use->type)) continue;
    qo_insert_before(b, use->op);
    x = has_tf && !qo_in_dialect(use->op, "stablehlo")
            ? qo_tf_cast(b, x, use->type)
            : qo_build(b, "stablehlo.convert", use->type, QO_VALUES(x), QO_NO_ATTRS);
    qo_set_operand(b, use->op, use->index, x);
  }
  for (const MlirOperation *op = changing.at; op < changing.at + changing.count; ++op)
    if (is_conversion(*op) && QO_SAME(qo_operand_type(*op, 0), qo_result_type(*op, 0)))
      qo_replace(b, *op, qo_operand(*op, 0));
  return true;
}

const qo_pass_def qo_widen_floats_pass = {
    .name = "quant-widen-floats",
    .summary = "Compute in f32 what TF or StableHLO ops computed in f16 or bf16",
    .description =
        "Static ranges, and TF's quantized functions, are for f32. Conversions stay where a type "
        "is fixed: at the arguments and results of functions, and at calls, variables, lists and "
        "bit casts. Results change, since values are no longer rounded between ops.",
    .anchor = QO_FUNC,
    .promise = QO_LOSSY,
    .run = run,
};
