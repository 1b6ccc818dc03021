// The files that quant-opt's command line names, besides its output.
#ifndef QO_LIB_DRIVER_OPT_FILES_H
#define QO_LIB_DRIVER_OPT_FILES_H

#include "lib/support/run_files.h"
#include "quant-opt/context.h"

#define QO_MODULE_ROLE "the module"

// Adds them to the context's run, before anything is written.
bool qo_add_command_line_files(MlirContext context, const char *input, int argc, char **argv,
                               qo_error *error);

#endif
