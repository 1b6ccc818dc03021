// Doing without a tf.XlaCallModule whose entry function stands in the module.
#ifndef QO_PASSES_STABLEHLO_ENTRY_CALL_H
#define QO_PASSES_STABLEHLO_ENTRY_CALL_H

#include "dialects/tf/xla_call_module.h"
#include "quant-opt/pass.h"

// The function that the op's `_entry_function` names. Null if there is none, or it has no body.
MlirOperation qo_entry_function(qo_builder *b, MlirOperation call);
// Whether the op passes `entry` nothing but a platform index and its operands, and gets back
// nothing but its results. Says for --explain why not.
bool qo_entry_is_plain(qo_builder *b, MlirOperation call, MlirOperation entry);

// For a plain entry. Both insert a tf.Cast where two types differ, as they do when the entry has
// dynamic shapes. The first makes a constant for the platform index, before the op.
qo_values qo_entry_arguments(qo_builder *b, MlirOperation call, MlirOperation entry);

#endif
