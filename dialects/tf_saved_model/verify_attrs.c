// An op's attributes are verified before the op and before what it holds, so nothing here may rely
// on a function being well formed.
#include "dialects/tf_saved_model/verify_attrs.h"

#include "dialects/tf_saved_model/saved_model.h"
#include "dialects/tf_type/types.h"
#include "quant-opt/func.h"

#include <inttypes.h>

// On a module that an importer has not finished: some rules are waived.
#define UNDER_CONSTRUCTION "tf_saved_model.under_construction"

static bool has_argument_attr(MlirOperation func, int64_t index, const char *name) {
  return !QO_IS_NULL(qo_argument_attr(func, index, name));
}

static int64_t input_count(MlirOperation func) {
  MlirType type = qo_func_type(func);
  return !QO_IS_NULL(type) && mlirTypeIsAFunction(type) ? mlirFunctionTypeGetNumInputs(type) : 0;
}

static int64_t result_count(MlirOperation func) {
  MlirType type = qo_func_type(func);
  return !QO_IS_NULL(type) && mlirTypeIsAFunction(type) ? mlirFunctionTypeGetNumResults(type) : 0;
}

static bool follows_semantics(MlirOperation module) {
  return qo_is(module, "builtin.module") && qo_has_attr(module, QO_SAVED_MODEL_SEMANTICS);
}

//===--- Arguments and results ----------------------------------------------------------------===//

static bool verify_index_path(MlirOperation func, MlirAttribute path) {
  bool is_path = mlirAttributeIsAArray(path);
  for (int64_t i = 0; is_path && i < qo_list_size(path); ++i)
    is_path = qo_string_kind.holds(qo_attr_at(path, i)) || qo_i64_kind.holds(qo_attr_at(path, i));
  return is_path || qo_op_error(func, "has the index path %s, which is no list of strings and i64",
                                qo_attr_text(path));
}

// What the runtime passes for a global tensor or an asset. Null for any other op.
static MlirType bound_type(MlirOperation symbol) {
  if (qo_is(symbol, "tf_saved_model.asset"))
    return qo_tensor_type(QO_NO_DIMS, qo_tf_type(qo_context(symbol), "string"));
  if (!qo_is(symbol, "tf_saved_model.global_tensor")) return (MlirType){0};
  MlirType type = qo_as_type(qo_attr(symbol, "type"));
  if (QO_IS_NULL(type)) return type;
  return qo_tensor_type(QO_NO_DIMS, qo_tf_resource_type(qo_context(symbol), QO_TYPES(type)));
}

static bool verify_bound_input(MlirOperation func, int64_t index, qo_symbols *symbols) {
  MlirAttribute name = qo_argument_attr(func, index, QO_BOUND_INPUT);
  MlirType wanted = bound_type(qo_symbols_lookup(symbols, func, qo_as_symbol(name)));
  if (QO_IS_NULL(wanted))
    return qo_op_error(func, "binds argument %" PRId64 " to %s, which is no global tensor or asset",
                       index, qo_attr_text(name));
  MlirType type = mlirFunctionTypeGetInput(qo_func_type(func), index);
  return QO_SAME(type, wanted) ||
         qo_op_error(func, "binds argument %" PRId64 " to %s, so its type must be %s, not %s",
                     index, qo_attr_text(name), qo_type_text(wanted), qo_type_text(type));
}

bool qo_saved_model_verify_argument_attr(MlirOperation func, int64_t index, qo_named_attr attr) {
  if (qo_str_eq(attr.name, QO_INDEX_PATH)) return verify_index_path(func, attr.value);
  if (!qo_str_eq(attr.name, QO_BOUND_INPUT))
    return qo_op_error(func, "has the unknown argument attribute %s", attr.name);
  // Such a module has checked all bound inputs with one table of its symbols.
  if (follows_semantics(qo_parent(func))) return true;
  qo_symbols *symbols = qo_symbols_create();
  bool is_valid = verify_bound_input(func, index, symbols);
  qo_symbols_destroy(symbols);
  return is_valid;
}

bool qo_saved_model_verify_result_attr(MlirOperation func, int64_t index QO_UNUSED,
                                       qo_named_attr attr) {
  if (qo_str_eq(attr.name, QO_INDEX_PATH)) return verify_index_path(func, attr.value);
  return qo_op_error(func, "has the unknown result attribute %s", attr.name);
}

//===--- Exported functions -------------------------------------------------------------------===//

static bool verify_exported_arguments(qo_arena *arena, MlirOperation func) {
  bool is_finished = !qo_has_attr(qo_parent(func), UNDER_CONSTRUCTION);
  qo_map bound = {0};
  for (int64_t i = 0; i < input_count(func); ++i) {
    MlirAttribute symbol = qo_argument_attr(func, i, QO_BOUND_INPUT);
    if (!QO_IS_NULL(symbol)) {
      if (!qo_map_add(arena, &bound, symbol.ptr) && is_finished)
        return qo_op_error(func, "binds two arguments to %s", qo_attr_text(symbol));
    } else if (has_argument_attr(func, i, QO_INDEX_PATH)) {
      if (bound.count > 0)
        return qo_op_error(func, "must take argument %" PRId64 " before its bound inputs", i);
    } else if (is_finished || !has_argument_attr(func, i, "tf.resource_name")) {
      return qo_op_error(func, "is exported, so argument %" PRId64 " needs %s or %s", i,
                         QO_INDEX_PATH, QO_BOUND_INPUT);
    }
  }
  return true;
}

