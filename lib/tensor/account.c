#include "lib/tensor/account.h"

#include "lib/tensor/node.h"

#include <time.h>

qo_account *qo_account_open(qo_workspace *ws, qo_account *account) {
  qo_account *previous = ws->account;
  if (account == previous) return previous;
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  int64_t now = time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
  if (previous) previous->nanoseconds += now - ws->account_opened_at;
  ws->account = account;
  ws->account_opened_at = now;
  return previous;
}
