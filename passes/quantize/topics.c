#include "passes/quantize/topics.h"

#include "quant-opt/pass.h"

void qo_add_shared_topics(qo_builder *b, qo_study *study, MlirOperation module) {
  qo_shared_topics *shared = QO_CALLER_STATE(b, qo_shared_topics);
  if (!shared || shared->findings || shared->topics.count == 0) return;
  shared->findings = QO_NEW(shared->arena, qo_map, shared->topics.count);
  for (int64_t i = 0; i < shared->topics.count; ++i)
    shared->topics.at[i](
        (qo_inquiry){b, study, shared->arena, &shared->findings[i], shared->weighs_errors}, module);
}

const qo_map *qo_shared_findings(qo_builder *b, qo_topic *topic) {
  const qo_shared_topics *shared = QO_CALLER_STATE(b, qo_shared_topics);
  for (int64_t i = 0; shared && shared->findings && i < shared->topics.count; ++i)
    if (shared->topics.at[i] == topic) return &shared->findings[i];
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
