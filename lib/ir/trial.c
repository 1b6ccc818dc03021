#include "lib/ir/trial.h"

#include "lib/bridge/bridge.h"
#include "quant-opt/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRIAL_NAME "<bytecode>"

// What the child sends back. It fits into a pipe's buffer, and so arrives whole or not at all.
typedef struct {
  bool is_unreadable;
  qo_error error;
} verdict;

//===--- The child ---------------------------------------------------------------------------===//

static void lower_limit(int resource, rlim_t value) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur < value) return;
  setrlimit(resource, &(struct rlimit){value, value});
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
static void confine(size_t size) {
  static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXCPU};
  for (int64_t i = 0; i < QO_COUNT(fatal_signals); ++i) signal(fatal_signals[i], SIG_DFL);
  close(STDERR_FILENO); // LLVM's last words would only mislead.
  lower_limit(RLIMIT_CORE, 0);
  lower_limit(RLIMIT_CPU, 2 + size / 200000);
  size_t mapped = bytes_mapped();
  if (mapped) lower_limit(RLIMIT_AS, mapped + ((size_t)256 << 20) + 200 * size);
}

static void append_text(MlirStringRef text, void *data) {
  qo_error *error = data;
  qo_fail(error, "%s%.*s", error->message, (int)QO_MIN(text.length, sizeof error->message),
          text.data);
}

// The reader reports at the file itself, and the verifier at the ops.
static MlirLogicalResult keep_first_error(MlirDiagnostic diagnostic, void *data) {
  verdict *result = data;
  MlirLocation loc = mlirDiagnosticGetLocation(diagnostic);
  MlirLocation file =
      mlirLocationFileLineColGet(mlirLocationGetContext(loc), qo_ref(TRIAL_NAME), 0, 0);
  if (!result->is_unreadable && QO_SAME(loc, file) &&
      mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError) {
    result->is_unreadable = true;
    mlirDiagnosticPrint(diagnostic, append_text, &result->error);
  }
  return mlirLogicalResultSuccess();
}

static void discard_text(QO_UNUSED MlirStringRef text, QO_UNUSED void *data) {}

static _Noreturn void run_child(MlirStringRef bytes, int pipe_end) {
  confine(bytes.length);
  verdict result = {0};
  MlirContext context = qo_context_create();
  mlirContextEnableMultithreading(context, false);
  mlirContextSetAllowUnregisteredDialects(context, true);
  mlirContextAttachDiagnosticHandler(context, keep_first_error, &result, NULL);
  MlirModule module = qo_bridge_parse_module(context, bytes, TRIAL_NAME);
  if (!QO_IS_NULL(module)) {
    // The reader also makes builtin attributes unchecked, which shows when they are first used.
    MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
    mlirOpPrintingFlagsPrintGenericOpForm(flags);
    mlirOpPrintingFlagsElideLargeElementsAttrs(flags, 16);
    mlirOpPrintingFlagsElideLargeResourceString(flags, 16);
    mlirOperationPrintWithFlags(mlirModuleGetOperation(module), flags, discard_text, NULL);
  }
  _exit(write(pipe_end, &result, sizeof result) < 0);
}

//===--- The parent --------------------------------------------------------------------------===//

// False if the child died first.
static bool await_verdict(pid_t child, int pipe_end, verdict *out_verdict) {
  ssize_t received = TEMP_FAILURE_RETRY(read(pipe_end, out_verdict, sizeof *out_verdict));
  TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
  return received == sizeof *out_verdict;
}

bool qo_try_bytecode(MlirStringRef bytes, qo_error *error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return true;
  pid_t child = fork();
  if (child == 0) run_child(bytes, ends[1]);
  close(ends[1]);
  verdict result = {0};
  bool survived = child < 0 || await_verdict(child, ends[0], &result);
  close(ends[0]);
  if (!survived)
    return qo_fail(error, "this bytecode is corrupt: its counts or references are impossible");
  return !result.is_unreadable ||
         qo_fail(error, "cannot read this bytecode: %s", result.error.message);
}
