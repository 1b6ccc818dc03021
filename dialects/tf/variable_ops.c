// Variables, and their checkpoints.
#include "dialects/tf/rows.h"
#include "dialects/tf_saved_model/saved_model.h"

#include <inttypes.h>

typedef struct {
  const char *name;
  qo_tensor *value; // Retained. NULL until it is assigned.
} variable;

// The variables of a module. At run time a handle is a position in the list.
typedef struct {
  qo_arena arena;
  QO_LIST(variable *) list;
  qo_map positions; // From interned names.
  bool has_started;
} variables;

static void destroy_variables(void *state) {
  variables *all = state;
  for (int64_t i = 0; i < all->list.count; ++i) qo_tensor_release(all->list.at[i]->value);
  qo_arena_clear(&all->arena);
}

static variables *variables_of(qo_eval *e) {
  static const qo_state_def def = {.size = sizeof(variables), .destroy = destroy_variables};
  return qo_eval_state(e, &def, "variables");
}

// Those of a SavedModel that take no arguments. The others read a checkpoint or an asset.
static bool visit_initializers(qo_eval *e, MlirOperation op, bool runs) {
  MlirAttribute names =
      qo_attr(qo_session_initializer(qo_ancestor(op, "builtin.module")), "initializers");
  for (int64_t i = 0; i < qo_list_size(names); ++i) {
    MlirRegion body = qo_eval_function(e, qo_as_symbol(qo_attr_at(names, i)));
    qo_tensors none;
    if (QO_IS_NULL(body)) return false;
    MlirBlock block = mlirRegionGetFirstBlock(body);
    if (mlirBlockGetNumArguments(block) > 0) continue;
    if (!runs)
      qo_eval_require(e, mlirBlockGetParentOperation(block));
    else if (!qo_eval_region(e, body, QO_NO_TENSORS, &none))
      return false;
  }
  return true;
}

static bool prepare_handle(qo_eval *e, MlirOperation op) {
  return visit_initializers(e, op, false);
}

static bool verify_handle(MlirOperation op) {
  return qo_tf_subtype_count(qo_result_type(op, 0)) == 1 ||
         qo_op_error(op, "must give the variable's type, as in !tf_type.resource<tensor<2xf32>>");
}

static bool evaluate_handle(qo_eval *e, MlirOperation op) {
  variables *all = variables_of(e);
  if (!all->has_started) {
    all->has_started = true;
    if (!visit_initializers(e, op, true)) return false;
  }
  QO_SCRATCH(arena);
  const char *name = qo_attr_string(op, "shared_name");
  const char *path = qo_arena_printf(&arena, "%s/%s", qo_attr_string(op, "container"), name);
  const void *key = *name ? qo_intern(qo_context(op), qo_ref(path)) : op.ptr;

  int64_t *position = qo_map_get(&all->positions, key);
  if (!position) {
    position = QO_NEW(&all->arena, int64_t, 1);
    *position = all->list.count;
    qo_map_set(&all->arena, &all->positions, key, position);
    QO_PUSH(&all->arena, &all->list, QO_NEW(&all->arena, variable, 1));
    all->list.at[*position]->name = name;
  }
  return qo_return(e, qo_scalar_int(e->ws, QO_I64, *position));
}

// The one that the first operand stands for. NULL after an error.
static variable *variable_of(qo_eval *e) {
  variables *all = variables_of(e);
  int64_t position;
  if (!qo_input_int(e, 0, &position)) return NULL;
  if (position >= 0 && position < all->list.count) return all->list.at[position];
  qo_eval_error(e, "the resource does not come from a tf.VarHandleOp");
  return NULL;
}

static qo_tensor *read_variable(qo_eval *e) {
  variable *source = variable_of(e);
  if (!source || source->value) return source ? source->value : NULL;
  return qo_refuse(e->ws,
                   "nothing has been assigned to the variable '%s'; start from the "
                   "SavedModel, which has its value",
                   source->name);
}

static bool write_variable(qo_eval *e, qo_tensor *value) {
  variable *target = variable_of(e);
  if (!target || !qo_compute(e->ws, value)) return false;
  qo_tensor_retain(value);
  qo_tensor_release(target->value);
  target->value = value;
  return true;
}

