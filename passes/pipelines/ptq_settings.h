// What -quant-ptq is asked for: its options on top of the text proto that `options=` names.
#ifndef QO_PASSES_PIPELINES_PTQ_SETTINGS_H
#define QO_PASSES_PIPELINES_PTQ_SETTINGS_H

#include "lib/formats/proto/options.pb-c.h"
#include "quant-opt/options.h"

// In the order of their enumerations in the protos, after the case for "unspecified".
#define QO_PTQ_OP_SETS QO_NAMES("TF", "XLA", "UNIFORM_QUANTIZED", "STABLEHLO")
#define QO_PTQ_DEBUGGERS QO_NAMES("whole_model", "int_per_layer", "float_per_layer")
#define QO_PTQ_METHODS QO_NAMES("ptq", "drq", "weight_only", "qat")

typedef enum { QO_PTQ_STATIC_RANGE, QO_PTQ_DRQ, QO_PTQ_WEIGHT_ONLY, QO_PTQ_QAT } qo_ptq_method;

// All of it lives in the arena that it was read with.
typedef struct {
  qo_ptq_method method;
  // Holds only what is honoured. An unspecified op set means the input's own dialect.
  Qo__QuantizationOptions *options;
  Qo__CalibrationOptions *calibration; // Never NULL, nor are its parameters.
  Qo__DebuggerConfig *debugger;        // Never NULL.

  // For StableHLO only.
  const Qo__QuantizationSpecs *specs; // May be NULL.
  bool quantizes_adds, merges_dequantize, unpacks;
} qo_ptq_settings;

// Prints a warning for each field of the file that is not honoured.
bool qo_ptq_read_settings(qo_arena *arena, const qo_options *options, qo_ptq_settings *out_settings,
                          qo_error *error);

#endif
