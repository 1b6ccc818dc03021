// A tail while it is planned. tail.c writes a step for each map, and tail_joins.c shortens that.
#ifndef QO_LIB_TENSOR_TAIL_DRAFT_H
#define QO_LIB_TENSOR_TAIL_DRAFT_H

#include "lib/tensor/tail.h"

typedef struct {
  const qo_tensor *result;
  qo_tail_room *room;
  qo_tail_step *steps;
  int64_t count, width;
  int64_t scalar_count, word_count; // Those of the room that are taken.
  bool has_unknown_rows;            // They will be others in a replay.
  bool is_too_long;
} qo_tail_draft;

qo_tail_row qo_tail_scalar(qo_tail_draft *draft, int32_t bits);
void qo_tail_join_steps(qo_tail_draft *draft);

#endif