static bool infer_read(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  if (qo_tf_subtype_count(qo_operand_type(op, 0)) == 1)
    types[0] = qo_tf_subtype(qo_operand_type(op, 0), 0);
  return true;
}

static bool evaluate_read(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, read_variable(e));
}

static bool keeps_shape(qo_eval *e) {
  const variable *target = variable_of(e);
  qo_dims shape = qo_input(e, 1)->shape;
  if (!target || !target->value || qo_dims_equal(target->value->shape, shape))
    return target != NULL;
  return qo_eval_error(e, "the variable '%s' has the shape %s, not %s", target->name,
                       qo_dims_format(target->value->shape).text, qo_dims_format(shape).text);
}

static bool evaluate_assign(qo_eval *e, MlirOperation op) {
  return (!qo_attr_bool(op, "validate_shape") || keeps_shape(e)) &&
         write_variable(e, qo_input(e, 1));
}

static bool evaluate_update(qo_eval *e, MlirOperation op) {
  qo_binary_op how = qo_is(op, "tf.AssignAddVariableOp") ? QO_ADD : QO_SUBTRACT;
  return keeps_shape(e) &&
         write_variable(e, qo_binary(e->ws, how, read_variable(e), qo_input(e, 1)));
}

static bool evaluate_is_initialized(qo_eval *e, MlirOperation op QO_UNUSED) {
  variable *source = variable_of(e);
  return source && qo_return(e, qo_scalar_int(e->ws, QO_I1, source->value != NULL));
}

static bool infer_resource_gather(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType value = qo_tf_subtype(qo_operand_type(op, 0), 0);
  int64_t batch_rank = qo_attr_int(op, "batch_dims");
  qo_dims indices;
  if (QO_IS_NULL(value) || !qo_has_rank(value) || !qo_tf_operand_shape(op, 1, &indices) ||
      batch_rank < 0 || batch_rank >= qo_rank(value))
    return true;
  return qo_tf_set_shape(
      types,
      qo_dims_concat(indices, qo_dims_slice(qo_shape(value), batch_rank + 1, qo_rank(value))),
      error);
}

static bool evaluate_resource_gather(qo_eval *e, MlirOperation op) {
  int64_t batch_rank = qo_attr_int(op, "batch_dims");
  return qo_return(e, qo_take(e->ws, read_variable(e), qo_input(e, 1), batch_rank, batch_rank));
}

static bool evaluate_variable_shape(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *value = read_variable(e);
  return value && qo_return(e, qo_tensor_from_dims(e->ws, qo_output_dtype(e, 0), value->shape));
}

static bool fold_variable_shape(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                                qo_folded *out_results) {
  MlirType value = qo_tf_subtype(qo_operand_type(op, 0), 0);
  if (QO_IS_NULL(value) || !qo_has_static_shape(value)) return false;
  out_results[0].constant =
      qo_int_vector_attr(qo_context(op), qo_bit_width(qo_result_type(op, 0)), qo_shape(value));
  return true;
}

static const qo_inherent_def reference_attrs[] = {
    {"container", &qo_string_kind, QO_OPTIONAL, "\"\""},
    {"shape", &qo_tf_shape_kind},
    {"shared_name", &qo_string_kind, QO_OPTIONAL, "\"\""},
    {0}};

