// What -quant-quantize-weights leaves for -quant-propagate-quantize-type.
#ifndef QO_PASSES_TF_QUANTIZE_WEIGHTS_H
#define QO_PASSES_TF_QUANTIZE_WEIGHTS_H

// The name of each function that dequantizes weights starts so.
#define QO_DEQUANTIZE_WEIGHTS_FUNCTION "composite_dequantize_uniform"

#define QO_TF_GATHER_OPS "tf.Gather", "tf.GatherV2", "tf.XlaGather"
#define QO_TF_XLA_PRODUCT_OPS "tf.XlaConvV2", "tf.XlaDotV2"

#endif
