#include "dialects/tfr/expansion.h"

#include "lib/ir/limits.h"
#include "quant-opt/func.h"

#include <inttypes.h>

bool qo_expansion_refuse(qo_expansion *x, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = qo_arena_vprintf(x->b->arena, format, arguments);
  va_end(arguments);
  qo_map_set(x->b->arena, &x->is_refused, op.ptr, x);
  if (!x->error) return qo_error_at(qo_loc(op), "%s", message);
  if (!x->has_failed) qo_fail(x->error, "%s", message);
  x->has_failed = true;
  return false;
}

// Counts the ops of `block`, which is about to be copied.
static bool may_copy(qo_expansion *x, MlirOperation op, MlirBlock block) {
  QO_SCRATCH(arena);
  QO_FOR_EACH_OP(inner, block) x->copied_ops += 1 + qo_collect(&arena, inner, NULL).count;
  int64_t limit = qo_limit(x->b->context, QO_MAX_INLINED_OPS);
  if (x->copied_ops <= limit) return true;
  qo_expansion_refuse(x, op,
                      "the definitions expand to more than %" PRId64
                      " ops; --max-inlined-ops raises the limit",
                      limit);
  x->has_failed = true;
  return false;
}

//===--- Calls --------------------------------------------------------------------------------===//

static MlirType without_keys(MlirType type) {
  if (!qo_tfr_is_tensor(type) && !qo_tfr_is_list(type)) return type;
  return qo_tfr_type(mlirTypeGetContext(type), qo_type_row(type));
}

static bool is_whole_number(MlirType type) {
  return mlirTypeIsAInteger(type) || mlirTypeIsAIndex(type);
}

// Null if `value` cannot stand for a parameter of `type`.
static MlirValue convert_argument(qo_builder *b, MlirValue value, MlirType type) {
  MlirType from = qo_type(value);
  if (QO_SAME(without_keys(from), without_keys(type))) return value;
  MlirAttribute constant = qo_tfr_constant_of(value);
  if (!QO_IS_NULL(constant) && qo_tfr_is_attr(type))
    return qo_build(b, "tfr.constant", type, QO_NO_VALUES, QO_ATTRS({"value", constant}));
  if (!QO_IS_NULL(constant) && mlirTypeIsAFloat(type) &&
      (mlirTypeIsAFloat(from) || is_whole_number(from)))
    return qo_tfr_build_constant(b,
                                 mlirFloatAttrDoubleGet(b->context, type, qo_as_float(constant)));
  if (!is_whole_number(from) || !is_whole_number(type)) return (MlirValue){0};
  const char *conversion = mlirTypeIsAIndex(from) || mlirTypeIsAIndex(type) ? "arith.index_cast"
                           : qo_bit_width(from) > qo_bit_width(type)        ? "arith.trunci"
                           : qo_is_bool(from)                               ? "arith.extui"
                                                                            : "arith.extsi";
  return qo_build(b, conversion, type, QO_VALUES(value), QO_NO_ATTRS);
}

static bool pass_arguments(qo_expansion *x, MlirOperation call, MlirOperation callee,
                           qo_values *out_arguments) {
  qo_builder *b = x->b;
  qo_types types = qo_function_inputs(b->arena, qo_func_type(callee));
  if (qo_operand_count(call) > types.count)
    return qo_expansion_refuse(x, call, "@%s gets too many arguments", qo_symbol_name(callee));
  MlirValue *arguments = QO_NEW(b->arena, MlirValue, types.count);
  for (int64_t i = 0; i < types.count; ++i) {
    MlirValue value = qo_operand(call, i);
    MlirAttribute fallback = qo_argument_attr(callee, i, "tfr.default");
    if (QO_IS_NULL(value) && !QO_IS_NULL(fallback)) value = qo_tfr_build_constant(b, fallback);
    if (!QO_IS_NULL(value)) arguments[i] = convert_argument(b, value, types.at[i]);
    if (!QO_IS_NULL(arguments[i])) continue;
    const char *name = qo_tfr_parameter_name(callee, i);
    return qo_expansion_refuse(x, call, "@%s needs %s for its argument %s", qo_symbol_name(callee),
                               qo_type_text(types.at[i]),
                               name ? name : qo_arena_printf(b->arena, "%" PRId64, i));
  }
  *out_arguments = (qo_values){arguments, types.count};
  return true;
}

