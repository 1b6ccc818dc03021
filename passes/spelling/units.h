// The names of layers: TensorFlow's quantization units, and what stands in for them.
#ifndef QO_PASSES_SPELLING_UNITS_H
#define QO_PASSES_SPELLING_UNITS_H

#include "quant-opt/ir.h"

// The node of the user's graph that an op came from. The strings belong to the context.
typedef struct {
  const char *op_type, *node_name, *func_name;
} qo_unit;

// Reads "node@func" or "node". In the second form the function is the one around `op`.
qo_unit qo_unit_from_name(MlirOperation op, const char *op_type, const char *name);
// callsite("node@func"("OpType") at "QuantizationUnit(...)"), as TensorFlow writes it.
MlirLocation qo_unit_loc(MlirContext context, qo_unit unit);
// Finds such a location in `loc`, itself or fused with others.
bool qo_unit_from_loc(MlirLocation loc, qo_unit *out_unit);
// What the user calls the layer of a lifted call, or any other op; no field is NULL. It is the unit
// in the op's location, else the name there, else the name of the composite or of the op.
qo_unit qo_layer_unit(MlirOperation op);
static inline const char *qo_layer_name(MlirOperation op) { return qo_layer_unit(op).node_name; }

#endif
