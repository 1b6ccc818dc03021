#include "lib/exec/progress.h"

#include "lib/support/tool.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

qo_progress qo_progress_start(const char *activity, int64_t total) {
  double start = now();
  return (qo_progress){.activity = activity,
                       .total = total,
                       .start = start,
                       .next_update = qo_is_tool() && isatty(STDERR_FILENO) ? start + 1 : INFINITY};
}

void qo_progress_update(qo_progress *progress, int64_t done) {
  double time = now();
  if (time < progress->next_update || done < 1) return;
  double left = (time - progress->start) / (double)done * (double)(progress->total - done);
  // The cursor goes back to the start, so that an error writes over the line.
  fprintf(stderr, "\033[K%s: %" PRId64 " of %" PRId64 " samples, %.0f s left\r", progress->activity,
          done, progress->total, ceil(left));
  progress->next_update = time + 0.2;
  progress->is_shown = true;
}

void qo_progress_clear(qo_progress *progress) {
  if (progress->is_shown) fputs("\033[K", stderr);
  progress->is_shown = false;
}
