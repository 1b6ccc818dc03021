#include "dialects/tf/emit.h"
#include "dialects/tf_saved_model/saved_model.h"
#include "dialects/tf_type/types.h"
#include "passes/saved_model/main_function.h"
#include "passes/saved_model/resources.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <string.h>

//===--- Which constants ----------------------------------------------------------------------===//

static double size_in_bytes(MlirOperation constant) {
  MlirAttribute value = qo_attr(constant, "value");
  MlirType type = mlirAttributeGetType(value);
  if (!qo_has_static_shape(type)) return 0;
  int64_t count = qo_element_count(type);
  if (!qo_tf_is_string(type) || !mlirAttributeIsADenseElements(value)) {
    int64_t bytes = (qo_bit_width(qo_tf_storage_type(type)) + 7) / 8;
    return (double)count * (double)bytes;
  }
  double size = 0;
  int64_t stored = mlirDenseElementsAttrIsSplat(value) ? QO_MIN(count, 1) : count;
  for (int64_t i = 0; i < stored; ++i)
    size += (double)mlirDenseElementsAttrGetStringValue(value, i).length;
  return size;
}

// Reading a variable would give the functions of a stateless loop a side effect.
static bool is_part_of_loop(MlirOperation func) {
  return strstr(qo_symbol_name(func), "while_body") || strstr(qo_symbol_name(func), "while_cond");
}

static qo_ops collect_large_constants(qo_builder *b, MlirOperation module) {
  double threshold = (double)qo_option_int(b->options, "size_threshold_in_bytes");
  QO_LIST(MlirOperation) constants = {0};
  QO_FOR_EACH_OP(func, qo_block(module, 0)) {
    if (!qo_is(func, "func.func") || QO_IS_NULL(qo_block(func, 0)) || is_part_of_loop(func))
      continue;
    QO_FOR_EACH_OP(op, qo_block(func, 0))
      if (qo_is(op, "tf.Const") && size_in_bytes(op) > threshold) QO_PUSH(b->arena, &constants, op);
  }
  return (qo_ops){constants.at, constants.count};
}

//===--- Their names --------------------------------------------------------------------------===//

// Appends each node name in `loc`, and an underscore.
static void append_node_names(qo_arena *arena, qo_string *text, MlirLocation loc) {
  qo_locs parts = qo_fused_locs(arena, loc);
  for (int64_t i = 0; i < parts.count; ++i) append_node_names(arena, text, parts.at[i]);
  const char *name = parts.count ? NULL : qo_loc_name(loc);
  if (name && *name && *name != '@')
    qo_string_printf(arena, text, "%.*s_", (int)strcspn(name, "@"), name);
}

typedef struct {
  qo_map taken;        // Interned shared names.
  qo_map next_numbers; // By the interned start of a name.
} namer;

static namer namer_for(qo_builder *b, MlirOperation module) {
  namer n = {0};
  QO_FOR_EACH_OF(handle, qo_collect(b->arena, module, "tf.VarHandleOp"))
    qo_map_set(b->arena, &n.taken, qo_attr(handle, "shared_name").ptr, handle.ptr);
  return n;
}

static MlirAttribute new_shared_name(qo_builder *b, namer *n, MlirLocation loc) {
  qo_string stem = {0};
  append_node_names(b->arena, &stem, loc);
  for (size_t i = 0; i < stem.length; ++i)
    if (stem.text[i] == ';') stem.text[i] = '_';
  const char *start = qo_intern(b->context, qo_ref(stem.text ? stem.text : "const_"));
  int64_t *number = QO_MAP_SLOT(b->arena, &n->next_numbers, start, int64_t);
  for (;;) {
    MlirAttribute name =
        qo_string_attr(b->context, qo_arena_printf(b->arena, "%s%" PRId64, start, (*number)++));
    if (!qo_map_get(&n->taken, name.ptr)) return name;
  }
}

//===--- Their variables ----------------------------------------------------------------------===//

