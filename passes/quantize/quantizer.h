// The quantizer that TF and StableHLO share. A dialect describes its ops to it and builds their
// quantized forms; all else happens here, one function at a time, in three steps:
//
//   prepare   gives values quantized types, each as a pair: x -> dcast(qcast(x))
//   quantize  qcast(op(dcast(x))) -> the quantized op(x)
//   finish    removes the pairs that no op has made use of
#ifndef QO_PASSES_QUANTIZE_QUANTIZER_H
#define QO_PASSES_QUANTIZE_QUANTIZER_H

#include "quant-opt/pattern.h"

//===--- Describing a dialect -----------------------------------------------------------------===//

typedef enum {
  QO_ROLE_FLOAT, // Is never quantized.
  // Layers. Each of their values has a scale of its own.
  QO_ROLE_LAYER,        // All its float operands and results are quantized, or none.
  QO_ROLE_LOOKUP,       // The same, but a result without a range may stay in float.
  QO_ROLE_HYBRID_LAYER, // Only its weights are quantized.
  // Same-scale ops. They work on stored integers, so all their float values share one type.
  QO_ROLE_COPY,    // Leaves each element where it is, so per-axis types pass through it too.
  QO_ROLE_MOVE,    // Rearranges, joins or picks elements.
  QO_ROLE_MAXIMUM, // Picks the largest, so a constant operand such as -inf may saturate.
  QO_ROLE_AVERAGE, // Mixes elements, so the range of its result would clip its operand.
} qo_role;

// Operands and axes are -1 for none.
typedef struct {
  qo_role role;
  // This operand, if it is a constant, is quantized symmetrically, and per channel if there is an
  // axis. That holds for any role, so that a float copy of a layer agrees with the layer.
  int64_t weights, weights_axis;
  // This operand is added to the products of operands 0 and 1. Without an axis, its channels lie
  // along its last.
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
  // `facts` comes as QO_ROLE_FLOAT, without weights and bias.
  void (*describe)(qo_builder *b, MlirOperation op, qo_op_facts *facts);
  qo_quantize_hook *quantize_layer;
  qo_quantize_hook *quantize_same_scale_op;
} qo_quantizer;

qo_op_facts qo_describe_op(qo_builder *b, const qo_quantizer *quantizer, MlirOperation op);
static inline bool qo_is_layer_role(qo_role role) {
  return role >= QO_ROLE_LAYER && role <= QO_ROLE_HYBRID_LAYER;
}
static inline bool qo_is_same_scale_role(qo_role role) { return role >= QO_ROLE_COPY; }

//===--- Pairs --------------------------------------------------------------------------------===//

// A unit attribute on a qcast that the quantizer added. Unlike a pair from a FakeQuant op, it is
// not part of what the model computes.
#define QO_VOLATILE_ATTR "volatile"

// dcast(qcast(x)) with elements of `quantized`, where `b` inserts.
MlirValue qo_build_pair(qo_builder *b, MlirValue x, MlirType quantized, bool is_volatile);
// The same right after `value`, unless such a pair is there already. If `value` comes from a pair
// itself, the new one starts from that one's float value, so that nothing is rounded twice.
MlirValue qo_find_or_build_pair(qo_builder *b, MlirValue value, MlirType quantized,
                                bool is_volatile);
// `x` for dcast(qcast(x)) of a float `x`. Any other value comes back as it is.
MlirValue qo_skip_pair(MlirValue value);

//===--- Prepare ------------------------------------------------------------------------------===//

// Turns the quantfork.stats ops of `func` into volatile pairs of `bits` bits. First, a range gives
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

//===--- Finish -------------------------------------------------------------------------------===//

// dcast(qcast(x)) -> x, for a volatile qcast and for any. Constants: see qo_quantize_constant.
extern const qo_pattern *const qo_remove_volatile_pair_patterns[];
extern const qo_pattern *const qo_remove_pair_patterns[];

#endif
