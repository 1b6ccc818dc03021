#include "lib/support/tool.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_tool;

void qo_become_tool(void) {
  is_tool = true;
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

bool qo_is_tool(void) { return is_tool; }

_Noreturn void qo_out_of_memory(void) {
  fputs("error: out of memory\n", stderr);
  if (is_tool) _Exit(1);
  abort();
}