static void drop_keys(qo_builder *b, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    qo_set_type(b, values.at[i], without_keys(qo_type(values.at[i])));
}

// A copied op is a part of the caller's layer, and runs where that does.
static void adopt(qo_builder *b, MlirOperation op, MlirOperation call) {
  qo_set_loc(b, op, qo_loc(call));
  drop_keys(b, qo_results(b->arena, op));
  QO_FOR_EACH_OF(attr, qo_is(op, "tfr.call") ? qo_op_attrs(b->arena, call) : QO_NO_ATTRS)
    if (qo_tfr_is_inherited(attr.name)) qo_set_attr(b, op, attr.name, attr.value);
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    MlirBlock block = qo_block(op, i);
    drop_keys(b, qo_arguments(b->arena, block));
    QO_FOR_EACH_OP(inner, block) adopt(b, inner, call);
  }
}

static bool inline_call(qo_expansion *x, MlirOperation call, MlirOperation callee) {
  qo_builder *b = x->b;
  MlirBlock body = qo_block(callee, 0);
  MlirOperation end = qo_last_op(body);
  bool fits = qo_operand_count(end) == qo_result_count(call);
  for (int64_t i = 0; fits && i < qo_result_count(call); ++i)
    fits = qo_type_row(qo_operand_type(end, i)) == qo_type_row(qo_result_type(call, i));
  if (!fits)
    return qo_expansion_refuse(x, call, "@%s does not return what its call expects",
                               qo_symbol_name(callee));
  qo_values arguments = QO_NO_VALUES;
  if (!pass_arguments(x, call, callee, &arguments) || !may_copy(x, call, body)) return false;

  qo_mapping copies = qo_mapping_of(b, qo_arguments(b->arena, body), arguments);
  QO_FOR_EACH_OP(op, body)
    if (!QO_SAME(op, end)) adopt(b, qo_clone(b, op, &copies), call);
  return qo_replace_all(b, call, qo_mapped_values(b, &copies, qo_operands(b->arena, end)));
}

static bool expand_call(qo_expansion *x, MlirOperation call) {
  MlirOperation callee =
      qo_find_tfr_func(x->library, x->user, qo_as_symbol(qo_attr(call, "callee")));
  if (QO_IS_NULL(qo_block(callee, 0))) return x->raises && qo_raise_call(x, call);
  return x->decomposes && inline_call(x, call, callee);
}

static bool decompose(qo_expansion *x, MlirOperation op) {
  qo_builder *b = x->b;
  qo_composite composite;
  if (!qo_as_composite(b->arena, op, &composite)) return false;
  MlirOperation definition =
      qo_find_tfr_func(x->library, x->user, qo_definition_name(b->arena, composite.name));
  qo_values results;
  if (QO_IS_NULL(qo_block(definition, 0)) ||
      !qo_call_definition(x, op, definition, qo_operands(b->arena, op), composite.attrs, &results))
    return false;
  return qo_replace_all(b, op, results);
}

//===--- Control flow -------------------------------------------------------------------------===//

static bool take_branch(qo_builder *b, MlirOperation branch) {
  MlirAttribute condition = qo_tfr_constant_of(qo_operand(branch, 0));
  if (QO_IS_NULL(condition)) return false;
  MlirBlock taken = qo_block(branch, qo_as_int(condition) != 0 ? 0 : 1);
  return qo_replace_all(b, branch,
                        QO_IS_NULL(taken) ? QO_NO_VALUES : qo_clone_body(b, taken, QO_NO_VALUES));
}

