// Finding a new constant operand for many layers at once, and putting each in its place.
#ifndef QO_PASSES_QUANTIZE_REPAIRS_H
#define QO_PASSES_QUANTIZE_REPAIRS_H

#include "quant-opt/eval.h"

typedef struct {
  MlirOperation site;
  int64_t operand;
  const void *finding; // What the data has shown about the layer.
  int64_t work;        // About how many elements the search reads.
} qo_repair;
typedef QO_LIST(qo_repair) qo_repairs;

// Runs as a task of a crew (crew.h). NULL leaves the operand as it is.
typedef qo_tensor *qo_repair_search(qo_workspace *ws, const void *finding, bool is_per_channel);

// For a pass with QO_PER_CHANNEL_GRID_OPTION. `--explain` gives `reason` for each layer that stays.
void qo_make_repairs(qo_builder *b, qo_repairs repairs, qo_repair_search *search,
                     const char *reason);

#endif
