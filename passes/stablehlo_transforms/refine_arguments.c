// func @main(%x: tensor<?xf32>) -> func @main(%y: tensor<4xf32>) { %x = wrapper(%y) ... }
#include "passes/stablehlo_transforms/refinement.h"
#include "passes/stablehlo_transforms/static_forms.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// NULL if `to` says all that `from` does.
static const char *why_no_refinement(MlirType from, MlirType to) {
  if (QO_SAME(from, to)) return NULL;
  if (!qo_is_tensor(from) || !qo_is_tensor(to)) return "only tensors can change their type";
  if (!QO_SAME(qo_element_type(from), qo_element_type(to))) return "the elements differ";
  if (!qo_has_rank(to)) return "the rank would be lost";
  if (qo_has_rank(from) && qo_rank(from) != qo_rank(to)) return "the ranks differ";
  for (int64_t axis = 0; axis < qo_rank(from); ++axis)
    if (qo_dim(from, axis) != QO_DYNAMIC && qo_dim(from, axis) != qo_dim(to, axis))
      return "a static size would change";
  return NULL;
}

static bool check_types(MlirOperation func, MlirType types) {
  MlirBlock body = qo_block(func, 0);
  int64_t count = mlirBlockGetNumArguments(body), given = mlirTupleTypeGetNumTypes(types);
  if (given != count)
    return qo_op_error(func, "has %" PRId64 " arguments, but `types` lists %" PRId64, count, given);
  for (int64_t i = 0; i < count; ++i) {
    MlirType from = qo_type(qo_argument(body, i)), to = mlirTupleTypeGetType(types, i);
    const char *reason = why_no_refinement(from, to);
    if (reason)
      return qo_op_error(func, "cannot refine argument %" PRId64 " from %s to %s: %s", i,
                         qo_type_text(from), qo_type_text(to), reason);
  }
  return true;
}

// The wrapper keeps the function valid until its ops are refined too.
static void refine_argument(qo_builder *b, MlirValue argument, MlirType type) {
  MlirType old = qo_type(argument);
  if (QO_SAME(old, type)) return;
  MlirValue shape = qo_emit_constant(b, qo_int_vector_attr(b->context, 64, qo_shape(type)));
  MlirValue wrapped =
      qo_emit(b, "custom_call", old, QO_VALUES(argument, shape),
              QO_ATTRS({"call_target_name", qo_string_attr(b->context, QO_OPERAND_WRAPPER)},
                       {QO_SHAPE_OPERANDS_ATTR, qo_int_vector_attr(b->context, 64, QO_DIMS(1))}));
  qo_replace_uses_except(b, argument, wrapped, qo_def(wrapped));
  qo_set_type(b, argument, type);
}

static bool run(qo_builder *b, MlirOperation module) {
  MlirOperation func;
  if (!qo_find_refined_function(module, &func)) return false;
  if (QO_IS_NULL(func)) return qo_error_at(qo_loc(module), "the module has no function to refine");
  const char *text = qo_option_string(b->options, "types");
  MlirType types =
      mlirTypeParseGet(b->context, qo_ref(qo_arena_printf(b->arena, "tuple<%s>", text)));
  if (QO_IS_NULL(types)) return qo_error_at(qo_loc(module), "'%s' is no list of types", text);
  if (!check_types(func, types)) return false;
  qo_insert_at_start(b, qo_block(func, 0));
  b->loc = qo_loc(func);
  for (int64_t i = 0; i < mlirTupleTypeGetNumTypes(types); ++i)
    refine_argument(b, qo_argument(qo_block(func, 0), i), mlirTupleTypeGetType(types, i));
  qo_func_update_type(b, func);
  return true;
}

const qo_pass_def qo_refine_arguments_pass = {
    .name = "stablehlo-refine-arguments",
    .summary = "Give the arguments of the main function more specific shapes",
    .description = "The function is `@main`, or the only one. A custom call gives each changed "
                   "argument its old type back, until `-stablehlo-refine-shapes` removes it.",
    .anchor = "builtin.module",
    .promise = QO_NO_PROMISE,
    .options = QO_OPTIONS({"types", QO_OPTION_STRING, NULL,
                           "A type for each argument, as in 'tensor<1x8xf32>,tensor<i32>'"}),
    .run = run,
};
