// Ranges for a model that is integer from end to end, whose layers are in place (calls.h).
#ifndef QO_PASSES_QUANTIZE_INTEGER_RANGES_H
#define QO_PASSES_QUANTIZE_INTEGER_RANGES_H

#include "passes/quantize/layer.h"
#include "passes/quantize/topics.h"

// What the target's integer kernel of an op does beyond the op's description.
typedef struct {
  qo_range varying; // Beyond it, the input makes no difference to the result.
  bool has_fixed_range;
  qo_range fixed;        // That of its result.
  bool keeps_scale;      // Its operands and its result have one type.
  double softmax_factor; // Positive if it is a softmax of that multiple of the last axis.
} qo_kernel_facts;
typedef qo_kernel_facts qo_kernel_hook(MlirOperation op, int64_t bits);

// For a topic: what each softmax reads.
void qo_watch_scores(qo_inquiry q, MlirOperation module, qo_kernel_hook *kernel_facts);

// Sets each stats op of `module` to the part of its calibrated range that its readers need, and to
// one range for all values that same-scale ops connect. Gives the constant operands of layers stats
// too, weights and biases aside, and marks the activations that have become idle. It can run again
// once layers have been kept in float. `watched_scores` are the findings of that topic, or empty.
void qo_place_integer_ranges(qo_builder *b, MlirOperation module, qo_kernel_hook *kernel_facts,
                             const qo_map *watched_scores);

#endif
