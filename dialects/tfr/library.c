// An op is expanded in a function of its own, which then is executed or takes the op's place.
#include "dialects/tfr/library.h"

#include "dialects/tf/emit.h"
#include "dialects/tfl/tfl.h"
#include "dialects/tfr/expansion.h"
#include "lib/bridge/bridge.h"
#include "lib/ir/activity.h"
#include "lib/ir/files.h"
#include "lib/ir/validity.h"
#include "quant-opt/func.h"
#include "quant-opt/reader.h"

#include <stdlib.h>
#include <string.h>

struct qo_composite_library {
  MlirModule module; // Null without the flag.
  qo_symbols *symbols;
};

qo_composite_library *qo_composite_library_open(MlirContext context) {
  const char *path = qo_option_string(qo_flags(context), QO_COMPOSITE_LIBRARY_FLAG);
  MlirModule module = {0};
  if (*path) {
    if (qo_add_input_file(mlirLocationUnknownGet(context), path, "the composite library"))
      module = qo_module_read(context, path);
    if (QO_IS_NULL(module)) return NULL;
  }
  qo_composite_library *library = qo_alloc(1, sizeof *library);
  *library = (qo_composite_library){module, qo_symbols_create()};
  return library;
}

void qo_composite_library_close(qo_composite_library *library) {
  if (!library) return;
  qo_symbols_destroy(library->symbols);
  if (!QO_IS_NULL(library->module)) mlirModuleDestroy(library->module);
  free(library);
}

MlirOperation qo_find_tfr_func(qo_composite_library *library, MlirOperation user,
                               const char *name) {
  MlirOperation func = qo_symbols_lookup(library->symbols, user, name);
  if (!qo_is(func, "tfr.func") && !QO_IS_NULL(library->module))
    func = qo_symbols_lookup(library->symbols, mlirModuleGetOperation(library->module), name);
  return qo_is(func, "tfr.func") ? func : (MlirOperation){0};
}

bool qo_has_composite_definitions(MlirContext context) {
  return !qo_bridge_is_unloaded(context, qo_ref("tfr"));
}

static bool may_be_composite(MlirOperation op) {
  if (qo_is(op, "tfl.custom")) return true;
  return qo_in_dialect(op, "tf") && !(qo_row(op) && qo_row(op)->evaluate) &&
         mlirOperationGetNumRegions(op) == 0 && !qo_has_trait(op, QO_TERMINATOR) &&
         qo_has_composite_definitions(qo_context(op));
}

// Options that are no FlexBuffer map are one string, which a definition has to name.
static qo_composite custom_op(qo_arena *arena, MlirOperation op) {
  MlirAttribute attrs;
  qo_error error;
  if (!qo_tfl_custom_attrs(op, &attrs, &error))
    attrs = qo_dict_with(
        qo_context(op), attrs, "custom_option",
        mlirStringAttrGet(qo_context(op), qo_tfl_as_bytes(qo_attr(op, "custom_option"))));
  return (qo_composite){op, qo_attr_string(op, "custom_code"), qo_dict_entries(arena, attrs)};
}

bool qo_as_composite(qo_arena *arena, MlirOperation op, qo_composite *out_composite) {
  if (!may_be_composite(op)) return false;
  *out_composite = qo_is(op, "tfl.custom")
                       ? custom_op(arena, op)
                       : (qo_composite){op, qo_name(op) + strlen("tf."), qo_op_attrs(arena, op)};
  return true;
}

// Null unless it has a body.
static MlirOperation find_definition(qo_composite_library *library, qo_composite composite) {
  QO_SCRATCH(arena);
  MlirOperation func =
      qo_find_tfr_func(library, composite.op, qo_definition_name(&arena, composite.name));
  return QO_IS_NULL(qo_block(func, 0)) ? (MlirOperation){0} : func;
}

bool qo_composite_is_defined(qo_composite_library *library, qo_composite composite) {
  return !QO_IS_NULL(find_definition(library, composite));
}

//===--- The function of an op ----------------------------------------------------------------===//

// The first op that is left is the one that held up the others.
static bool explain_leftover(MlirOperation op, qo_error *error) {
  MlirValue source = qo_tfr_unwrap(qo_operand(op, 0));
  if (qo_is(op, "tfr.cast") && !QO_IS_NULL(source))
    return qo_fail(error, "its definition gives %s for %s", qo_type_text(qo_type(source)),
                   qo_type_text(qo_result_type(op, 0)));
  if (qo_is(op, "tfr.call"))
    return qo_fail(error,
                   "@%s is neither defined nor a TF op, or gets an attribute that is not constant",
                   qo_as_symbol(qo_attr(op, "callee")));
  if (qo_is(op, "tfr.get_element"))
    return qo_fail(error,
                   "its definition reads a list at an index that is out of range, or not constant");
  return qo_fail(error, "a '%s' in its definition does not follow from the attributes and types",
                 qo_name(op));
}

