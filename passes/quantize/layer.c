#include "passes/quantize/layer.h"

#include "quant-opt/pattern.h"

#include <string.h>

//===--- Calls and composites -----------------------------------------------------------------===//

const char *qo_layer_function_name(MlirOperation call) {
  if (qo_is(call, "tf.PartitionedCall")) return qo_callee_name(call);
  if (!qo_is(call, "tf.XlaCallModule")) return NULL;
  const char *original = qo_attr_string(call, QO_ORIGINAL_ENTRY_FUNCTION_ATTR);
  return original ? original : qo_as_symbol(qo_attr(call, QO_ENTRY_FUNCTION_ATTR));
}

MlirOperation qo_layer_function(qo_builder *b, MlirOperation call) {
  const char *entry = qo_as_symbol(qo_attr(call, QO_ENTRY_FUNCTION_ATTR));
  MlirOperation function = qo_lookup(b, call, entry ? entry : qo_layer_function_name(call));
  return qo_is(function, "func.func") ? function : (MlirOperation){0};
}

bool qo_is_lifted_call(MlirOperation op) {
  return qo_is_composite_name(qo_layer_function_name(op));
}

bool qo_skips_module(qo_builder *b, MlirOperation module, const char *call_name) {
  if (!qo_option_bool(b->options, "only-with-layers")) return false;
  qo_ops calls = qo_collect(b->arena, module, call_name);
  for (int64_t i = 0; i < calls.count; ++i)
    if (qo_is_lifted_call(calls.at[i])) return false;
  return true;
}

bool qo_is_quantizable(MlirOperation op) {
  return !QO_IS_NULL(op) && qo_attr_is(op, QO_QUANT_TRAIT_ATTR, QO_FULLY_QUANTIZABLE);
}

qo_fusion qo_layer_fusion(MlirOperation call) {
  return qo_fusion_from_name(qo_layer_function_name(call));
}

MlirOperation qo_layer_main_op(MlirOperation function) {
  if (QO_IS_NULL(function) || QO_IS_NULL(qo_block(function, 0))) return (MlirOperation){0};
  QO_FOR_EACH_OP(op, qo_block(function, 0)) {
    if (qo_layer_kind_of(op)) return op;
  }
  return (MlirOperation){0};
}

bool qo_is_in_composite(MlirOperation op) {
  MlirOperation function = qo_ancestor(op, "func.func");
  return !QO_IS_NULL(function) && qo_has_attr(function, QO_COMPOSITE_ATTR);
}

bool qo_is_layer_body(MlirOperation function) {
  const char *name = qo_symbol_name(function);
  return qo_is_composite_name(name) || qo_is_quantized_name(name);
}

MlirOperation qo_append_composite_copy(qo_builder *b, MlirOperation composite, const char *name) {
  MlirOperation copy = qo_func_clone(b, composite, name);
  qo_insert_at_end(b, mlirOperationGetBlock(composite));
  qo_move_here(b, copy);
  return copy;
}

//===--- Layers that stay in float ------------------------------------------------------------===//

static const char note_prefix[] = "stays in float: ";

// Tools read the location of a call as a bare quantization unit, so its composite holds the note.
static MlirOperation note_holder(qo_builder *b, MlirOperation op) {
  MlirOperation composite = qo_layer_function(b, op);
  return QO_IS_NULL(composite) ? op : composite;
}

void qo_note_float_reason(qo_builder *b, MlirOperation op, const char *reason) {
  if (qo_float_reason(b, op)) return;
  const char *note = qo_arena_printf(b->arena, "%s%s", note_prefix, reason);
  qo_explain(b, op, "%s", note);
  MlirOperation holder = note_holder(b, op);
  MlirLocation loc = qo_loc(holder);
  qo_set_loc(b, holder,
             mlirLocationFusedGet(b->context, 1, &loc, qo_string_attr(b->context, note)));
}

void qo_keep_in_float(qo_builder *b, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  qo_note_float_reason(b, op, qo_arena_vprintf(b->arena, format, arguments));
  va_end(arguments);
  qo_set_attr(b, op, QO_QUANT_TRAIT_ATTR, (MlirAttribute){0});
}

const char *qo_float_reason(qo_builder *b, MlirOperation op) {
  MlirLocation loc = qo_loc(note_holder(b, op));
  if (!mlirLocationIsAFused(loc)) return NULL;
  const char *note = qo_as_string(mlirLocationFusedGetMetadata(loc));
  return note && qo_str_starts_with(note, note_prefix) ? note + strlen(note_prefix) : NULL;
}
