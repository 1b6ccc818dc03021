// Replica groups that are given as axes of a mesh of devices, and not as a table.
#ifndef QO_DIALECTS_STABLEHLO_MESH_H
#define QO_DIALECTS_STABLEHLO_MESH_H

#include "quant-opt/op.h"

// Each has two parameters; one in brackets may be null.
extern const qo_attr_def qo_hlo_sub_axis_row, // pre_size, size
    qo_hlo_axis_ref_row,                      // name, [sub_axis_info]
    qo_hlo_mesh_axis_row,                     // name, size
    qo_hlo_mesh_row,                          // axes, [device_ids]
    qo_hlo_mesh_groups_row;                   // a mesh or its name, axes

// Null if the parameters do not suit the row.
MlirAttribute qo_hlo_mesh_part_attr(MlirContext context, const qo_attr_def *row,
                                    MlirAttribute first, MlirAttribute second);

#endif
