// The dialects, passes, flags and plugins that have been registered, in that order.
#ifndef QO_LIB_IR_REGISTRY_H
#define QO_LIB_IR_REGISTRY_H

#include "quant-opt/pass.h"

// Loading dialects is most of a short run, so a pass can name the families of dialects whose ops it
// makes, one bit each. A dialect of no family is loaded for every pass, and the parser loads those
// of the input.
#define QO_EVERY_FAMILY UINT32_MAX
void qo_register_dialect_of(uint32_t family, const qo_dialect_def *def);
void qo_register_pass_making(uint32_t families, const qo_pass_def *def);
// Loads what `pass` needs, or what any pass could if that is NULL.
void qo_load_needed_dialects(MlirContext context, const qo_pass_def *pass);

// Loads those that `is_demanded` asks for under the flags of `context`.
void qo_load_demanded_dialects(MlirContext context);

// `path` is as the user gave it, and must be static.
void qo_register_plugin(const char *path);
// Every registered flag, at its default.
const qo_options *qo_default_flags(void);

// NULL past the end.
const char *qo_registered_plugin(int64_t index);
const qo_dialect_def *qo_registered_dialect(int64_t index);
const qo_pass_def *qo_registered_pass(int64_t index);

#endif