const qo_op_def qo_tf_variable_ops[] = {
    {.name = "tf.VarHandleOp",
     .traits = QO_ALLOCATES,
     .results = QO_RESULTS({"resource", &qo_tf_resources}),
     .attrs = QO_INHERENT({"container", &qo_string_kind, QO_DEFAULTED, "\"\""},
                          {"shared_name", &qo_string_kind, QO_DEFAULTED, "\"\""}),
     .verify = verify_handle,
     .prepare = prepare_handle,
     .evaluate = evaluate_handle},
    {.name = "tf.ReadVariableOp",
     .traits = QO_READS_MEMORY,
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}),
     .results = QO_RESULTS({"value", &qo_any_tensor}),
     .infer = infer_read,
     .evaluate = evaluate_read},
    {.name = "tf.AssignVariableOp",
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}, {"value", &qo_any_tensor}),
     .attrs = QO_INHERENT({"validate_shape", &qo_bool_kind, QO_OPTIONAL, "false"}),
     .evaluate = evaluate_assign},
    {.name = "tf.AssignAddVariableOp",
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}, {"value", &qo_any_tensor}),
     .evaluate = evaluate_update},
    {.name = "tf.AssignSubVariableOp",
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}, {"value", &qo_any_tensor}),
     .evaluate = evaluate_update},
    {.name = "tf.VarIsInitializedOp",
     .traits = QO_READS_MEMORY,
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}),
     .results = QO_RESULTS({"is_initialized", &qo_tf_bools}),
     .infer = qo_tf_infer_scalar,
     .evaluate = evaluate_is_initialized},
    {.name = "tf.ResourceGather",
     .traits = QO_READS_MEMORY,
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}, {"indices", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"batch_dims", &qo_i64_kind, QO_OPTIONAL, "0"},
                          {"validate_indices", &qo_bool_kind, QO_OPTIONAL, "true"}),
     .infer = infer_resource_gather,
     .evaluate = evaluate_resource_gather},
    {.name = "tf.VariableShape",
     .traits = QO_READS_MEMORY,
     .operands = QO_OPERANDS({"input", &qo_tf_resources}),
     .results = QO_RESULTS({"output", &qo_tf_integers}),
     .evaluate = evaluate_variable_shape,
     .fold = fold_variable_shape},
    {.name = "tf.DestroyResourceOp",
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}),
     .attrs = QO_INHERENT({"ignore_lookup_error", &qo_bool_kind, QO_OPTIONAL, "true"})},
    {.name = "tf.DisableCopyOnRead", .operands = QO_OPERANDS({"resource", &qo_tf_resources})},
    {.name = "tf.ResourceScatterAdd",
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}, {"indices", &qo_tf_integers},
                             {"updates", &qo_tf_numbers})},
    {.name = "tf.ResourceScatterUpdate",
     .operands = QO_OPERANDS({"resource", &qo_tf_resources}, {"indices", &qo_tf_integers},
                             {"updates", &qo_any_tensor})},
    {.name = "tf.Variable",
     .results = QO_RESULTS({"ref", &qo_any_tensor}),
     .attrs = reference_attrs},
    {.name = "tf.VariableV2",
     .results = QO_RESULTS({"ref", &qo_any_tensor}),
     .attrs = reference_attrs},
    {.name = "tf.Assign",
     .operands = QO_OPERANDS({"ref", &qo_any_tensor}, {"value", &qo_any_tensor}),
     .results = QO_RESULTS({"output_ref", &qo_any_tensor}),
     .attrs = QO_INHERENT({"use_locking", &qo_bool_kind, QO_OPTIONAL, "true"},
                          {"validate_shape", &qo_bool_kind, QO_OPTIONAL, "true"})},
    {.name = "tf.SaveV2",
     .operands = QO_OPERANDS({"prefix", &qo_tf_strings}, {"tensor_names", &qo_tf_strings},
                             {"shape_and_slices", &qo_tf_strings},
                             {"tensors", &qo_any_tensor, QO_VARIADIC})},
    {.name = "tf.RestoreV2",
     .operands = QO_OPERANDS({"prefix", &qo_tf_strings}, {"tensor_names", &qo_tf_strings},
                             {"shape_and_slices", &qo_tf_strings}),
     .results = QO_RESULTS({"tensors", &qo_any_tensor, QO_VARIADIC})},
    {.name = "tf.MergeV2Checkpoints",
     .operands = QO_OPERANDS({"checkpoint_prefixes", &qo_tf_strings},
                             {"destination_prefix", &qo_tf_strings}),
     .attrs = QO_INHERENT({"allow_missing_files", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"delete_old_dirs", &qo_bool_kind, QO_OPTIONAL, "true"})},
    {.name = "tf.ShardedFilename",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"basename", &qo_tf_strings}, {"shard", &qo_tf_integers},
                             {"num_shards", &qo_tf_integers}),
     .results = QO_RESULTS({"filename", &qo_tf_strings})},
    {0},
};