static bool verify_exported_names(qo_arena *arena, MlirOperation op, MlirAttribute names) {
  if (!QO_IS_ANY(op, "func.func", "tf_saved_model.global_tensor"))
    return qo_op_error(op, "cannot be exported: only functions and global tensors can");
  if (!qo_string_list_kind.holds(names))
    return qo_op_error(op, "must have a list of strings as %s", QO_EXPORTED_NAMES);
  if (!follows_semantics(qo_parent(op)))
    return qo_op_error(op, "is exported, so its module needs %s", QO_SAVED_MODEL_SEMANTICS);
  if (!qo_is(op, "func.func")) return true;
  for (int64_t i = 0; i < result_count(op); ++i)
    if (QO_IS_NULL(qo_result_attr(op, i, QO_INDEX_PATH)))
      return qo_op_error(op, "is exported, so result %" PRId64 " needs %s", i, QO_INDEX_PATH);
  return verify_exported_arguments(arena, op);
}

//===--- The module ---------------------------------------------------------------------------===//

static bool verify_names_are_new(qo_arena *arena, MlirOperation op, qo_map *taken) {
  MlirAttribute names = qo_attr(op, QO_EXPORTED_NAMES);
  for (int64_t i = 0; i < qo_list_size(names); ++i) {
    MlirAttribute name = qo_attr_at(names, i);
    if (QO_IS_NULL(name)) continue;
    if (!qo_map_add(arena, taken, name.ptr))
      return qo_op_error(op, "is exported as %s, but that name is taken", qo_attr_text(name));
  }
  return true;
}

static bool verify_function(MlirOperation func, qo_symbols *symbols) {
  bool is_exported = qo_is_exported(func);
  if (is_exported != qo_is_public(func))
    return qo_op_error(func, is_exported ? "is exported, so it must be public"
                                         : "is not exported, so it must be private");
  for (int64_t i = 0; i < input_count(func); ++i) {
    bool is_bound = has_argument_attr(func, i, QO_BOUND_INPUT);
    if (!is_exported && (is_bound || has_argument_attr(func, i, QO_INDEX_PATH)))
      return qo_op_error(func,
                         "is not exported, so argument %" PRId64 " has no place in a signature", i);
    if (is_bound && !verify_bound_input(func, i, symbols)) return false;
  }
  for (int64_t i = 0; !is_exported && i < result_count(func); ++i)
    if (!QO_IS_NULL(qo_result_attr(func, i, QO_INDEX_PATH)))
      return qo_op_error(func, "is not exported, so result %" PRId64 " has no place in a signature",
                         i);
  return true;
}

// An exported function that `op`, or an op within it, refers to. Else null.
static MlirOperation exported_reference(qo_arena *arena, MlirOperation op, qo_symbols *symbols) {
  for (const char *const *name = qo_symbol_references(arena, op); *name; ++name) {
    MlirOperation symbol = qo_symbols_lookup(symbols, op, *name);
    if (qo_is(symbol, "func.func") && qo_is_exported(symbol)) return symbol;
  }
  return (MlirOperation){0};
}

// Only the runtime calls an exported function, since only it can pass the bound inputs.
static bool verify_references(qo_arena *arena, MlirOperation op, qo_symbols *symbols) {
  MlirOperation exported = exported_reference(arena, op, symbols);
  if (QO_IS_NULL(exported)) return true;
  QO_FOR_EACH_OF(nested, qo_collect(arena, op, NULL))
    if (!verify_references(arena, nested, symbols)) return false;
  return qo_op_error(op, "refers to @%s, which is exported and so cannot be used within the module",
                     qo_symbol_name(exported));
}

static bool verify_module(qo_arena *arena, MlirOperation module, qo_symbols *symbols) {
  if (QO_IS_NULL(qo_block(module, 0))) return true;
  qo_map exported_names = {0};
  bool has_initializer = false;
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (!verify_names_are_new(arena, op, &exported_names)) return false;
    if (qo_is(op, "func.func") && !verify_function(op, symbols)) return false;
    if (qo_is(op, "tf_saved_model.session_initializer")) {
      if (has_initializer) return qo_op_error(op, "is the second of its kind in the module");
      has_initializer = true;
    } else if (!qo_is(op, "builtin.module") && !verify_references(arena, op, symbols)) {
      return false;
    }
  }
  return true;
}

static bool verify_semantics(qo_arena *arena, MlirOperation op) {
  if (!qo_is(op, "builtin.module"))
    return qo_op_error(op, "cannot have %s: only a module can", QO_SAVED_MODEL_SEMANTICS);
  qo_symbols *symbols = qo_symbols_create();
  bool is_valid = verify_module(arena, op, symbols);
  qo_symbols_destroy(symbols);
  return is_valid;
}

bool qo_saved_model_verify_op_attr(MlirOperation op, qo_named_attr attr) {
  QO_SCRATCH(arena);
  // An artifact only carries these; they are checked once it is StableHLO again.
  if (qo_in_dialect(op, "vhlo")) return true;
  if (qo_str_eq(attr.name, QO_EXPORTED_NAMES)) return verify_exported_names(&arena, op, attr.value);
  if (qo_str_eq(attr.name, QO_SAVED_MODEL_SEMANTICS)) return verify_semantics(&arena, op);
  if (qo_str_eq(attr.name, UNDER_CONSTRUCTION)) return true;
  if (!qo_str_eq(attr.name, QO_INITIALIZER_TYPE))
    return qo_op_error(op, "has the unknown attribute %s", attr.name);
  if (!qo_is(op, "func.func"))
    return qo_op_error(op, "cannot have %s: only a function can", attr.name);
  return qo_str_index(qo_as_string(attr.value), QO_NAMES(QO_RESTORE_OP, QO_INIT_OP)) >= 0 ||
         qo_op_error(op, "must have \"%s\" or \"%s\" as its %s", QO_RESTORE_OP, QO_INIT_OP,
                     attr.name);
}
