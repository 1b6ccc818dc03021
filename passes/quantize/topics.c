#include "passes/quantize/topics.h"

#include "quant-opt/pass.h"

void qo_share_topic(qo_shared_topics *shared, qo_topic *topic) {
  shared->at[shared->count++].topic = topic;
}

void qo_forget_topics(qo_shared_topics *shared, int64_t first) {
  while (shared->count > first) qo_arena_clear(&shared->at[--shared->count].arena);
}

void qo_add_shared_topics(qo_builder *b, qo_study *study, MlirOperation module) {
  qo_shared_topics *shared = QO_CALLER_STATE(b, qo_shared_topics);
  if (!shared || shared->is_studied || shared->count == 0) return;
  shared->is_studied = true;
  for (int64_t i = 0; i < shared->count; ++i)
    shared->at[i].topic((qo_inquiry){b, study, &shared->at[i].arena, &shared->at[i].findings,
                                     shared->weighs_errors},
                        module);
}

const qo_map *qo_shared_findings(qo_builder *b, qo_topic *topic) {
  const qo_shared_topics *shared = QO_CALLER_STATE(b, qo_shared_topics);
  for (int64_t i = 0; shared && shared->is_studied && i < shared->count; ++i)
    if (shared->at[i].topic == topic) return &shared->at[i].findings;
  return NULL;
}

const qo_map *qo_findings(qo_builder *b, MlirOperation module, qo_topic *topic, const char *title) {
  qo_study *study = qo_study_create(b, QO_ENOUGH_SAMPLES, QO_WEIGHING_SAMPLES);
  qo_add_shared_topics(b, study, module);
  const qo_map *findings = qo_shared_findings(b, topic);
  if (!findings) {
    qo_map *own = QO_NEW(b->arena, qo_map, 1);
    topic((qo_inquiry){b, study, b->arena, own, true}, module);
    findings = own;
  }
  return qo_study_run(study, module, title) ? findings : NULL;
}
