#include "lib/support/tool.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static bool is_tool;

void qo_become_tool(void) {
  is_tool = true;
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

bool qo_is_tool(void) { return is_tool; }

void qo_prefault_heap(void) {
  enum { BYTES = 512 << 10, PAGE = 4096 };
  // Once it has unmapped a block, glibc takes smaller ones from the heap, and keeps their pages.
  void *volatile block = malloc((size_t)2 * BYTES);
  free(block);
  block = aligned_alloc(PAGE, BYTES);
  if (block) madvise(block, BYTES, MADV_POPULATE_WRITE);
  free(block);
}

_Noreturn void qo_out_of_memory(void) {
  fputs("error: out of memory\n", stderr);
  if (is_tool) _Exit(1);
  abort();
}
