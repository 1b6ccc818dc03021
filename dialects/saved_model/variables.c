#include "dialects/saved_model/variables.h"

#include "dialects/graph_def/import.h"
#include "dialects/graph_def/tensors.h"
#include "dialects/tf/emit.h"
#include "dialects/tf_type/types.h"
#include "lib/formats/checkpoint.h"
#include "lib/ir/files.h"
#include "lib/ir/limits.h"
#include "lib/reader/foreign_files.h"
#include "lib/reader/formats.h"
#include "quant-opt/func.h"

// Equal for all handles of one variable.
static const void *identity_of(MlirOperation handle) {
  MlirAttribute parts[] = {qo_attr(handle, "container"), qo_attr(handle, "shared_name")};
  return qo_array_attr(qo_context(handle), parts, QO_COUNT(parts)).ptr;
}

static bool only_reads(MlirOperation user) {
  return QO_IS_ANY(user, "tf.ReadVariableOp", "tf.ResourceGather", "tf.ResourceGatherNd",
                   "tf.VariableShape", "tf.VarIsInitializedOp", "tf.DisableCopyOnRead");
}

//===--- Pruning ------------------------------------------------------------------------------===//

// Calls `visit` for each variable that `root`, or an op within it, takes. Stops once that is true.
static bool any_variable(qo_builder *b, MlirOperation root, qo_map *needed,
                         bool (*visit)(qo_builder *, qo_map *, MlirOperation, const void *)) {
  qo_ops inner = qo_collect(b->arena, root, NULL);
  for (int64_t i = -1; i < inner.count; ++i) {
    MlirOperation user = i < 0 ? root : inner.at[i];
    for (int64_t k = 0; k < qo_operand_count(user); ++k) {
      MlirOperation handle = qo_match(qo_operand(user, k), "tf.VarHandleOp");
      if (!QO_IS_NULL(handle) && visit(b, needed, user, identity_of(handle))) return true;
    }
  }
  return false;
}

static bool mark_needed(qo_builder *b, qo_map *needed, MlirOperation user, const void *variable) {
  qo_map_set(b->arena, needed, variable, user.ptr);
  return false;
}

static bool writes_needed(qo_builder *b QO_UNUSED, qo_map *needed, MlirOperation user,
                          const void *variable) {
  return !only_reads(user) && qo_map_get(needed, variable);
}

static qo_ops ops_before_return(qo_builder *b, MlirOperation func) {
  qo_ops ops = qo_ops_in(b->arena, qo_block(func, 0));
  return (qo_ops){ops.at, ops.count - 1};
}

void qo_prune_initializer(qo_builder *b, MlirOperation main, MlirOperation initializer) {
  qo_map needed = {0};
  any_variable(b, main, &needed, mark_needed);
  qo_ops ops = ops_before_return(b, initializer);
  for (int64_t i = ops.count - 1; i >= 0; --i) {
    if (any_variable(b, ops.at[i], &needed, writes_needed) || qo_has_used_result(ops.at[i]))
      any_variable(b, ops.at[i], &needed, mark_needed);
    else
      qo_erase(b, ops.at[i]);
  }
}

//===--- Restoring ----------------------------------------------------------------------------===//

typedef struct {
  qo_builder *b;
  QO_LIST(qo_file_contents) files;
  qo_checkpoint *checkpoint;
} restorer;

static bool load_file(void *user, const char *path, qo_file_contents *out_contents,
                      qo_error *error) {
  restorer *r = user;
  if (!qo_is_regular_file(path)) return qo_fail(error, "there is no file '%s'", path);
  if (!qo_run_files_add_input(qo_context_files(r->b->context), path, QO_MODEL_PART_ROLE, error) ||
      !qo_file_map(path, out_contents, error))
    return false;
  QO_PUSH(r->b->arena, &r->files, *out_contents);
  return qo_refuse_placeholder((MlirStringRef){out_contents->bytes, out_contents->size}, error) ||
         qo_fail(error, "%s: %s", path, error->message);
}

