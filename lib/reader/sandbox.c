#include "lib/reader/sandbox.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/context.h"
#include "lib/ir/validity.h"
#include "quant-opt/ir.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SANDBOX_NAME "<bytecode>"
enum { LARGE_FILE = 8 << 20 };

// The child gets a size and that many bytes, and answers with this.
typedef struct {
  bool is_unreadable;
  qo_error error;
} verdict;

static bool send_all(int socket, const void *bytes, size_t size) {
  for (const char *at = bytes, *end = at + size; at < end;) {
    ssize_t sent = TEMP_FAILURE_RETRY(send(socket, at, (size_t)(end - at), MSG_NOSIGNAL));
    if (sent <= 0) return false;
    at += sent;
  }
  return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
  for (char *at = bytes, *end = at + size; at < end;) {
    ssize_t received = TEMP_FAILURE_RETRY(recv(socket, at, (size_t)(end - at), 0));
    if (received <= 0) return false;
    at += received;
  }
  return true;
}

//===--- The child ----------------------------------------------------------------------------===//

static void set_limit(unsigned resource, rlim_t value) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0) return;
  limit.rlim_cur = QO_MIN(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

// 0 if the system does not tell.
static size_t bytes_mapped(void) {
  char pages[32] = {0};
  int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  bool is_known = read(file, pages, sizeof pages - 1) > 0;
  close(file);
  return is_known ? strtoul(pages, NULL, 10) * (size_t)getpagesize() : 0;
}

// Both limits are many times what a sound file of that size takes.
static void allow_for(size_t size) {
  set_limit(RLIMIT_CPU, (rlim_t)(clock() / CLOCKS_PER_SEC) + 3 + size / 200000);
  size_t mapped = bytes_mapped();
  if (mapped) set_limit(RLIMIT_AS, mapped + ((size_t)256 << 20) + 200 * size);
}

// LLVM's handlers and last words would only mislead.
static void die_quietly(void) {
  static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXCPU};
  for (int64_t i = 0; i < QO_COUNT(fatal_signals); ++i) signal(fatal_signals[i], SIG_DFL);
  close(STDERR_FILENO);
  set_limit(RLIMIT_CORE, 0);
}

// The reader reports at the file itself, and the verifier at the ops.
static MlirLogicalResult keep_first_error(MlirDiagnostic diagnostic, void *data) {
  verdict *result = data;
  MlirLocation loc = mlirDiagnosticGetLocation(diagnostic);
  MlirLocation file =
      mlirLocationFileLineColGet(mlirLocationGetContext(loc), qo_ref(SANDBOX_NAME), 0, 0);
  if (!result->is_unreadable && QO_SAME(loc, file) &&
      mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError) {
    result->is_unreadable = true;
    qo_append_diagnostic(&result->error, diagnostic);
  }
  return mlirLogicalResultSuccess();
}

static void discard_text(QO_UNUSED MlirStringRef text, QO_UNUSED void *data) {}

static bool nests_within(MlirOperation op, int64_t levels) {
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    if (levels <= 0) return false;
    MlirBlock block = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, i));
    for (; !QO_IS_NULL(block); block = mlirBlockGetNextInRegion(block))
      QO_FOR_EACH_OP(inner, block)
        if (!nests_within(inner, levels - 1)) return false;
  }
  return true;
}

bool qo_check_nesting(MlirModule module, int64_t limit, qo_error *error) {
  return nests_within(mlirModuleGetOperation(module), limit) ||
         qo_fail(error, "regions nest more than %" PRId64 " deep; --max-nesting raises the limit",
                 limit);
}

static void read_and_use(MlirContext context, MlirStringRef bytes, int64_t max_nesting,
                         verdict *result) {
  MlirModule module = qo_bridge_parse_module(context, bytes, SANDBOX_NAME);
  if (QO_IS_NULL(module)) return;
  if (!qo_check_nesting(module, max_nesting, &result->error)) {
    result->is_unreadable = true;
    mlirModuleDestroy(module);
    return;
  }
  // The reader also makes builtin attributes unchecked, which shows when they are first used.
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsPrintGenericOpForm(flags);
  mlirOpPrintingFlagsElideLargeElementsAttrs(flags, 16);
  mlirOpPrintingFlagsElideLargeResourceString(flags, 16);
  mlirOperationPrintWithFlags(mlirModuleGetOperation(module), flags, discard_text, NULL);
  mlirOpPrintingFlagsDestroy(flags);
  mlirModuleDestroy(module);
}

static _Noreturn void serve(int socket, int64_t max_nesting) {
  die_quietly();
  // What the child can read and print then leaves room for the passes.
  struct rlimit stack;
  if (getrlimit(RLIMIT_STACK, &stack) == 0) set_limit(RLIMIT_STACK, stack.rlim_cur / 2);
  verdict result;
  MlirContext context = qo_serial_context_create();
  mlirContextSetAllowUnregisteredDialects(context, true);
  mlirContextAttachDiagnosticHandler(context, keep_first_error, &result, NULL);
  for (size_t size; receive_all(socket, &size, sizeof size);) {
    allow_for(size);
    result = (verdict){0};
    char *bytes = calloc(1, size + 1); // The parser needs a NUL after them.
    if (!bytes || !receive_all(socket, bytes, size)) _exit(1);
    read_and_use(context, mlirStringRefCreate(bytes, size), max_nesting, &result);
    free(bytes);
    if (!send_all(socket, &result, sizeof result)) break;
  }
  _exit(0);
}

//===--- The parent ---------------------------------------------------------------------------===//

static bool start(qo_sandbox *sandbox, int64_t max_nesting) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
  pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    serve(ends[1], max_nesting);
  }
  close(ends[1]);
  if (child > 0)
    *sandbox = (qo_sandbox){child, ends[0]};
  else
    close(ends[0]);
  return child > 0;
}

void qo_sandbox_end(qo_sandbox *sandbox) {
  if (!sandbox->child) return;
  shutdown(sandbox->socket, SHUT_RDWR); // Closing would not do: a later child may hold a copy.
  close(sandbox->socket);
  TEMP_FAILURE_RETRY(waitpid(sandbox->child, NULL, 0));
  *sandbox = (qo_sandbox){0};
}

bool qo_sandbox_read(qo_sandbox *sandbox, MlirStringRef bytes, int64_t max_nesting,
                     qo_error *error) {
  if (!sandbox->child && !start(sandbox, max_nesting)) return true;
  verdict result = {0};
  bool survived = send_all(sandbox->socket, &bytes.length, sizeof bytes.length) &&
                  send_all(sandbox->socket, bytes.data, bytes.length) &&
                  receive_all(sandbox->socket, &result, sizeof result);
  // The child keeps the constants that it has read.
  if (!survived || bytes.length > LARGE_FILE) qo_sandbox_end(sandbox);
  if (!survived)
    return qo_fail(error,
                   "this bytecode is corrupt: its counts, references or depth are impossible");
  return !result.is_unreadable ||
         qo_fail(error, "cannot read this bytecode: %s", result.error.message);
}
