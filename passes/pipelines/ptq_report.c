#include "passes/pipelines/ptq_report.h"

#include "lib/support/printable.h"
#include "passes/quantize/accuracy.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/sensitivity.h"
#include "passes/quantize/study.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <math.h>

#define POOR_SQNR 20
#define BLAMED_LAYERS 3
// The worst layers stand out after a few.
#define BLAMING_SAMPLES 2

static const char *results_text(qo_arena *arena, qo_accuracy accuracy) {
  qo_string text = {0};
  qo_string_printf(arena, &text, "Against the float model, on %" PRId64 " calibration sample%s:\n",
                   accuracy.samples, accuracy.samples == 1 ? "" : "s");
  for (int64_t i = 0; i < accuracy.count; ++i) {
    qo_result_accuracy result = accuracy.at[i];
    double sqnr = qo_metrics_sqnr(&result.metrics);
    qo_string_printf(arena, &text, "result %" PRId64 ": ", i);
    if (isfinite(sqnr))
      qo_string_printf(arena, &text, "SQNR %.1f dB", sqnr);
    else
      qo_string_printf(arena, &text, "%s", sqnr > 0 ? "the same" : "nothing alike");
    if (result.has_classes && result.rows > 0)
      qo_string_printf(arena, &text, ", top-1 agreement %.1f%%",
                       100.0 * (double)result.agreeing / (double)result.rows);
    qo_string_printf(arena, &text, "\n");
  }
  qo_string_printf(arena, &text, "\n");
  return text.text;
}

static bool warn(qo_builder *b, MlirOperation planned, double worst, const char *remedies) {
  qo_layers layers = qo_quantized_layers(b, planned);
  const qo_sensitivity *sensitivities =
      qo_measure_sensitivities(b, planned, layers, BLAMING_SAMPLES, false);
  if (!sensitivities) return false;
  double *noise = QO_NEW(b->arena, double, layers.count), total = 0;
  for (int64_t i = 0; i < layers.count; ++i)
    total += noise[i] = qo_predicted_noise(sensitivities[i], qo_precision_of(layers.at[i].site));
  qo_string names = {0};
  for (int named = 0; named < QO_MIN(BLAMED_LAYERS, layers.count); ++named) {
    int64_t next = 0;
    for (int64_t i = 1; i < layers.count; ++i)
      if (noise[i] > noise[next]) next = i;
    if (!(noise[next] > 0)) break;
    qo_string_printf(b->arena, &names, "%s%s (%.0f%%)", named ? ", " : "; most to blame: ",
                     qo_printable(b->arena, qo_layer_name(layers.at[next].site)),
                     100 * noise[next] / total);
    noise[next] = 0;
  }
  // A location within the module would have its line quoted.
  qo_diagnose(MlirDiagnosticWarning, mlirLocationUnknownGet(b->context),
              "a result of the quantized model has only %.1f dB%s. Try %s", worst,
              names.text ? names.text : "", remedies);
  return true;
}

bool qo_ptq_report_accuracy(qo_builder *b, MlirOperation planned, MlirOperation quantized,
                            const char *remedies) {
  MlirOperation reference = qo_clone_float_model(planned);
  qo_accuracy accuracy;
  bool ok = qo_measure_accuracy(b, reference, quantized, QO_ENOUGH_SAMPLES, &accuracy);
  mlirOperationDestroy(reference);
  if (!ok) return false;
  qo_print_report(b->context, results_text(b->arena, accuracy));
  return qo_worst_sqnr(accuracy) >= POOR_SQNR ||
         warn(b, planned, qo_worst_sqnr(accuracy), remedies);
}
