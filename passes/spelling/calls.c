#include "passes/spelling/calls.h"

#include "dialects/tf/graph.h"
#include "lib/formats/dump.h"

#define FULLY_QUANTIZABLE "fully_quantizable"

// Quantized functions take these attributes over, so those left at their default are written out.
static void add_attr_map(qo_builder *b, MlirOperation op) {
  const char *const *names = qo_mapped_attrs(qo_name(op));
  qo_string map = {0};
  for (int i = 0; names && names[i]; ++i) {
    qo_set_attr(b, op, names[i], qo_attr(op, names[i]));
    qo_string_printf(b->arena, &map, "%s%d:%s", i ? "," : "", i, names[i]);
  }
  if (map.text) qo_set_attr(b, op, QO_ATTR_MAP_ATTR, qo_string_attr(b->context, map.text));
}

MlirOperation qo_build_lifted_call(qo_builder *b, qo_call_kind kind, MlirOperation composite,
                                   MlirOperation main, qo_values operands) {
  const char *name = qo_symbol_name(composite);
  qo_types results = qo_function_results(b->arena, qo_func_type(composite));
  qo_set_attr(b, composite, QO_COMPOSITE_ATTR, mlirUnitAttrGet(b->context));
  MlirOperation call;
  if (kind == QO_TF_CALL) {
    add_attr_map(b, main);
    call = qo_tf_create_call(b, name, results, operands);
  } else {
    call = qo_tf_build_xla_call_module(b, composite, results, operands, QO_NAMES("CPU"));
    qo_set_attr(b, call, QO_ORIGINAL_ENTRY_FUNCTION_ATTR, qo_string_attr(b->context, name));
  }
  qo_set_quantizable(b, call, true);
  return call;
}

MlirOperation qo_call_own_composite(qo_builder *b, MlirOperation call, const char *name) {
  MlirOperation composite = qo_layer_function(b, call), copy = qo_func_clone(b, composite, name);
  qo_insert_at_end(b, mlirOperationGetBlock(composite));
  qo_move_here(b, copy);
  name = qo_symbol_name(copy);
  bool is_xla = qo_is_call_of_kind(call, QO_XLA_CALL);
  qo_set_attr(b, call, is_xla ? QO_ENTRY_FUNCTION_ATTR : "f", qo_symbol_attr(b->context, name));
  if (is_xla)
    qo_set_attr(b, call, QO_ORIGINAL_ENTRY_FUNCTION_ATTR, qo_string_attr(b->context, name));
  return copy;
}

bool qo_is_call_of_kind(MlirOperation op, qo_call_kind kind) {
  if (kind == QO_IN_PLACE) return qo_has_attr(op, QO_IN_PLACE_ATTR);
  return qo_is(op, kind == QO_TF_CALL ? "tf.PartitionedCall" : "tf.XlaCallModule");
}

const char *qo_layer_function_name(MlirOperation call) {
  if (qo_is_call_of_kind(call, QO_TF_CALL)) return qo_callee_name(call);
  if (!qo_is_call_of_kind(call, QO_XLA_CALL)) return NULL;
  const char *original = qo_attr_string(call, QO_ORIGINAL_ENTRY_FUNCTION_ATTR);
  return original ? original : qo_as_symbol(qo_attr(call, QO_ENTRY_FUNCTION_ATTR));
}

MlirOperation qo_layer_function(qo_builder *b, MlirOperation call) {
  const char *entry = qo_as_symbol(qo_attr(call, QO_ENTRY_FUNCTION_ATTR));
  MlirOperation function = qo_lookup(b, call, entry ? entry : qo_layer_function_name(call));
  return qo_is(function, QO_FUNC) ? function : (MlirOperation){0};
}

bool qo_is_lifted_call(MlirOperation op) {
  return qo_is_composite_name(qo_layer_function_name(op));
}

bool qo_is_layer_site(MlirOperation op) {
  return qo_is_lifted_call(op) || qo_is_call_of_kind(op, QO_IN_PLACE);
}

const char *qo_layer_key(MlirOperation op) {
  const char *own = qo_as_string(qo_attr(op, QO_IN_PLACE_ATTR));
  return own ? own : qo_layer_function_name(op);
}

bool qo_is_in_composite(MlirOperation op) {
  MlirOperation function = qo_ancestor(op, QO_FUNC);
  return !QO_IS_NULL(function) && qo_has_attr(function, QO_COMPOSITE_ATTR);
}

bool qo_is_layer_body(MlirOperation function) {
  const char *name = qo_symbol_name(function);
  return qo_is_composite_name(name) || qo_is_quantized_name(name);
}

bool qo_is_quantizable(MlirOperation op) {
  return !QO_IS_NULL(op) && qo_attr_is(op, QO_QUANT_TRAIT_ATTR, FULLY_QUANTIZABLE);
}

void qo_set_quantizable(qo_builder *b, MlirOperation op, bool is_quantizable) {
  qo_set_attr(b, op, QO_QUANT_TRAIT_ATTR,
              is_quantizable ? qo_string_attr(b->context, FULLY_QUANTIZABLE) : (MlirAttribute){0});
}

bool qo_is_dump(MlirOperation op) { return qo_is(op, "tf.DumpTensor"); }

bool qo_is_float_dump(MlirOperation op) {
  return qo_is_dump(op) && qo_attr_is(op, "file_name", QO_UNQUANTIZED_DUMP_FILE);
}
