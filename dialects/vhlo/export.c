// From StableHLO to the VHLO of a target version.
#include "dialects/vhlo/artifact.h"

#include "dialects/common/rebuild.h"
#include "dialects/vhlo/ops.h"
#include "dialects/vhlo/properties.h"

//===--- Locations ----------------------------------------------------------------------------===//

// Readers before 1.9.0 do not know file:1:2 to 3:4, so each such range becomes its start.
static MlirLocation without_ranges(qo_builder *b, qo_map *known, MlirLocation loc) {
  MlirLocation result = {qo_map_get(known, loc.ptr)};
  if (!QO_IS_NULL(result)) return result;
  result = loc;
  if (mlirLocationIsAFileLineColRange(loc)) {
    result = mlirLocationFileLineColGet(
        b->context, mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(loc)),
        (unsigned)mlirLocationFileLineColRangeGetStartLine(loc),
        (unsigned)mlirLocationFileLineColRangeGetStartColumn(loc));
  } else if (mlirLocationIsAName(loc)) {
    result = mlirLocationNameGet(b->context, mlirIdentifierStr(mlirLocationNameGetName(loc)),
                                 without_ranges(b, known, mlirLocationNameGetChildLoc(loc)));
  } else if (mlirLocationIsACallSite(loc)) {
    result = mlirLocationCallSiteGet(without_ranges(b, known, mlirLocationCallSiteGetCallee(loc)),
                                     without_ranges(b, known, mlirLocationCallSiteGetCaller(loc)));
  } else if (mlirLocationIsAFused(loc)) {
    int64_t count = mlirLocationFusedGetNumLocations(loc);
    MlirLocation *parts = QO_NEW(b->arena, MlirLocation, count);
    mlirLocationFusedGetLocations(loc, parts);
    for (int64_t i = 0; i < count; ++i) parts[i] = without_ranges(b, known, parts[i]);
    result = mlirLocationFusedGet(b->context, count, parts, mlirLocationFusedGetMetadata(loc));
  }
  qo_map_set(b->arena, known, loc.ptr, (void *)result.ptr);
  return result;
}

static void remove_ranges(qo_builder *b, qo_map *known, MlirOperation op) {
  qo_set_loc(b, op, without_ranges(b, known, qo_loc(op)));
  qo_values values = qo_defined_values(b->arena, op);
  for (int64_t i = qo_result_count(op); i < values.count; ++i)
    mlirBlockArgumentSetLocation(values.at[i],
                                 without_ranges(b, known, mlirValueGetLocation(values.at[i])));
}

//===--- Ops ----------------------------------------------------------------------------------===//

// The newest row that the target has, if it can hold what `op` has besides attributes. Else NULL.
static const qo_op_def *choose_row(const qo_vhlo_gate *gate, MlirOperation op, qo_error *error) {
  const qo_op_def *row = qo_vhlo_oldest_row(qo_name(op)), *next;
  if (!row) {
    qo_fail(error, "an artifact holds only functions and the ops of StableHLO");
    return NULL;
  }
  if (!qo_vhlo_require(gate, qo_vhlo_row_since(row), "the op", error)) return NULL;
  while ((next = qo_vhlo_next_row(row)) && qo_vhlo_row_since(next) <= gate->target) row = next;

  const qo_vhlo_op *details = row->details;
  bool fits = true;
  if (next && details->takes_one_operand && qo_operand_count(op) != 1)
    fits = qo_vhlo_require(gate, qo_vhlo_row_since(next), "more than one operand", error);
  if (next && mlirOperationGetNumRegions(op) != row->regions)
    fits = qo_vhlo_require(gate, qo_vhlo_row_since(next), "a region", error);
  for (int64_t i = 0; fits && details->promotes_since && i < qo_result_count(op); ++i)
    if (!QO_SAME(qo_element_type(qo_vhlo_unwrap_type(qo_operand_type(op, i))),
                 qo_element_type(qo_result_type(op, i))))
      fits = qo_vhlo_require(gate, details->promotes_since, "reducing in a wider type", error);
  return fits ? row : NULL;
}

static bool export_op(qo_builder *b, qo_vhlo_gate *gate, MlirOperation op, qo_error *error) {
  const qo_op_def *row = choose_row(gate, op, error);
  qo_attrs attrs;
  if (!row || !qo_vhlo_export_attrs(gate, op, row, &attrs, error)) return false;
  QO_FOR_EACH_OF(value, qo_defined_values(b->arena, op)) {
    MlirType type = qo_vhlo_admit_type(gate, qo_type(value), error);
    if (QO_IS_NULL(type)) return false;
    qo_set_type(b, value, type);
  }
  qo_rebuild_as(b, op, row->name, attrs);
  return true;
}

bool qo_vhlo_export(qo_builder *b, MlirOperation module, qo_vhlo_version target) {
  qo_vhlo_gate gate = {target, b->arena};
  qo_map known_locations = {0};
  bool has_ranges = target >= QO_VHLO_VERSION(1, 9);
  if (!has_ranges) remove_ranges(b, &known_locations, module);
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL)) {
    if (!has_ranges) remove_ranges(b, &known_locations, op);
    qo_error error;
    if (!qo_is(op, "builtin.module") && !export_op(b, &gate, op, &error))
      return qo_op_error(op, "cannot be serialized: %s", error.message);
  }
  return true;
}

bool qo_vhlo_pack(qo_builder *b, MlirOperation module, qo_vhlo_version target,
                  qo_string *out_bytes) {
  return qo_vhlo_export(b, module, target) &&
         qo_bytecode_write(b->arena, module, qo_vhlo_bytecode_version(target),
                           qo_vhlo_producer(b->arena, target), out_bytes);
}
