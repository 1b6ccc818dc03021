// What -quant-ptq is asked for: its options on top of the text proto that `options=` names.
#ifndef QO_PASSES_PIPELINES_PTQ_SETTINGS_H
#define QO_PASSES_PIPELINES_PTQ_SETTINGS_H

#include "lib/formats/proto/options.pb-c.h"
#include "passes/quantize/plan.h"

// In the order of their enumerations in the protos, after the case for "unspecified".
#define QO_PTQ_OP_SETS QO_NAMES("TF", "XLA", "UNIFORM_QUANTIZED", "STABLEHLO")
#define QO_PTQ_DEBUGGERS QO_NAMES("whole_model", "int_per_layer", "float_per_layer")
#define QO_PTQ_METHODS QO_NAMES("ptq", "drq", "weight_only", "qat")

typedef enum { QO_PTQ_STATIC_RANGE, QO_PTQ_DRQ, QO_PTQ_WEIGHT_ONLY, QO_PTQ_QAT } qo_ptq_method;

#define QO_PTQ_RECOVERY_STEPS QO_NAMES("equalize", "ranges", "round", "bias")
typedef enum {
  QO_EQUALIZE,
  QO_CHOOSE_RANGES,
  QO_ROUND,
  QO_CORRECT_BIAS,
  QO_RECOVERY_STEP_COUNT
} qo_recovery_step;

// All of it lives in the arena that it was read with.
typedef struct {
  qo_ptq_method method;
  // Holds only what is honoured. An unspecified op set means the input's own dialect.
  Qo__QuantizationOptions *options;
  Qo__CalibrationOptions *calibration; // Never NULL, nor are its parameters.
  Qo__DebuggerConfig *debugger;        // Never NULL.

  qo_precision precision;                // Of the layers that no unit gives another.
  bool recovers[QO_RECOVERY_STEP_COUNT]; // Only those that the method has a use for.

  // For StableHLO only.
  const Qo__QuantizationSpecs *specs; // May be NULL.
  bool lacks_preset;                  // Then `specs` alone say what is quantized.
  bool quantizes_adds, merges_dequantize, unpacks;

  struct qo_ptq_file *file;
} qo_ptq_settings;

// From the running pass's options. Warns of each field of the file that is never honoured.
bool qo_ptq_read_settings(qo_builder *b, qo_ptq_settings *out_settings, qo_error *error);
// And of those that the method or the op set has no use for, once the op set is settled.
void qo_ptq_warn_of_idle_fields(const qo_ptq_settings *s);
// What some layer is asked to have: 4 bits or blocks, and 16 bits.
typedef struct {
  bool has_narrow, has_wide;
} qo_widths;
qo_widths qo_ptq_widths(const qo_ptq_settings *s);
// TensorFlow's presets, then the user's specs, which override them.
const Qo__QuantizationSpecs *qo_ptq_specs(qo_arena *arena, const qo_ptq_settings *s);

static inline bool qo_ptq_quantizes_activations(const qo_ptq_settings *s) {
  return s->method == QO_PTQ_STATIC_RANGE || s->method == QO_PTQ_QAT;
}
static inline bool qo_ptq_is_per_channel(const qo_ptq_settings *s) {
  return !s->options->has_enable_per_channel_quantization_case ||
         s->options->enable_per_channel_quantization;
}

#endif
