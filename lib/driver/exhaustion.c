#include "lib/driver/exhaustion.h"

#include "lib/bridge/bridge.h"
#include "lib/support/tool.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

// Allows for what lies above main's frame, and for a large frame that leaps over the stack's end.
enum { SLACK_BYTES = 1 << 20 };

// Written at start-up only.
static struct {
  uintptr_t stack_start, stack_bytes;
  struct sigaction earlier_action;
  char own_stack[1 << 16];
} guard;

static void on_fault(int number, siginfo_t *info, QO_UNUSED void *context) {
  static const char message[] =
      "error: out of stack, since the input nests too deeply; `ulimit -s` raises the limit\n";
  if (info->si_code > 0 &&
      guard.stack_start - (uintptr_t)info->si_addr < guard.stack_bytes + SLACK_BYTES) {
    QO_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(1);
  }
  // A bug. The fault happens again, and goes to the handler that prints a stack trace.
  sigaction(number, &guard.earlier_action, NULL);
  if (info->si_code <= 0) raise(number);
}

void qo_exit_when_exhausted(void) {
  qo_bridge_on_out_of_memory(qo_out_of_memory);
  struct rlimit limit;
  stack_t stack;
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
    sigaltstack(&(stack_t){.ss_sp = guard.own_stack, .ss_size = sizeof guard.own_stack}, NULL);
  guard.stack_start = (uintptr_t)__builtin_frame_address(0);
  guard.stack_bytes = limit.rlim_cur;
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
            &guard.earlier_action);
}
