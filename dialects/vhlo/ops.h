// VHLO's ops: one row for each version of each op.
//
// "vhlo.gather_v2" stands for "stablehlo.gather". The row lists its properties, all of which are
// required, in the order of the bytecode. Nothing else is verified until it is StableHLO again.
#ifndef QO_DIALECTS_VHLO_OPS_H
#define QO_DIALECTS_VHLO_OPS_H

#include "dialects/vhlo/version.h"
#include "quant-opt/op.h"

// The `details` of a row.
typedef struct {
  qo_vhlo_version since;
  // Where a version allowed more of an op without giving it a new row.
  qo_vhlo_version promotes_since; // Its results may have wider elements than its inputs.
  bool takes_one_operand;
} qo_vhlo_op;

// The oldest row for an op of StableHLO or for func.func, func.call or func.return. Else NULL.
const qo_op_def *qo_vhlo_oldest_row(const char *name);
// The next version of the same op, or NULL.
const qo_op_def *qo_vhlo_next_row(const qo_op_def *row);
// The first version from `row` on that has this property, or NULL.
const qo_op_def *qo_vhlo_row_with(const qo_op_def *row, const char *property);
qo_vhlo_version qo_vhlo_row_since(const qo_op_def *row);
// "gather" for vhlo.gather_v2.
MlirStringRef qo_vhlo_row_stem(const qo_op_def *row);

// The custom syntax of vhlo.func_v1.
bool qo_vhlo_parse_func(qo_parser *p);
void qo_vhlo_print_func(qo_printer *p, MlirOperation func);
bool qo_vhlo_func_is_printable(MlirOperation func);

#endif
