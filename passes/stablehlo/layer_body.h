// The body of a lifted StableHLO layer: how to read it, and how to give it quantized types.
#ifndef QO_PASSES_STABLEHLO_LAYER_BODY_H
#define QO_PASSES_STABLEHLO_LAYER_BODY_H

#include "lib/quant/params.h"
#include "passes/quantize/method.h"
#include "passes/quantize/quantizer.h"

// activation(add(main(x, w), broadcast(bias))). The ops that a layer lacks are null.
typedef struct {
  qo_layer_kind kind;
  MlirOperation main, broadcast, add, activation;
  qo_range bounds; // What the activation clips to; infinite where it does not.
  bool is_whole;   // Whether these ops are all that the function does with its float arguments.
} qo_layer_body;

// Goes by the ops of `function`, not by its name. `function` may be null.
qo_layer_body qo_layer_body_of(MlirOperation function);

// The axis of the result, and of the bias, that an axis of a product's weights runs along. -1 if
// there is none, as for an axis that is summed over.
int64_t qo_result_axis_for(const qo_layer_body *body, int64_t weights_axis);
int64_t qo_bias_axis_for(const qo_layer_body *body, int64_t weights_axis);

// What `method` says of the type of an operand. NULL if it says nothing.
const Qo__QuantizedType *qo_method_operand_type(const Qo__Method *method, int64_t operand);
// The axis along which the weights of a product get their scales: the one that `wanted` names if it
// reaches the result, else that of the output channels. -1 unless `wanted` has dimension_specs.
int64_t qo_weights_axis_for(const qo_layer_body *body, const Qo__QuantizedType *wanted);

// Whether the body can work on the types of `signature`. If not, `error` completes "stays in
// float: ".
bool qo_can_quantize_body(qo_builder *b, MlirOperation function, qo_signature signature,
                          qo_error *error);
// Makes it so, in place. A float result means that only the weights are quantized.
void qo_quantize_body(qo_builder *b, MlirOperation function, qo_signature signature);

#endif
