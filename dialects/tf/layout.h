// Data formats of tf ops, and the geometry of their convolutions and pools.
#ifndef QO_DIALECTS_TF_LAYOUT_H
#define QO_DIALECTS_TF_LAYOUT_H

#include "quant-opt/ir.h"
#include "quant-opt/kernels.h"

// Whether `data_format` is NCHW or NCDHW. False for an op without one.
bool qo_tf_is_channels_first(MlirOperation op);
// The axis of the channels in the op's input and result, which have rank `rank`.
int64_t qo_tf_channel_axis(MlirOperation op, int64_t rank);
// The axes that its window slides along.
qo_dims qo_tf_spatial_axes(MlirOperation op, int64_t rank);

// The padding that SAME stands for along one axis. Both are QO_DYNAMIC if a size that they depend
// on is. `stride` and `dilation` are positive.
void qo_tf_same_padding(int64_t size, int64_t window, int64_t stride, int64_t dilation,
                        int64_t *out_low, int64_t *out_high);

typedef struct {
  // Over the spatial axes, with every list but `input_dilations` filled. Sizes and paddings can be
  // QO_DYNAMIC.
  qo_window window;
  qo_dims result_shape;
} qo_tf_geometry;

// For Conv2D, Conv3D and DepthwiseConv2dNative on operands of these shapes, which may be dynamic.
// Fails if the attributes and the shapes do not fit each other.
bool qo_tf_conv_geometry(MlirOperation op, qo_dims input, qo_dims filter,
                         qo_tf_geometry *out_geometry, qo_error *error);
// The same for a pool. `sizes` and `strides` have an entry for each axis of `input`.
bool qo_tf_pool_geometry(MlirOperation op, qo_dims input, qo_dims sizes, qo_dims strides,
                         qo_tf_geometry *out_geometry, qo_error *error);

// The rank of what a convolution or a pool works on.
int64_t qo_tf_image_rank(MlirOperation op);

// A depthwise filter as that of a convolution with a group for each channel: [H, W, C, M] becomes
// [H, W, 1, C * M]. The last size is QO_DYNAMIC if it is unknown or overflows.
qo_dims qo_tf_grouped_filter(qo_dims filter);

// The result's shape for a convolution in XLA's general form, whose layouts and window are filled
// in. Sizes and paddings can be QO_DYNAMIC.
bool qo_tf_convolved_shape(qo_dims input, qo_dims filter, const qo_convolution *convolution,
                           qo_dims *out_shape, qo_error *error);

#endif
