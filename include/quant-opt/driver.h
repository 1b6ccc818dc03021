// For tools and embedders: contexts, reading modules, and quant-opt's own main.
#ifndef QO_DRIVER_H
#define QO_DRIVER_H

#include "quant-opt/ir.h"

#ifdef __cplusplus
extern "C" {
#endif

// Registers quant-opt's dialects, passes and flags. Call it once, before anything else.
void qo_register_everything(void);

// What a plugin defines, for --load-pass-plugin. It calls qo_register_pass, qo_register_dialect and
// qo_register_flags.
void qo_plugin_register(void);

// A context that knows the registered dialects and prints diagnostics to standard error, with
// their source lines. The caller destroys it with mlirContextDestroy.
MlirContext qo_context_create(void);

// Reads and verifies text or bytecode from a file, or from standard input for "-". Functions
// without a module get one. The caller destroys the module; it is null after an error.
MlirModule qo_module_read(MlirContext context, const char *path);
// The same from memory, which need not outlive the call. Errors call it `name`.
MlirModule qo_module_parse(MlirContext context, MlirStringRef bytes, const char *name);

// quant-opt's command line, with all that is registered. Returns the exit status.
int qo_opt_main(int argc, char **argv);

#ifdef __cplusplus
}
#endif
#endif
