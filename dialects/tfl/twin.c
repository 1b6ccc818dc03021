// Lends a tfl op the hooks of the tf op that means the same. That op, its twin, is built beside the
// module, in no block.
#include "dialects/tfl/rows.h"

#include "lib/ir/registry.h"

typedef struct {
  MlirOperation op, constant;
  MlirBlock operands; // Stand-ins, so that no value of the module gets another use.
} twin;

static void destroy_twin(void *state) {
  twin *made = state;
  if (!QO_IS_NULL(made->op)) mlirOperationDestroy(made->op);
  if (!QO_IS_NULL(made->constant)) mlirOperationDestroy(made->constant);
  if (!QO_IS_NULL(made->operands)) mlirBlockDestroy(made->operands);
}

// A 32-bit quantized value is plain integers to LiteRT, except as a bias.
static MlirType plain_type(MlirType type) {
  return qo_bit_width(type) < 32 ? qo_expressed_type(type) : qo_storage_type(type);
}

static MlirAttribute in_tf_form(MlirAttribute attr) {
  if (QO_IS_NULL(attr)) return attr;
  MlirContext context = mlirAttributeGetContext(attr);
  if (qo_attr_row(attr)) return qo_string_attr(context, qo_tfl_case_name(attr));
  return qo_tfl_is_i32(attr) ? qo_i64_attr(context, qo_as_int(attr)) : attr;
}

qo_attrs qo_tfl_twin_attrs(qo_arena *arena, MlirOperation op) {
  const qo_op_def *row = qo_find_row(qo_tfl_builtin_of(op)->twin, false);
  QO_LIST(qo_named_attr) attrs = {0};
  for (const qo_inherent_def *def = qo_row(op)->attrs; def && def->name; ++def) {
    const char *renamed = qo_tfl_option_of(def)->twin_name, *name = renamed ? renamed : def->name;
    if (qo_row_attr(row, name))
      QO_PUSH(arena, &attrs, (qo_named_attr){name, in_tf_form(qo_attr(op, def->name))});
  }
  return (qo_attrs){attrs.at, attrs.count};
}

static void build(qo_arena *arena, MlirOperation op, qo_values operands, qo_types results,
                  twin *made) {
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  if (builtin->twin_operand) {
    MlirType type = qo_tensor_type(QO_NO_DIMS, qo_int_type(qo_context(op), 32));
    MlirAttribute value = qo_splat_attr(type, (double)qo_attr_int(op, builtin->twin_operand));
    made->constant = qo_create_detached(qo_loc(op), "tf.Const", QO_TYPES(type), QO_NO_VALUES,
                                        QO_ATTRS({"value", value}));
    operands = qo_values_concat(arena, operands, QO_VALUES(qo_result(made->constant, 0)));
  }
  made->op = qo_create_detached(qo_loc(op), builtin->twin, results, operands,
                                qo_tfl_twin_attrs(arena, op));
}

static MlirType without_shape(MlirType type) {
  return qo_unranked_type(qo_element_type(plain_type(type)));
}

static void build_without_shapes(MlirOperation op, twin *made) {
  QO_SCRATCH(arena);
  made->operands = mlirBlockCreate(0, NULL, NULL);
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    mlirBlockAddArgument(made->operands, without_shape(qo_operand_type(op, i)), qo_loc(op));
  MlirType *results = QO_NEW(&arena, MlirType, qo_result_count(op));
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    results[i] = without_shape(qo_result_type(op, i));
  build(&arena, op, qo_arguments(&arena, made->operands), (qo_types){results, qo_result_count(op)},
        made);
}

bool qo_tfl_verify_twin(MlirOperation op) {
  twin made = {0};
  build_without_shapes(op, &made);
  bool is_valid = mlirOperationVerify(made.op);
  destroy_twin(&made);
  return is_valid || qo_op_error(op, "must be valid as a %s", qo_tfl_builtin_of(op)->twin);
}

bool qo_tfl_infer_by_twin(MlirOperation op, MlirType *types, qo_error *error) {
  QO_SCRATCH(arena);
  int64_t count = qo_result_count(op);
  MlirType *inferred = QO_NEW(&arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) inferred[i] = types[i];
  twin made = {0};
  build(&arena, op, qo_operands(&arena, op), (qo_types){inferred, count}, &made);
  const qo_op_def *row = qo_row(made.op);
  bool ok = !row->infer || row->infer(made.op, inferred, error);
  for (int64_t i = 0; ok && i < count; ++i)
    types[i] = qo_with_element_type(inferred[i], qo_element_type(types[i]));
  destroy_twin(&made);
  return ok;
}

static MlirOperation twin_of(qo_eval *e, MlirOperation op) {
  static const qo_state_def def = {.size = sizeof(twin), .destroy = destroy_twin, .is_cache = true};
  twin *made = qo_eval_state(e, &def, NULL);
  if (QO_IS_NULL(made->op)) build_without_shapes(op, made);
  return made->op;
}

bool qo_tfl_prepare(qo_eval *e, MlirOperation op) {
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  bool has_own_hook = builtin->real || (builtin->stored && builtin->stored != qo_tfl_run_twin);
  return has_own_hook || (builtin->twin && qo_row(twin_of(e, op))->evaluate) ||
         qo_eval_error(e, "it is not supported");
}

bool qo_tfl_run_twin(qo_eval *e, MlirOperation op) {
  MlirOperation stand_in = twin_of(e, op);
  const char *last = qo_tfl_builtin_of(op)->twin_operand;
  if (!last) return qo_row(stand_in)->evaluate(e, stand_in);
  QO_SCRATCH(arena);
  qo_tensor **inputs = QO_NEW(&arena, qo_tensor *, e->inputs.count + 1);
  for (int64_t i = 0; i < e->inputs.count; ++i) inputs[i] = e->inputs.at[i];
  inputs[e->inputs.count] = qo_scalar_int(e->ws, QO_I32, qo_attr_int(op, last));
  qo_eval longer = *e;
  longer.inputs = (qo_tensors){inputs, e->inputs.count + 1};
  return inputs[e->inputs.count] && qo_row(stand_in)->evaluate(&longer, stand_in);
}
