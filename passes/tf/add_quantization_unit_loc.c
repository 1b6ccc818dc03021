// Records in the location of each layer's main op which node of the user's graph it is.
#include "passes/spelling/units.h"
#include "quant-opt/description.h"
#include "quant-opt/pass.h"

#include <string.h>

typedef QO_LIST(qo_unit) unit_list;

// The name of loc("name"), or of callsite("name" at ...). NULL for any other location.
static const char *name_in(MlirLocation loc) {
  if (mlirLocationIsACallSite(loc)) loc = mlirLocationCallSiteGetCallee(loc);
  if (!mlirLocationIsAName(loc)) return NULL;
  return qo_intern(mlirLocationGetContext(loc), mlirIdentifierStr(mlirLocationNameGetName(loc)));
}

// TensorFlow's importer writes fused["OpType:", "node@function"]. Fusing such locations with each
// other strings their parts together.
static void collect_units(qo_builder *b, MlirOperation op, MlirLocation loc, unit_list *units) {
  qo_locs parts = qo_fused_locs(b->arena, loc);
  for (int64_t i = 0; i < parts.count; ++i) {
    collect_units(b, op, parts.at[i], units);
    const char *label = name_in(parts.at[i]);
    const char *node = i + 1 < parts.count ? name_in(parts.at[i + 1]) : NULL;
    if (!label || !node || !qo_str_ends_with(label, ":") || qo_str_ends_with(node, ":")) continue;
    const char *op_type = qo_arena_copy(b->arena, label, strlen(label) - 1);
    QO_PUSH(b->arena, units, qo_unit_from_name(op, op_type, node));
  }
}

// loc(fused["Conv2D:", "conv1"]) -> loc(callsite("conv1@main"("Conv2D") at "QuantizationUnit(..)"))
static bool add_quantization_unit(qo_builder *b, MlirOperation op) {
  if (!qo_in_dialect(op, "tf") ||
      (!qo_role_has_weights(qo_role_of(op)) &&
       !QO_IS_ANY(op, "tf.ResourceGather", "tf.XlaConvV2", "tf.XlaDotV2", "tf.XlaGather")))
    return false;
  qo_unit existing;
  if (qo_unit_from_loc(qo_loc(op), &existing)) return false;
  unit_list units = {0};
  collect_units(b, op, qo_loc(op), &units);
  for (int64_t i = 0; i < units.count; ++i) {
    // Of several nodes that were merged into the op, the one of its own type names it.
    if (units.count > 1 && !qo_str_eq(qo_name(op) + strlen("tf."), units.at[i].op_type)) continue;
    qo_set_loc(b, op, qo_unit_loc(b->context, units.at[i]));
    return true;
  }
  return qo_decline(b, "its location names no node, as fused[\"OpType:\", \"node\"] would");
}

const qo_pass_def qo_add_quantization_unit_loc_pass = {
    .name = "quant-add-quantization-unit-loc",
    .summary = "Record each layer's op type, node name and function in its location",
    .description =
        "Turns the location `fused[\"OpType:\", \"node@function\"]` that TensorFlow's importer "
        "gives a convolution, a matrix product or a gather into a quantization unit. Units outlast "
        "inlining and lifting; they name the layer in dumps and select it in a "
        "`UnitWiseQuantizationSpec`. A node without `@function` belongs to the function around it.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN_FOR_ANY_OP(add_quantization_unit))),
};
