// Rewriting the ops of MHLO as StableHLO's, and back.
#ifndef QO_DIALECTS_MHLO_RESPELL_H
#define QO_DIALECTS_MHLO_RESPELL_H

#include "quant-opt/pass.h"

// The dialect's `wrap_pass` hook. The pass sees StableHLO. What was all MHLO is so again
// afterwards, with the ops that the pass made; a mix of the two stays StableHLO.
bool qo_mhlo_wrap_pass(qo_builder *b, MlirOperation anchor, const qo_pass_def *pass,
                       bool (*run)(qo_builder *b, MlirOperation anchor));

#endif
