#include "lib/debug/fuzz/trial.h"

#include "lib/debug/numerics/check.h"
#include "lib/ir/files.h"
#include "lib/ir/validity.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// Of processor time, for one mutant.
enum { MAX_SECONDS = 120 };

struct qo_trial {
  qo_trial_plan plan;
  qo_error *last_error; // Shared with the parent.
};

void *qo_shared_memory_create(size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

void qo_shared_memory_destroy(void *memory, size_t size) {
  if (memory) munmap(memory, size);
}

//===--- The child ----------------------------------------------------------------------------===//

// Stands before the tool's own watch, whose refusals are the failures that count.
typedef struct {
  qo_pass_watch watch;
  qo_pass_watch *inner;
  qo_census *census;
  bool has_failed;
  int64_t depth;
  MlirOperation input; // A copy of the module as the latest outermost pass got it.
} referee;

static bool tell(qo_pass_watch *watch, qo_pass_event event, MlirOperation anchor,
                 const qo_pass_def *def, const char *text) {
  referee *r = (referee *)watch;
  if (r->census && event == QO_PASS_BEGINS) qo_census_add_pass(r->census, def);
  if (event == QO_PASS_BEGINS && r->depth == 0 && !r->has_failed) {
    if (!QO_IS_NULL(r->input)) mlirOperationDestroy(r->input);
    r->input = mlirOperationClone(anchor);
  }
  r->depth += event == QO_PASS_BEGINS ? 1 : -1;
  bool ok = r->inner->tell(r->inner, event, anchor, def, text);
  r->has_failed |= !ok;
  return ok;
}

static void dismiss(qo_pass_watch *watch) {
  qo_pass_watch *inner = ((referee *)watch)->inner;
  inner->destroy(inner);
}

static MlirLogicalResult keep_error(MlirDiagnostic diagnostic, void *data) {
  const qo_trial *trial = data;
  if (mlirDiagnosticGetSeverity(diagnostic) != MlirDiagnosticError)
    return mlirLogicalResultSuccess();
  *trial->last_error->message = '\0';
  qo_append_diagnostic(trial->last_error, diagnostic);
  return trial->plan.shows_errors ? mlirLogicalResultFailure() : mlirLogicalResultSuccess();
}

// Its types or attributes contradict each other in a way that only a run shows.
static bool is_meaningless(MlirOperation module) {
  qo_arena arena = {0};
  qo_ops funcs = qo_checked_functions(&arena, module);
  bool has_meaning = funcs.count == 0;
  for (int64_t i = 0; !has_meaning && i < funcs.count; ++i)
    has_meaning = !qo_always_fails(funcs.at[i]);
  qo_arena_clear(&arena);
  return !has_meaning;
}

bool qo_trial_run(qo_trial *trial, MlirOperation module, qo_census *census) {
  MlirContext context = qo_context(module);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {MAX_SECONDS}}, NULL);
  *trial->last_error->message = '\0';
  // What the passes write is never committed.
  qo_run_files *files = qo_run_files_begin(NULL);
  qo_context_set_files(context, files);
  qo_listen_to_patterns(census ? qo_census_listener(census) : (qo_pattern_listener){0});
  referee r = {{tell, dismiss}, .census = census};
  MlirOperation copy = mlirOperationClone(module);
  bool has_run =
      trial->plan.job->make_watch(context, &r.inner) && trial->plan.job->run(copy, &r.watch);
  mlirOperationDestroy(copy);
  qo_listen_to_patterns((qo_pattern_listener){0});
  qo_context_set_files(context, NULL);
  qo_run_files_end(files);
  // An earlier pass may have given it sizes with which it cannot run.
  if (r.has_failed && !is_meaningless(module) && !is_meaningless(r.input)) _exit(1);
  if (!QO_IS_NULL(r.input)) mlirOperationDestroy(r.input);
  return has_run;
}

static _Noreturn void serve(qo_trial *trial) {
  MlirContext context = qo_context(trial->plan.job->seed);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere >= 0) dup2(nowhere, STDOUT_FILENO);
  if (nowhere >= 0 && !trial->plan.shows_errors) {
    dup2(nowhere, STDERR_FILENO);
    // A stack trace takes long to print.
    static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
    for (int64_t i = 0; i < QO_COUNT(fatal_signals); ++i) signal(fatal_signals[i], SIG_DFL);
  }
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  // Many mutants cannot be executed, and the fuzzer writes the reproducer itself.
  qo_set_flag(context, "numerics-strict", "false");
  qo_set_flag(context, "numerics-reproducer", "");
  // A mutant's loop may never end.
  if (!qo_option_is_set(qo_flags(context), "max-loop-iterations"))
    qo_set_flag(context, "max-loop-iterations", "1000");
  qo_set_flag(context, "max-tensor-bytes", "268435456");
  mlirContextAttachDiagnosticHandler(context, keep_error, trial, NULL);
  trial->plan.work(trial, trial->plan.data);
  _exit(0);
}

//===--- The parent ---------------------------------------------------------------------------===//

// The rest tells of values and ops, which change as the case shrinks.
static const char *gist(qo_arena *arena, const char *message) {
  size_t length = strstr(message, "without end") ? strlen(message) : strcspn(message, ":,");
  return qo_arena_copy(arena, message, length);
}

static qo_outcome outcome_of(qo_arena *arena, int status, const qo_error *last_error) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
    return (qo_outcome){QO_TIMED_OUT, 0, "", MAX_SECONDS};
  if (WIFSIGNALED(status)) return (qo_outcome){QO_CRASHED, WTERMSIG(status), ""};
  int code = WEXITSTATUS(status);
  return (qo_outcome){QO_EXITED, code, code ? gist(arena, last_error->message) : ""};
}

bool qo_run_trials(qo_arena *arena, qo_trial_plan plan, qo_outcome *out_outcome, qo_error *error) {
  qo_trial trial = {plan, qo_shared_memory_create(sizeof(qo_error))};
  fflush(NULL);
  pid_t child = trial.last_error ? fork() : -1;
  if (child == 0) serve(&trial);
  int status = 0;
  bool ok = (child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child) ||
            qo_fail(error, "cannot start a process for the mutants: %s", strerror(errno));
  if (ok) *out_outcome = outcome_of(arena, status, trial.last_error);
  qo_shared_memory_destroy(trial.last_error, sizeof(qo_error));
  return ok;
}
