// Portable artifacts: StableHLO as VHLO, in the bytecode of a chosen version.
//
// Every function here that fails has reported an error, at the op that caused it if there is one.
// The ops of a module whose conversion failed are of both dialects.
#ifndef QO_DIALECTS_VHLO_ARTIFACT_H
#define QO_DIALECTS_VHLO_ARTIFACT_H

#include "dialects/vhlo/version.h"
#include "quant-opt/builder.h"

bool qo_vhlo_is_present(MlirOperation module);
// Turns the ops of VHLO within `module`, of any version, into StableHLO. Does not verify them.
bool qo_vhlo_import(qo_builder *b, MlirOperation module);
// Turns `module`, which holds functions of StableHLO ops, into the VHLO of `target`.
bool qo_vhlo_export(qo_builder *b, MlirOperation module, qo_vhlo_version target);

// For a module that was just read, in case it is an artifact: imports and verifies it.
bool qo_vhlo_unpack(MlirModule module);
// The same, and then drops what is only for other platforms than the CPU.
bool qo_vhlo_unpack_to_run(MlirModule module);
// Exports `module`, and writes it into a string that belongs to the builder's arena.
bool qo_vhlo_pack(qo_builder *b, MlirOperation module, qo_vhlo_version target,
                  qo_string *out_bytes);

#endif
