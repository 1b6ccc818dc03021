// MLIR's reader of bytecode trusts the counts and references in a file: a corrupt one makes it
// crash, loop, or take all memory. So a child process reads each file first, within limits.
#ifndef QO_LIB_READER_SANDBOX_H
#define QO_LIB_READER_SANDBOX_H

#include "quant-opt/support.h"

#include "mlir-c/IR.h"

#include <sys/types.h>

// One child for any number of files, since starting one takes longer the larger the process is.
// Start from {0}.
typedef struct {
  pid_t child;
  int socket;
} qo_sandbox;

// Fails if MLIR cannot read `bytes`. IR that is read but invalid passes, and so does everything if
// no process can be started. Call it while no other thread works with MLIR. After a failure, end
// the sandbox: MLIR may have written past its tables before it noticed.
bool qo_sandbox_read(qo_sandbox *sandbox, MlirStringRef bytes, int64_t max_nesting,
                     qo_error *error);
// Ends the child, if there is one. The sandbox can be used again.
void qo_sandbox_end(qo_sandbox *sandbox);

// Of the regions in a module that was read.
bool qo_check_nesting(MlirModule module, int64_t limit, qo_error *error);

#endif