// NULL unless that operand is a constant with such a string.
static const char *string_at(MlirOperation op, int64_t operand, int64_t index) {
  MlirOperation constant = qo_match(qo_tf_skip_identities(qo_operand(op, operand)), "tf.Const");
  if (QO_IS_NULL(constant)) return NULL;
  MlirAttribute strings = qo_attr(constant, "value");
  MlirType type = mlirAttributeGetType(strings);
  if (!qo_tf_is_string(type) || index >= qo_element_count(type)) return NULL;
  return qo_intern(qo_context(op), mlirDenseElementsAttrGetStringValue(strings, index));
}

static bool restore_result(restorer *r, MlirOperation restore, int64_t index, qo_error *error) {
  qo_builder *b = r->b;
  const char *name = string_at(restore, 1, index), *part = string_at(restore, 2, index);
  if (!name || !part) return qo_fail(error, "the model computes the names in its checkpoint");
  const Qo__TensorProto *tensor = qo_checkpoint_read(
      r->checkpoint, name, part, qo_limit(b->context, QO_MAX_TENSOR_BYTES), error);
  MlirAttribute value = {0};
  if (tensor) value = qo_attr_of_tensor_proto(b->context, tensor, error);
  if (QO_IS_NULL(value)) return qo_fail(error, "cannot restore '%s': %s", name, error->message);
  MlirValue result = qo_result(restore, index);
  if (!qo_tf_cast_compatible(mlirAttributeGetType(value), qo_type(result)))
    return qo_fail(error, "cannot restore '%s': the checkpoint has a %s for a %s", name,
                   qo_type_text(mlirAttributeGetType(value)), qo_type_text(qo_type(result)));
  qo_insert_before(b, restore);
  qo_replace_uses(b, result, qo_tf_const(b, value));
  return true;
}

static bool restore_all(restorer *r, qo_ops restores, const char *prefix, qo_error *error) {
  if (!prefix) return qo_fail(error, "this model has variables, so name its folder");
  r->checkpoint = qo_checkpoint_open(r->b->arena, prefix, load_file, r, error);
  if (!r->checkpoint) return qo_fail(error, "cannot restore the variables: %s", error->message);
  QO_FOR_EACH_OF(restore, restores) {
    for (int64_t k = 0; k < qo_result_count(restore); ++k)
      if (!qo_is_unused(qo_result(restore, k)) && !restore_result(r, restore, k, error))
        return false;
    qo_erase(r->b, restore);
  }
  return true;
}

bool qo_restore_variables(qo_builder *b, MlirOperation initializer, const char *prefix) {
  MlirLocation loc = qo_loc(qo_parent(initializer));
  if (qo_collect(b->arena, initializer, "tf.Restore").count ||
      qo_collect(b->arena, initializer, "tf.RestoreSlice").count)
    return qo_error_at(loc, "this model has a checkpoint of version 1, which is not read");
  qo_ops restores = qo_collect(b->arena, initializer, "tf.RestoreV2");
  restorer r = {b};
  qo_error error;
  bool ok = !restores.count || restore_all(&r, restores, prefix, &error) ||
            qo_error_at(loc, "%s", error.message);
  for (int64_t i = 0; i < r.files.count; ++i) qo_file_release(&r.files.at[i]);
  return ok;
}

//===--- Freezing -----------------------------------------------------------------------------===//

typedef struct {
  MlirOperation last_assignment; // By the initializer.
  bool is_initialized, is_state;
} variable;

static variable *variable_of(qo_builder *b, qo_map *variables, MlirOperation handle) {
  return QO_MAP_SLOT(b->arena, variables, identity_of(handle), variable);
}

