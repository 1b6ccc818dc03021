#include "lib/debug/reduce/outcome.h"

#include "lib/support/file.h"
#include "lib/support/printable.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// In a process group of its own, with `errors` as its standard error. Gives an errno.
static int spawn(qo_arena *arena, qo_words command, int errors, pid_t *out_child) {
  char **argv = QO_NEW(arena, char *, command.count + 1);
  for (int64_t i = 0; i < command.count; ++i) argv[i] = (char *)command.at[i];
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
  posix_spawnattr_t settings;
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_init(&settings);
  posix_spawnattr_setsigdefault(&settings, &signals);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  int failure = posix_spawnp(out_child, argv[0], &files, &settings, argv, environ);
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  return failure;
}

// Keeps the first line that tells of a failure, out of however many there are.
typedef struct {
  char line[2048];
  size_t length;
  const char *message;
} error_reader;

static void end_line(qo_arena *arena, error_reader *reader) {
  reader->line[reader->length] = '\0';
  reader->length = 0;
  if (*reader->message) return;
  const char *error = strstr(reader->line, "error: "), *check = strstr(reader->line, "Assertion ");
  if (error && qo_str_starts_with(error, "error: loc(") && strstr(error, "): "))
    error = strstr(error, "): ") + strlen("): ");
  else if (error)
    error += strlen("error: ");
  if (error || check) reader->message = qo_arena_printf(arena, "%s", error ? error : check);
}

static void read_errors(qo_arena *arena, error_reader *reader, int pipe_end) {
  char bytes[4096];
  // A bounded share, so that a program that never stops writing still runs out of time.
  for (int i = 0; i < 256; ++i) {
    ssize_t count = read(pipe_end, bytes, sizeof bytes);
    if (count <= 0) return;
    for (ssize_t k = 0; k < count; ++k)
      if (bytes[k] == '\n')
        end_line(arena, reader);
      else if (reader->length + 1 < sizeof reader->line)
        reader->line[reader->length++] = bytes[k];
  }
}

static qo_outcome wait_for(qo_arena *arena, pid_t child, int errors, qo_supervision supervision) {
  enum { POLL_MILLISECONDS = 20 };
  *supervision.group = child;
  double start = now();
  error_reader reader = {.message = ""};
  struct pollfd watch = {errors, POLLIN};
  siginfo_t end = {0};
  while (!end.si_pid && now() - start < supervision.max_seconds) {
    // Once the pipe is closed, the end is near.
    poll(&watch, 1, watch.fd < 0 ? 1 : POLL_MILLISECONDS);
    if (watch.revents & POLLHUP) watch.fd = -1;
    waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT);
    read_errors(arena, &reader, errors);
  }
  kill(-child, SIGKILL); // It has not been waited for, so the group is still its own.
  *supervision.group = 0;
  TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
  end_line(arena, &reader);
  if (!end.si_pid) return (qo_outcome){QO_TIMED_OUT, 0, "", supervision.max_seconds};
  return (qo_outcome){end.si_code == CLD_EXITED ? QO_EXITED : QO_CRASHED, end.si_status,
                      reader.message, now() - start};
}

bool qo_run_program(qo_arena *arena, qo_words command, qo_supervision supervision,
                    qo_outcome *out_outcome, qo_error *error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return qo_fail_with_errno(error, "run", command.at[0]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  pid_t child;
  int failure = spawn(arena, command, ends[1], &child);
  close(ends[1]);
  if (!failure) *out_outcome = wait_for(arena, child, ends[0], supervision);
  close(ends[0]);
  errno = failure;
  return !failure || qo_fail_with_errno(error, "run", command.at[0]);
}

bool qo_has_succeeded(qo_outcome outcome) {
  return outcome.ending == QO_EXITED && outcome.code == 0;
}

static const char *skip_particulars(const char *text) {
  for (;;) {
    if (*text == '@')
      text += strcspn(text, " :,'");
    else if (isdigit((unsigned char)*text))
      text += strspn(text, "0123456789.");
    else
      return text;
  }
}

bool qo_same_outcome(qo_outcome a, qo_outcome b) {
  const char *x = skip_particulars(a.message), *y = skip_particulars(b.message);
  while (*x && *x == *y) {
    x = skip_particulars(x + 1);
    y = skip_particulars(y + 1);
  }
  return a.ending == b.ending && a.code == b.code && *x == *y;
}

const char *qo_describe_outcome(qo_arena *arena, qo_outcome outcome) {
  if (outcome.ending == QO_TIMED_OUT)
    return qo_arena_printf(arena, "does not end within %g s", outcome.seconds);
  const char *ending = outcome.ending == QO_CRASHED ? qo_arena_printf(arena, "crashes with SIG%s",
                                                                      sigabbrev_np(outcome.code))
                                                    : "fails";
  if (!*outcome.message) return ending;
  return qo_arena_printf(arena, "%s: %s", ending, qo_printable(arena, outcome.message));
}
