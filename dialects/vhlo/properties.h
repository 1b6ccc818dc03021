// Between the attributes of a StableHLO op and those of one version of it in VHLO.
//
// VHLO spells out what StableHLO leaves to defaults, and has one property for each member of a
// structure such as #stablehlo.gather. So an older version differs only in the properties that it
// lacks: an upgrade leaves those at their defaults, and a downgrade demands that they are.
#ifndef QO_DIALECTS_VHLO_PROPERTIES_H
#define QO_DIALECTS_VHLO_PROPERTIES_H

#include "dialects/vhlo/forms.h"

// The attributes for the StableHLO op that `op`, which is of VHLO, stands for. The list
// belongs to `arena`.
bool qo_vhlo_import_attrs(qo_arena *arena, MlirOperation op, qo_attrs *out_attrs, qo_error *error);
// The attributes for the op of `row` that stands for `op`. The list belongs to the gate's arena.
bool qo_vhlo_export_attrs(qo_vhlo_gate *gate, MlirOperation op, const qo_op_def *row,
                          qo_attrs *out_attrs, qo_error *error);

#endif
