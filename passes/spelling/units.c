#include "passes/spelling/units.h"

#include "lib/formats/proto.h"
#include "lib/formats/proto/options.pb-c.h"
#include "passes/spelling/calls.h"

#include <string.h>

// A serialized QuantizationUnit stands between this and a closing parenthesis.
static const char unit_prefix[] = "QuantizationUnit(";

qo_unit qo_unit_from_name(MlirOperation op, const char *op_type, const char *name) {
  size_t length = strcspn(name, "@");
  qo_unit unit = {.op_type = op_type,
                  .node_name = qo_intern(qo_context(op), mlirStringRefCreate(name, length)),
                  .func_name = name + length + (name[length] == '@')};
  MlirOperation function = qo_ancestor(op, "func.func");
  if (!*unit.func_name && !QO_IS_NULL(function)) unit.func_name = qo_symbol_name(function);
  return unit;
}

MlirLocation qo_unit_loc(MlirContext context, qo_unit unit) {
  QO_SCRATCH(arena);
  Qo__QuantizationUnit message = QO__QUANTIZATION_UNIT__INIT;
  message.op_type = (char *)unit.op_type;
  message.node_name = (char *)unit.node_name;
  message.func_name = (char *)unit.func_name;
  qo_string bytes = qo_proto_encode(&arena, &message.base), label = {0};
  qo_string_printf(&arena, &label, "%s", unit_prefix);
  qo_string_append(&arena, &label, bytes.text, bytes.length);
  qo_string_printf(&arena, &label, ")");

  const char *node = qo_arena_printf(&arena, "%s@%s", unit.node_name, unit.func_name);
  return mlirLocationCallSiteGet(
      mlirLocationNameGet(context, qo_ref(node), qo_name_loc(context, unit.op_type)),
      mlirLocationNameGet(context, mlirStringRefCreate(label.text, label.length),
                          (MlirLocation){0}));
}

// The unit in loc("QuantizationUnit(...)"), or NULL.
static const Qo__QuantizationUnit *decode_label(qo_arena *arena, MlirLocation loc) {
  // MLIR's inliner appends the call to the label: callsite(node at callsite(label at call)).
  if (mlirLocationIsACallSite(loc)) loc = mlirLocationCallSiteGetCallee(loc);
  if (!mlirLocationIsAName(loc)) return NULL;
  MlirStringRef label = mlirIdentifierStr(mlirLocationNameGetName(loc));
  size_t skipped = strlen(unit_prefix);
  if (label.length <= skipped || memcmp(label.data, unit_prefix, skipped) != 0) return NULL;
  return qo_proto_decode(arena, &qo__quantization_unit__descriptor, label.data + skipped,
                         label.length - skipped - 1);
}

static const Qo__QuantizationUnit *find_unit(qo_arena *arena, MlirLocation loc) {
  // Other inliners wrap the whole unit: callsite(callsite(node at label) at call).
  for (; mlirLocationIsACallSite(loc); loc = mlirLocationCallSiteGetCallee(loc)) {
    const Qo__QuantizationUnit *unit = decode_label(arena, mlirLocationCallSiteGetCaller(loc));
    if (unit) return unit;
  }
  QO_FOR_EACH_OF(part, qo_fused_locs(arena, loc)) {
    const Qo__QuantizationUnit *unit = find_unit(arena, part);
    if (unit) return unit;
  }
  return NULL;
}

bool qo_unit_from_loc(MlirLocation loc, qo_unit *out_unit) {
  QO_SCRATCH(arena);
  MlirContext context = mlirLocationGetContext(loc);
  const Qo__QuantizationUnit *found = find_unit(&arena, loc);
  if (found)
    *out_unit = (qo_unit){.op_type = qo_intern(context, qo_ref(found->op_type)),
                          .node_name = qo_intern(context, qo_ref(found->node_name)),
                          .func_name = qo_intern(context, qo_ref(found->func_name))};
  return found != NULL;
}

// "Conv2D" for that op, and for the call that it was lifted into.
static const char *op_type_of(MlirOperation op) {
  const char *name = qo_fusion_from_name(qo_layer_function_name(op)).op;
  if (!name) name = qo_name(op);
  const char *dot = strchr(name, '.');
  return dot ? dot + 1 : name;
}

qo_unit qo_layer_unit(MlirOperation op) {
  qo_unit unit;
  if (qo_unit_from_loc(qo_loc(op), &unit)) return unit;
  const char *name = qo_loc_name(qo_loc(op));
  if (!name) name = qo_layer_function_name(op);
  return qo_unit_from_name(op, op_type_of(op), name ? name : qo_name(op));
}
