// MHLO's attributes and types, which are StableHLO's under another prefix.
#ifndef QO_DIALECTS_MHLO_ATTRS_H
#define QO_DIALECTS_MHLO_ATTRS_H

#include "quant-opt/op.h"

typedef enum { QO_AS_STABLEHLO, QO_AS_MHLO } qo_hlo_spelling;

// Once, before any function below. Gives `dialect` its attributes and types, which `arena` holds.
void qo_mhlo_derive_attrs(qo_arena *arena, qo_dialect_def *dialect);

// With each attribute and type of the two dialects that they hold, at any depth, in that spelling.
MlirAttribute qo_respell_attr(MlirAttribute attr, qo_hlo_spelling to);
MlirType qo_respell_type(MlirType type, qo_hlo_spelling to);
// The same for the attribute `name` of an op. Of the lists that its row has, StableHLO writes
// array<i64: 1, 2> where MHLO writes dense<[1, 2]>.
MlirAttribute qo_respell_op_attr(const qo_op_def *row, const char *name, MlirAttribute attr,
                                 qo_hlo_spelling to);
// What an MHLO op asks for, where StableHLO's asks for `kind`.
const qo_attr_kind *qo_mhlo_kind(const qo_attr_kind *kind);

#endif
