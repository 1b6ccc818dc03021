// What passes need to know of the data. Alone, each runs the model to find out. As stages of one
// pipeline they share a run: the first to start one takes along the topics of those to come.
#ifndef QO_PASSES_QUANTIZE_TOPICS_H
#define QO_PASSES_QUANTIZE_TOPICS_H

#include "passes/quantize/study.h"

typedef struct {
  qo_builder *b; // Of the pass that is running.
  qo_study *study;
  qo_arena *arena; // For the findings, which may outlive that pass.
  qo_map *findings;
  bool weighs_errors; // By gradients.
} qo_inquiry;

// Adds watches, and notes their states in the findings: by op or by value, as it documents.
typedef void qo_topic(qo_inquiry inquiry, MlirOperation module);

#define QO_MAX_TOPICS 8

// A pipeline hands this to its stages with QO_SET_STATE. From the first run to the last use of the
// findings, the module must keep those ops and values, and its float results. Start from {0}, and
// in the end forget all topics.
typedef struct {
  struct {
    qo_topic *topic;
    qo_arena arena;
    qo_map findings;
  } at[QO_MAX_TOPICS];
  int64_t count;
  bool weighs_errors, is_studied;
} qo_shared_topics;

void qo_share_topic(qo_shared_topics *shared, qo_topic *topic);
// Frees the findings of all but the `first` that were shared.
void qo_forget_topics(qo_shared_topics *shared, int64_t first);

// Adds the shared topics to `study`, unless there are none or they have been studied.
void qo_add_shared_topics(qo_builder *b, qo_study *study, MlirOperation module);
// Those of the shared run, or NULL.
const qo_map *qo_shared_findings(qo_builder *b, qo_topic *topic);
// Those, or else the findings of a new run. NULL after reporting an error.
const qo_map *qo_findings(qo_builder *b, MlirOperation module, qo_topic *topic, const char *title);

// Of -quant-choose-ranges, -quant-round-weights, -quant-correct-bias and accuracy.h.
qo_topic qo_spread_of_values, qo_moments_of_inputs, qo_means_of_inputs, qo_float_results;

#endif