static MlirOperation create_restore_initializer(qo_builder *b, MlirOperation module) {
  MlirOperation session_initializer = qo_session_initializer(module);
  if (QO_IS_NULL(session_initializer)) {
    qo_insert_at_start(b, qo_block(module, 0));
    b->loc = qo_loc(module);
    session_initializer =
        qo_create(b, "tf_saved_model.session_initializer", QO_NO_TYPES, QO_NO_VALUES, QO_NO_ATTRS);
  }
  qo_insert_after(b, session_initializer);
  b->loc = mlirLocationUnknownGet(b->context);
  MlirOperation func = qo_func_create(b, "init_func_" QO_RESTORE_OP, QO_NO_TYPES, QO_NO_TYPES);
  qo_func_return(b, QO_NO_VALUES);
  qo_set_public(b, func, true);
  qo_set_attr(b, func, QO_INITIALIZER_TYPE, qo_string_attr(b->context, QO_RESTORE_OP));
  qo_set_attr(b, func, QO_EXPORTED_NAMES,
              qo_name_list_attr(b->context, "tf_saved_model.session_initializer_" QO_RESTORE_OP));

  MlirAttribute old = qo_attr(session_initializer, "initializers");
  QO_LIST(MlirAttribute) names = {0};
  for (int64_t i = 0; i < qo_list_size(old); ++i) QO_PUSH(b->arena, &names, qo_attr_at(old, i));
  QO_PUSH(b->arena, &names, qo_symbol_attr(b->context, qo_symbol_name(func)));
  qo_set_attr(b, session_initializer, "initializers",
              qo_array_attr(b->context, names.at, names.count));
  return func;
}

static MlirValue build_handle(qo_builder *b, MlirType held, MlirAttribute shared_name) {
  MlirType type = qo_tensor_type(QO_NO_DIMS, qo_tf_resource_type(b->context, QO_TYPES(held)));
  return qo_build(
      b, "tf.VarHandleOp", type, QO_NO_VALUES,
      QO_ATTRS({"container", qo_string_attr(b->context, "")}, {"shared_name", shared_name}));
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_ops constants = collect_large_constants(b, module);
  if (constants.count == 0) return true;
  if (!qo_has_attr(module, QO_SAVED_MODEL_SEMANTICS))
    return qo_error_at(qo_loc(module), "only a module with %s can initialize variables",
                       QO_SAVED_MODEL_SEMANTICS);
  MlirOperation initializer = qo_initializer_of_type(b, module, QO_RESTORE_OP);
  if (QO_IS_NULL(initializer)) initializer = create_restore_initializer(b, module);
  if (QO_IS_NULL(qo_block(initializer, 0)))
    return qo_op_error(initializer, "needs a body to initialize variables in");

  namer n = namer_for(b, module);
  MlirAttribute *names = QO_NEW(b->arena, MlirAttribute, constants.count);
  qo_insert_at_start(b, qo_block(initializer, 0));
  for (int64_t i = 0; i < constants.count; ++i) {
    b->loc = qo_loc(constants.at[i]);
    names[i] = new_shared_name(b, &n, b->loc);
    MlirValue handle = build_handle(b, qo_result_type(constants.at[i], 0), names[i]);
    qo_create_assignment(b, handle, qo_tf_const(b, qo_attr(constants.at[i], "value")));
  }
  for (int64_t i = 0; i < constants.count; ++i) {
    MlirType type = qo_result_type(constants.at[i], 0);
    qo_insert_before(b, constants.at[i]);
    MlirValue handle = build_handle(b, type, names[i]);
    qo_replace(b, constants.at[i],
               qo_build(b, "tf.ReadVariableOp", type, QO_VALUES(handle), QO_NO_ATTRS));
  }
  return true;
}

const qo_pass_def qo_unfreeze_constants_pass = {
    .name = "quant-unfreeze-constants",
    .summary = "Turn large constants into variables",
    .description =
        "A GraphDef holds 2 GB at most, but variables go into a checkpoint. Each is named after "
        "its constant's location and set by the `restore_op` initializer, which is added if there "
        "is none. Functions with `while_body` or `while_cond` in their names keep their constants.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"size_threshold_in_bytes", QO_OPTION_INT, "65536", "Constants of up to this size stay"}),
    .run = run,
};
