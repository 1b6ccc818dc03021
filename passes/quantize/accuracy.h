// How close each result of a quantized model is to the float model's, on the user's data.
#ifndef QO_PASSES_QUANTIZE_ACCURACY_H
#define QO_PASSES_QUANTIZE_ACCURACY_H

#include "lib/quant/metrics.h"
#include "quant-opt/builder.h"

typedef struct {
  qo_metrics metrics;
  bool has_classes;       // Whether each row looks like the scores of classes.
  int64_t rows, agreeing; // The rows, and those whose best class is the float model's.
} qo_result_accuracy;

typedef struct {
  qo_result_accuracy *at; // In the builder's arena.
  int64_t count, samples;
} qo_accuracy;

// Runs `module` on at most `limit` of the samples that the pass's options name, and `float_model`,
// which has as many results, on those whose results no shared topic has kept. Reports its errors.
bool qo_measure_accuracy(qo_builder *b, MlirOperation float_model, MlirOperation module,
                         int64_t limit, qo_accuracy *out_accuracy);
// In dB. Infinite without results.
double qo_worst_sqnr(qo_accuracy accuracy);

#endif
