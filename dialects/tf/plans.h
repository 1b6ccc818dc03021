// The steps that some tf ops come to. Their hooks carry these out, and -tf-stablehlo writes them
// down. Each function fails if the op's attributes and the shapes do not fit each other.
#ifndef QO_DIALECTS_TF_PLANS_H
#define QO_DIALECTS_TF_PLANS_H

#include "dialects/tf/layout.h"

// For Conv2D, Conv3D and DepthwiseConv2dNative with static channels. `*filter` is static, and
// becomes the shape in which the plan takes the filter.
bool qo_tf_plan_convolution(MlirOperation op, qo_dims input, qo_dims *filter,
                            qo_convolution *out_plan, qo_error *error);
// For a Conv2DBackpropInput or Conv3DBackpropInputV2 that gives a tensor of `shape`.
bool qo_tf_plan_transposed_convolution(MlirOperation op, qo_dims shape, qo_dims filter,
                                       qo_dims input, qo_convolution *out_plan, qo_error *error);
// For XlaConvV2. `operands` has the integers of its last five.
bool qo_tf_plan_xla_convolution(MlirOperation op, qo_dims input, qo_dims filter,
                                const qo_dims *operands, qo_convolution *out_plan,
                                qo_dims *out_shape, qo_error *error);
// Fills in the padding of a window that has a size and a stride for each axis of `shape`.
bool qo_tf_plan_pool(MlirOperation op, qo_dims shape, qo_window *window, qo_error *error);
// The same for the gradient of a pool over `shape`. *out_transposed gathers, for each element of
// the input, those of `dy` whose windows hold it. It may be NULL.
bool qo_tf_plan_pool_gradient(MlirOperation op, qo_dims shape, qo_dims dy, qo_window *window,
                              qo_window *out_transposed, qo_error *error);
// For the *BackpropFilter ops, on static shapes: convolve the input with `dy`, then reshape.
bool qo_tf_plan_filter_gradient(MlirOperation op, qo_dims input, qo_dims filter, qo_dims dy,
                                qo_convolution *out_plan, qo_error *error);
// For ExtractImagePatches.
bool qo_tf_plan_patches(MlirOperation op, qo_dims shape, qo_tf_geometry *out_geometry,
                        qo_error *error);

// The shape of the zeros that a batch norm gives for a result of `type` that holds nothing.
qo_dims qo_tf_spare_shape(MlirType type);

// The scalar that an UnsortedSegment* op gives for a segment without rows. It is finite.
qo_tensor *qo_tf_empty_segment(qo_workspace *ws, MlirOperation op, qo_dtype dtype);

// Putting a strided slice back: reshape it to `sizes`, reverse some axes, and pad it with zeros.
typedef struct {
  qo_dims sizes, reversed, low, high, interior;
} qo_tf_unslicing;

// For StridedSliceGrad. `bounds` is begin, end and strides.
bool qo_tf_plan_slice_gradient(MlirOperation op, qo_dims shape, qo_dims bounds[3], qo_dims dy,
                               qo_tf_unslicing *out_plan, qo_error *error);

// Moving blocks between axes: reshape to `split`, transpose by `order`, and reshape to `result`.
typedef struct {
  qo_dims split, order, result;
} qo_tf_shuffle;

// For DepthToSpace and SpaceToDepth.
bool qo_tf_plan_depth_blocks(MlirOperation op, qo_dims shape, qo_tf_shuffle *out_moves,
                             qo_error *error);

// SpaceToBatchND pads and then shuffles. BatchToSpaceND undoes the shuffle and then crops.
typedef struct {
  qo_tf_shuffle moves;
  qo_dims low, high; // Paddings, or negative crops.
  qo_dims result_shape;
} qo_tf_batch_plan;

bool qo_tf_plan_batch_blocks(MlirOperation op, qo_dims shape, qo_dims blocks, qo_dims edges,
                             qo_tf_batch_plan *out_plan, qo_error *error);

// Where each of a resize's `size` new pixels lies among `old_size` old ones, in TensorFlow's f32
// arithmetic.
qo_tensor *qo_tf_source_positions(qo_workspace *ws, MlirOperation op, int64_t old_size,
                                  int64_t size);

#endif
