// The error in what varies within a tensor. A mask, an offset or a few huge values can carry all of
// its energy, and so give a fine SQNR to a layer that has lost everything else.
#ifndef QO_LIB_DEBUG_DIFF_DETAIL_H
#define QO_LIB_DEBUG_DIFF_DETAIL_H

#include "quant-opt/support.h"

typedef struct qo_detail_sums qo_detail_sums;

typedef struct {
  double sqnr;        // +inf without noise, and if too little varies to tell.
  double limit;       // Only values of a lower magnitude took part. +inf if all did.
  double share_above; // Of those that were left out.
} qo_detail;

// The sums live in `arena`, whose memory does not grow with the tensor.
qo_detail_sums *qo_detail_begin(qo_arena *arena);
void qo_detail_add(qo_detail_sums *sums, const float *expected, const float *actual, int64_t count);
qo_detail qo_detail_of(const qo_detail_sums *sums);

#endif
