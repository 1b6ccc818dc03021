// Small questions about values and functions that many passes ask.
#ifndef QO_PASSES_QUANTIZE_MATCHING_H
#define QO_PASSES_QUANTIZE_MATCHING_H

#include "quant-opt/ir.h"

// Whether any user of `value` is a `name`, and whether no user is anything else.
bool qo_has_user(MlirValue value, const char *name);
bool qo_has_only_users(MlirValue value, const char *name);

// Whether `value`, which may be null, holds signless or signed integers of that many bits.
bool qo_holds_signed(MlirValue value, int64_t bits);

// The only block of a func.func, if it ends in func.return. Else null, also for any other op.
MlirBlock qo_straight_body(MlirOperation func);

#endif
