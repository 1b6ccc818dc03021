#include "lib/ir/report.h"

#include "lib/ir/replay.h"
#include "quant-opt/pass.h"

#include <stdlib.h>
#include <string.h>

// Stands in for standard output. Passes share only the stream, which has a lock of its own.
static struct {
  FILE *stream;
  char *text;
  size_t length;
} held;

void qo_hold_reports(void) { held.stream = open_memstream(&held.text, &held.length); }

void qo_release_reports(FILE *stream) {
  if (held.stream && fclose(held.stream) == 0) fwrite(held.text, 1, held.length, stream);
  free(held.text);
  memset(&held, 0, sizeof held);
}

void qo_print_report(const char *text) {
  if (qo_running_replay()) return;
  FILE *stream = held.stream ? held.stream : stdout;
  flockfile(stream);
  while (*text) {
    int length = (int)strcspn(text, "\n");
    // After a blank, a rule of dashes would be the marker of -split-input-file.
    fprintf(stream, "//%s%.*s\n", length && *text != '-' ? " " : "", length, text);
    text += length + (text[length] == '\n');
  }
  funlockfile(stream);
}
