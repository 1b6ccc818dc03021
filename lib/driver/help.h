// What quant-opt says about itself, to standard output.
#ifndef QO_LIB_DRIVER_HELP_H
#define QO_LIB_DRIVER_HELP_H

#include "quant-opt/context.h"

bool qo_asks_for_help(int argc, char **argv);
// After qo_register_command_line.
void qo_print_help(void);
// The lines of --help for a table of flags.
void qo_print_flags(const qo_option_def *table);

// The flags that print something instead of running passes.
extern const qo_option_def qo_reference_flags[];
bool qo_asks_for_reference(MlirContext context);
bool qo_print_reference(MlirContext context, qo_error *error);

#endif
