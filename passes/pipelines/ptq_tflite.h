// The stages of -quant-ptq that are LiteRT's own. Each gives passes, as -pass-pipeline would list
// them within builtin.module(...), for the options of the running pass.
#ifndef QO_PASSES_PIPELINES_PTQ_TFLITE_H
#define QO_PASSES_PIPELINES_PTQ_TFLITE_H

#include "passes/pipelines/ptq_settings.h"

// Whether the module is in tfl, or is to be written as a .tflite and no other op set is named.
bool qo_ptq_targets_tflite(qo_builder *b, MlirOperation module, const qo_ptq_settings *s);
bool qo_ptq_check_tflite(qo_builder *b, const qo_ptq_settings *s, qo_error *error);

// To float tfl ops, with each activation on its own.
const char *qo_ptq_tflite_preparing(void);
const char *qo_ptq_tflite_marking(qo_builder *b, const qo_ptq_settings *s);
const char *qo_ptq_tflite_quantizing(qo_builder *b, const qo_ptq_settings *s, bool prints_summary);
// After the model has been measured. NULL if there is nothing to do.
const char *qo_ptq_tflite_finishing(qo_builder *b);

#endif
