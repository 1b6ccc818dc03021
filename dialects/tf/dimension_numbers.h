// The `dimension_numbers` of tf ops, which are serialized protobuf messages. Each function fails if
// the attribute is no such message; whether the axes fit the operands is for the caller to check.
#ifndef QO_DIALECTS_TF_DIMENSION_NUMBERS_H
#define QO_DIALECTS_TF_DIMENSION_NUMBERS_H

#include "quant-opt/ir.h"
#include "quant-opt/kernels.h"

// These fill the three layouts, for XlaConvV2 and for UniformQuantizedConvolution(Hybrid). Without
// the attribute, the latter has its channels first in tensors of rank `rank`.
bool qo_tf_xla_layouts(MlirOperation op, qo_convolution *convolution, qo_error *error);
bool qo_tf_uniform_layouts(MlirOperation op, int64_t rank, qo_convolution *convolution,
                           qo_error *error);
// For XlaDotV2.
bool qo_tf_xla_contraction(MlirOperation op, qo_contraction *out_contraction, qo_error *error);
// For XlaGather, and for XlaScatter.
bool qo_tf_xla_indexing(MlirOperation op, qo_indexing *out_indexing, qo_error *error);
bool qo_tf_xla_scatter_indexing(MlirOperation op, qo_indexing *out_indexing, qo_error *error);

// The attribute of an XlaConvV2 of rank `rank` with its channels last and its filter in HWIO, and
// that of an XlaDotV2.
MlirAttribute qo_tf_xla_channels_last_attr(MlirContext context, int64_t rank);
MlirAttribute qo_tf_xla_contraction_attr(MlirContext context, qo_contraction pairs);
// That of a UniformQuantizedConvolution in NHWC and HWIO.
MlirAttribute qo_tf_uniform_channels_last_attr(MlirContext context);

#endif
