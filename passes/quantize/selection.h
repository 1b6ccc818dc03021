// Selective quantization: which layers the unit-wise specs of QuantizationOptions pick.
#ifndef QO_PASSES_QUANTIZE_SELECTION_H
#define QO_PASSES_QUANTIZE_SELECTION_H

#include "lib/formats/proto/options.pb-c.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/plan.h"

typedef enum {
  QO_NOT_SELECTED, // No unit matches, and the options quantize by default.
  QO_OPTED_IN,
  QO_OPTED_OUT,
} qo_choice;

typedef struct {
  MlirOperation call;
  qo_choice choice;
  const Qo__QuantizationMethod *method; // Of the spec that chose. May be NULL.
} qo_selected_layer;
typedef QO_LIST(qo_selected_layer) qo_selected_layers;

// Lists the quantizable lifted calls of `module` that are of that kind, in the builder's arena. Of
// several units that match a layer the first counts. With `warn`, one that matches none gets a
// warning, unless there are no such calls at all. Reports an error for a bad regular expression.
bool qo_select_layers(qo_builder *b, MlirOperation module, qo_call_kind kind,
                      const Qo__QuantizationOptions *options, bool warn,
                      qo_selected_layers *out_layers);
// `precision`, with the widths that `method` sets. It may be NULL.
qo_precision qo_method_precision(qo_precision precision, const Qo__QuantizationMethod *method);

#endif
