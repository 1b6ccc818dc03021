// The quantizer that all dialects share. A dialect says how it treats its layers, and builds their
// quantized forms; all else happens here, one function at a time, in three steps:
//
//   prepare   gives values quantized types, each as a pair: x -> dcast(qcast(x))
//   quantize  qcast(op(dcast(x))) -> the quantized op(x)
//   finish    removes the pairs that no op has made use of
#ifndef QO_PASSES_QUANTIZE_QUANTIZER_H
#define QO_PASSES_QUANTIZE_QUANTIZER_H

#include "passes/quantize/layer.h"
#include "passes/spelling/pairs.h"

//===--- Describing a dialect -----------------------------------------------------------------===//

typedef enum {
  QO_LEAVE_IN_FLOAT,
  // Layers. Each of their values has a scale of its own.
  QO_QUANTIZE_ALL,      // All its float operands and results are quantized, or none.
  QO_QUANTIZE_OPERANDS, // The same, but a result without a range may stay in float.
  QO_QUANTIZE_FACTORS,  // Its input and its weights, but neither its bias nor its result.
  QO_QUANTIZE_WEIGHTS,
  // A same-scale op works on stored integers, so all its float values share one type.
  QO_SHARE_SCALE,
} qo_treatment;

// What a pass does with an op. Operands are QO_NO_OPERAND for none, and axes QO_NO_AXIS.
typedef struct {
  qo_treatment treatment;
  qo_role role;          // Of a same-scale op.
  int64_t input, factor; // The operands of a product.
  // This operand, if it is a constant, is quantized symmetrically, and per channel if there is an
  // axis. That holds for any treatment, so that a float copy of a layer agrees with the layer.
  int64_t weights, weights_axis;
  // This operand is added to the products. Without an axis, its channels lie along
  // its last.
  int64_t bias, bias_axis;
} qo_op_facts;

// The operands and result types that an op has once it is quantized.
typedef struct {
  qo_values operands;
  qo_types results;
} qo_signature;

// Builds what takes the place of `op`, where `b` inserts, and gives its results. Or it changes
// nothing and says why, in words that complete "stays in float: ". It does not erase `op`.
typedef bool qo_quantize_hook(qo_builder *b, MlirOperation op, qo_signature signature,
                              qo_values *out_results, qo_error *error);

// Hooks find the pass's options and state in the builder, as patterns do.
typedef struct {
  const char *dialect; // Whose same-scale ops it takes.
  qo_call_kind calls;  // And whose layers.
  // `facts` comes as QO_LEAVE_IN_FLOAT, with the operands of `layer` and without axes.
  void (*treat_layer)(qo_builder *b, const qo_layer *layer, qo_op_facts *facts);
  qo_quantize_hook *quantize_layer;
  qo_quantize_hook *quantize_same_scale_op;
} qo_quantizer;

qo_op_facts qo_facts_of(qo_builder *b, const qo_quantizer *quantizer, MlirOperation op);
static inline bool qo_is_layer_treatment(qo_treatment treatment) {
  return treatment != QO_LEAVE_IN_FLOAT && treatment != QO_SHARE_SCALE;
}
// The `weights_axis` of the layers that share these weights. None if they differ in it, so that the
// weights are stored once.
int64_t qo_shared_weights_axis(qo_builder *b, const qo_quantizer *quantizer, MlirValue constant);
// Whether `op` is a same-scale op that can work on stored integers, where its dialect has them.
bool qo_can_share_scale(MlirOperation op);

//===--- Prepare ------------------------------------------------------------------------------===//

// Turns the stats ops of `func` into volatile pairs of `bits` bits. First, a range gives
// way to a qcast that follows it, and ranges on both sides of a same-scale op become one.
void qo_convert_stats_to_pairs(qo_builder *b, MlirOperation func, const qo_quantizer *quantizer,
                               int64_t bits);

// Adds volatile pairs for the values whose types follow from the pairs that are there: across
// same-scale ops, for biases and, with `types_constants`, for constants by their contents. Where an
// op needs another type than a value has, it gets a pair of its own. Run the pattern driver
// afterwards: this leaves unused pairs and copies of constants behind.
void qo_propagate_types(qo_builder *b, MlirOperation func, const qo_quantizer *quantizer,
                        bool types_constants);

//===--- Quantize -----------------------------------------------------------------------------===//

enum {
  QO_QUANTIZE_SAME_SCALE_OPS = 1 << 0,
  // But only those next to a quantized op: alone, one gains less than its casts cost.
  QO_ONLY_NEXT_TO_LAYERS = 1 << 1,
  // Calls qo_keep_in_float for each layer that cannot be quantized, with the reason.
  QO_NOTE_FLOAT_LAYERS = 1 << 2,
};

// Quantizes the ops of `func` whose operands and results have their casts.
bool qo_quantize_ops(qo_builder *b, MlirOperation func, const qo_quantizer *quantizer, int mode);
// Whether an op has been quantized, that is.
bool qo_has_quantized_operand(MlirOperation op);
// Whether `op` is the float twin of a layer, which a debugger dumps for comparison.
bool qo_is_float_twin(MlirOperation op);
// What qo_quantize_ops applies, for a pass's row. They run only through it.
extern const qo_pattern *const qo_quantize_op_patterns[];

#endif