static bool is_expanded(qo_arena *arena, MlirOperation func, qo_error *error) {
  QO_FOR_EACH_OF(op, qo_collect(arena, func, NULL)) {
    bool is_input = QO_IS_ANY(op, "tfr.constant", "tfr.build_list") ||
                    (qo_is(op, "tfr.cast") && !qo_is_tensor(qo_result_type(op, 0)));
    if (!is_input && (qo_in_dialect(op, "tfr") || qo_in_dialect(op, "scf")))
      return explain_leftover(op, error);
  }
  return qo_check_validity(func, error);
}

// Constant operands come along, since shapes and attributes may follow from them.
static bool fill_function(qo_expansion *x, qo_composite composite, MlirOperation func) {
  qo_builder *b = x->b;
  MlirValue *operands = QO_NEW(b->arena, MlirValue, qo_operand_count(composite.op));
  for (int64_t i = 0; i < qo_operand_count(composite.op); ++i) {
    MlirValue operand = qo_operand(composite.op, i);
    MlirAttribute constant = qo_constant(operand);
    operands[i] = qo_argument(qo_block(func, 0), i);
    if (QO_IS_NULL(constant) || !QO_SAME(mlirAttributeGetType(constant), qo_type(operand)))
      continue;
    operands[i] = qo_tf_const(b, constant);
    qo_set_loc(b, qo_def(operands[i]), qo_loc(qo_def(operand)));
  }
  qo_values results;
  if (!qo_call_definition(x, composite.op, find_definition(x->library, composite),
                          (qo_values){operands, qo_operand_count(composite.op)}, composite.attrs,
                          &results))
    return false;
  qo_func_return(b, results);
  // These folds give the op its meaning. They are no rewrites of the running pass.
  qo_activity_begin(func, "quant-expand-composite-ops", NULL);
  bool ok = qo_expand(x, func);
  return qo_activity_end(false) && ok && is_expanded(b->arena, func, x->error);
}

// A module of one function, with the op's operands and results. The caller destroys it; it is null
// on failure.
static MlirModule expand(qo_composite_library *library, qo_composite composite, qo_error *error) {
  MlirOperation op = composite.op;
  qo_builder *b = qo_builder_create(qo_context(op));
  const char *name = qo_definition_name(b->arena, composite.name);
  MlirModule module = {0};
  qo_fail(error, "it is not supported, and no tfr.func @%s defines it", name);
  if (qo_composite_is_defined(library, composite)) {
    b->loc = qo_loc(op);
    module = mlirModuleCreateEmpty(b->loc);
    qo_insert_at_end(b, mlirModuleGetBody(module));
    MlirOperation func = qo_func_create(b, "composite", qo_operand_types(b->arena, op),
                                        qo_result_types(b->arena, op));
    qo_expansion x = {b, library, op, .decomposes = true, .raises = true, .error = error};
    if (!fill_function(&x, composite, func)) {
      mlirModuleDestroy(module);
      module = (MlirModule){0};
    }
  }
  qo_builder_destroy(b);
  return module;
}

static MlirOperation function_of(MlirModule module) {
  return qo_first_op(mlirModuleGetBody(module));
}

bool qo_composite_replace(qo_builder *b, qo_composite_library *library, qo_composite composite,
                          qo_error *error) {
  MlirModule module = expand(library, composite, error);
  if (QO_IS_NULL(module)) return false;
  qo_insert_before(b, composite.op);
  qo_replace_all(
      b, composite.op,
      qo_clone_body(b, qo_block(function_of(module), 0), qo_operands(b->arena, composite.op)));
  mlirModuleDestroy(module);
  return true;
}

//===--- Executing ----------------------------------------------------------------------------===//

typedef struct {
  bool was_opened;
  qo_composite_library *library;
} shared_library;

static void close_shared(void *state) {
  qo_composite_library_close(((shared_library *)state)->library);
}

static const qo_state_def library_state = {sizeof(shared_library), .destroy = close_shared};
static const qo_state_def body_state = {sizeof(MlirRegion)};

static bool prepare(qo_eval *e, MlirOperation op) {
  QO_SCRATCH(arena);
  qo_composite composite;
  if (!qo_as_composite(&arena, op, &composite)) return false;
  if (!qo_has_composite_definitions(qo_context(composite.op)))
    return qo_eval_error(e, "'%s' is not supported; --composite-library can define it",
                         composite.name);
  shared_library *shared = qo_eval_state(e, &library_state, QO_COMPOSITE_LIBRARY_FLAG);
  if (!shared->was_opened)
    *shared = (shared_library){true, qo_composite_library_open(qo_context(composite.op))};
  if (!shared->library) return qo_eval_error(e, "the composite library cannot be read");
  MlirModule module = expand(shared->library, composite, e->error);
  if (QO_IS_NULL(module)) return false;
  qo_eval_adopt(e, module);
  qo_eval_require(e, function_of(module));
  *(MlirRegion *)qo_eval_state(e, &body_state, NULL) =
      mlirOperationGetRegion(function_of(module), 0);
  return true;
}

static bool evaluate(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return_region(e, *(MlirRegion *)qo_eval_state(e, &body_state, NULL), e->inputs);
}

const qo_op_def *qo_composite_row(MlirOperation op) {
  static const qo_op_def row = {
      .name = "tfr.composite", .traits = QO_SEES_STORAGE, .prepare = prepare, .evaluate = evaluate};
  return may_be_composite(op) ? &row : NULL;
}