static void survey(qo_builder *b, qo_map *variables, MlirOperation func, bool is_initializer) {
  QO_FOR_EACH_OF(user, qo_collect(b->arena, func, NULL)) {
    for (int64_t i = 0; i < qo_operand_count(user); ++i) {
      MlirOperation handle = qo_match(qo_operand(user, i), "tf.VarHandleOp");
      if (QO_IS_NULL(handle)) continue;
      variable *v = variable_of(b, variables, handle);
      if (!only_reads(user)) v->is_initialized = true;
      if (is_initializer && qo_is(user, "tf.AssignVariableOp") && QO_SAME(qo_parent(user), func))
        v->last_assignment = user;
      else if (is_initializer || !only_reads(user) || i > 0)
        v->is_state = true;
    }
  }
}

static void read_constant_instead(qo_builder *b, MlirOperation user, MlirValue value) {
  qo_insert_before(b, user);
  MlirType type = qo_result_type(user, 0);
  if (qo_is(user, "tf.ResourceGather")) {
    int64_t batch_rank = qo_attr_int(user, "batch_dims");
    MlirValue axis = qo_tf_const_scalar(b, qo_int_type(b->context, 32), (double)batch_rank);
    value = qo_build(b, "tf.GatherV2", type, QO_VALUES(value, qo_operand(user, 1), axis),
                     QO_ATTRS({"batch_dims", qo_i64_attr(b->context, batch_rank)}));
  } else if (qo_is(user, "tf.ResourceGatherNd") && qo_operand_count(user) == 2) {
    value = qo_build(b, "tf.GatherNd", type, QO_VALUES(value, qo_operand(user, 1)), QO_NO_ATTRS);
  } else if (qo_is(user, "tf.VariableShape")) {
    value = qo_build(b, "tf.Shape", type, QO_VALUES(value), QO_NO_ATTRS);
  } else if (qo_is(user, "tf.VarIsInitializedOp")) {
    value = qo_tf_const_scalar(b, qo_int_type(b->context, 1), 1);
  }
  if (qo_result_count(user) == 1)
    qo_replace(b, user, value);
  else if (qo_result_count(user) == 0)
    qo_erase(b, user);
}

static bool freeze(qo_builder *b, MlirOperation handle, const variable *v) {
  const char *name = qo_attr_string(handle, "shared_name");
  if (!v->is_initialized)
    return qo_error_at(qo_loc(qo_ancestor(handle, "builtin.module")),
                       "the variable '%s' gets no value, from a checkpoint or otherwise", name);
  MlirOperation constant =
      qo_match(qo_tf_skip_identities(qo_operand(v->last_assignment, 1)), "tf.Const");
  if (QO_IS_NULL(constant)) return true;
  MlirType held = qo_tf_subtype(qo_result_type(handle, 0), 0), given = qo_result_type(constant, 0);
  if (!qo_tf_cast_compatible(held, given))
    return qo_error_at(qo_loc(qo_ancestor(handle, "builtin.module")),
                       "the variable '%s' is a %s, but is restored from a %s", name,
                       qo_type_text(held), qo_type_text(given));
  if (v->is_state) return true;
  qo_insert_before(b, handle);
  MlirValue value = qo_tf_const(b, qo_attr(constant, "value"));
  QO_FOR_EACH_OF(user, qo_users(b->arena, qo_result(handle, 0)))
    read_constant_instead(b, user, value);
  return true;
}

bool qo_freeze_variables(qo_builder *b, MlirOperation main, MlirOperation initializer) {
  qo_map variables = {0};
  survey(b, &variables, initializer, true);
  survey(b, &variables, main, false);
  QO_FOR_EACH_OF(handle, qo_collect(b->arena, main, "tf.VarHandleOp"))
    if (!qo_is_unused(qo_result(handle, 0)) &&
        !freeze(b, handle, variable_of(b, &variables, handle)))
      return false;
  qo_erase_dead_ops(b, main);
  qo_func_update_type(b, main);
  qo_prune_initializer(b, main, initializer);
  return true;
}
