// Shardy's annotations, as JAX writes them. They say how a program is spread over devices, which
// changes none of its results, so they are kept as text and not interpreted.
#ifndef QO_DIALECTS_SDY_SDY_H
#define QO_DIALECTS_SDY_SDY_H

#include "quant-opt/bytecode.h"
#include "quant-opt/op.h"

// The one parameter of each is its text after the mnemonic, with a space after each comma and
// nowhere else.
extern const qo_attr_def qo_sdy_manual_axes_row, qo_sdy_mesh_row, qo_sdy_op_sharding_rule_row,
    qo_sdy_sharding_row, qo_sdy_sharding_per_value_row;
// Reads Shardy's own encoding, and writes text, which Shardy reads too.
extern const qo_bytecode_codec qo_sdy_codec;

bool qo_sdy_is_attr(MlirAttribute attr);
// Removes the meshes, shardings and constraints within `module`, with a warning at each mesh that
// has axes. A manual computation, whose body is that of one device, stays.
void qo_sdy_remove_annotations(qo_builder *b, MlirOperation module);

#endif