static bool unroll(qo_expansion *x, MlirOperation loop) {
  enum { START, END, STEP, BOUND_COUNT };
  qo_builder *b = x->b;
  int64_t bounds[BOUND_COUNT];
  for (int64_t i = 0; i < BOUND_COUNT; ++i) {
    MlirAttribute bound = qo_tfr_constant_of(qo_operand(loop, i));
    if (QO_IS_NULL(bound)) return false;
    bounds[i] = qo_as_int(bound);
  }
  if (bounds[STEP] <= 0 || qo_has_attr(loop, "unsignedCmp")) return false;
  // Before any copy is made, so that a long loop is refused quickly.
  int64_t trips = 0;
  for (int64_t i = bounds[START]; i < bounds[END]; ++trips) {
    if (!may_copy(x, loop, qo_block(loop, 0))) return false;
    if (__builtin_add_overflow(i, bounds[STEP], &i)) i = bounds[END];
  }
  qo_values state =
      qo_values_slice(qo_operands(b->arena, loop), BOUND_COUNT, qo_operand_count(loop));
  for (int64_t trip = 0, i = bounds[START]; trip < trips; ++trip) {
    if (trip > 0) i += bounds[STEP];
    MlirValue index = qo_tfr_build_constant(b, mlirIntegerAttrGet(qo_operand_type(loop, 0), i));
    state =
        qo_clone_body(b, qo_block(loop, 0), qo_values_concat(b->arena, QO_VALUES(index), state));
  }
  return qo_replace_all(b, loop, state);
}

//===--- Rounds -------------------------------------------------------------------------------===//

static bool apply(qo_builder *b, qo_pattern_set set, MlirOperation op) {
  for (; *set; ++set)
    if (qo_is_one_of(op, (*set)->roots) && (*set)->rewrite(b, op)) return true;
  return false;
}

static bool rewrite(qo_expansion *x, MlirOperation op) {
  qo_builder *b = x->b;
  if (qo_map_get(&x->is_refused, op.ptr)) return false;
  qo_insert_before(b, op);
  if (qo_is(op, "tfr.call")) return expand_call(x, op);
  if (qo_is(op, "scf.if")) return take_branch(b, op);
  if (qo_is(op, "scf.for")) return unroll(x, op);
  if (!qo_in_dialect(op, "tfr")) return x->decomposes && decompose(x, op);
  return apply(b, qo_tfr_patterns, op) || apply(b, qo_tfr_quantization_patterns, op) ||
         (x->error && (apply(b, qo_tfr_activation_patterns, op) ||
                       (qo_is(op, "tfr.cast") && qo_tfr_cast_storage(b, op))));
}

// What it makes waits for the next round. False if nothing has changed.
static bool rewrite_regions(qo_expansion *x, MlirOperation parent, bool enters_control_flow) {
  bool has_changed = false;
  for (int64_t i = 0; i < mlirOperationGetNumRegions(parent); ++i)
    for (MlirBlock block = qo_block(parent, i); !QO_IS_NULL(block);
         block = mlirBlockGetNextInRegion(block))
      for (MlirOperation op = qo_first_op(block), next; !QO_IS_NULL(op) && !x->has_failed;
           op = next) {
        next = mlirOperationGetNextInBlock(op);
        has_changed |= rewrite(x, op) || ((enters_control_flow || !qo_in_dialect(op, "scf")) &&
                                          rewrite_regions(x, op, enters_control_flow));
      }
  return has_changed;
}

bool qo_expand(qo_expansion *x, MlirOperation func) {
  // Each level of calls takes a round to inline, and a few to resolve the control flow within.
  enum { ROUNDS_PER_CALL = 4 };
  int64_t depth = qo_limit(x->b->context, QO_MAX_CALL_DEPTH);
  for (int64_t round = 0; round / ROUNDS_PER_CALL <= depth; ++round) {
    if (!qo_apply_patterns(x->b, func, NULL, 0)) return false;
    // A recursion may end in a branch whose condition is yet to be known, so regions come last.
    bool has_changed = rewrite_regions(x, func, false) || rewrite_regions(x, func, true);
    if (x->has_failed || !has_changed) return !x->has_failed;
  }
  return qo_expansion_refuse(
      x, func, "the definitions call each other without end; --max-call-depth raises the limit");
}
