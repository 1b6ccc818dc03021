// For tools and embedders: contexts, reading modules, and quant-opt's own main.
#ifndef QO_DRIVER_H
#define QO_DRIVER_H

#include "quant-opt/context.h"
#include "quant-opt/op.h"
#include "quant-opt/reader.h"

QO_BEGIN_C

// Registers quant-opt's dialects, formats, passes and flags. Call it once, before anything else.
void qo_register_everything(void);

// What a plugin defines, for --load-pass-plugin. It calls qo_register_pass, qo_register_dialect,
// qo_register_format and qo_register_flags.
void qo_plugin_register(void);

// quant-opt's command line, with all that is registered. Returns the exit status. This is a tool's
// `main`: it alone installs signal handlers, and it exits on --help and when memory runs out.
int qo_opt_main(int argc, char **argv);

QO_END_C
#endif
