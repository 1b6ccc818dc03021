#include "lib/driver/crash.h"

#include "lib/ir/activity.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
// Written at start-up only.
static struct sigaction earlier_actions[NSIG];

static void say(const char *const *words) {
  for (; *words; ++words) {
    QO_UNUSED ssize_t written = write(STDERR_FILENO, *words, strlen(*words));
  }
}

static void name_culprit(qo_doing doing) {
  say(QO_NAMES("error: -", doing.pass, " crashed"));
  if (doing.rewrite && doing.rewrite->is_fold)
    say(QO_NAMES(" in the fold of '", doing.rewrite->pattern, "'"));
  else if (doing.rewrite)
    say(QO_NAMES(" in the pattern ", doing.rewrite->pattern, ", tried on a '",
                 mlirIdentifierStr(doing.rewrite->root).data, "'"));
  say(QO_NAMES("\n"));
}

static void on_fatal_signal(int number, siginfo_t *info, QO_UNUSED void *context) {
  qo_doing doing = qo_activity_now();
  if (doing.pass && *doing.pass) name_culprit(doing);
  // A fault happens again by itself, and then goes to the earlier handler.
  sigaction(number, &earlier_actions[number], NULL);
  if (info->si_code <= 0 || number == SIGTRAP) raise(number);
}

void qo_name_crashes(void) {
  struct sigaction action = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (int64_t i = 0; i < QO_COUNT(fatal_signals); ++i)
    sigaction(fatal_signals[i], &action, &earlier_actions[fatal_signals[i]]);
}
