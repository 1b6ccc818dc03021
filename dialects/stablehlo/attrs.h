// StableHLO's own attributes and types, as plain C values.
//
// qo_hlo_X_attr makes an attribute and qo_hlo_as_X reads one. Given null, or an attribute of
// another kind, a reader gives zeros and empty lists.
#ifndef QO_DIALECTS_STABLEHLO_ATTRS_H
#define QO_DIALECTS_STABLEHLO_ATTRS_H

#include "quant-opt/kernels.h"
#include "quant-opt/op.h"

//===--- Enumerations -------------------------------------------------------------------------===//

// Each with its cases, in the order of their numbers.
typedef enum {
  QO_HLO_COMPARISON_DIRECTION, // EQ NE GE GT LE LT, as in qo_comparison
  QO_HLO_COMPARISON_TYPE,      // NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED
  QO_HLO_PRECISION,            // DEFAULT HIGH HIGHEST
  QO_HLO_FFT_TYPE,             // FFT IFFT RFFT IRFFT
  QO_HLO_TRANSPOSE,            // TRANSPOSE_INVALID NO_TRANSPOSE TRANSPOSE ADJOINT
  QO_HLO_RNG_DISTRIBUTION,     // UNIFORM (which is 1) NORMAL
  QO_HLO_RNG_ALGORITHM,        // DEFAULT THREE_FRY PHILOX
  QO_HLO_ACCURACY_MODE,        // DEFAULT HIGHEST TOLERANCE
} qo_hlo_enum;

// #stablehlo<precision HIGH>. Null if the enumeration has no such case.
MlirAttribute qo_hlo_enum_attr(MlirContext context, qo_hlo_enum which, const char *name);
MlirAttribute qo_hlo_enum_attr_of_number(MlirContext context, qo_hlo_enum which, int64_t number);
// Whether `attr` is a case of an enumeration, and of which.
bool qo_hlo_is_enum(MlirAttribute attr, qo_hlo_enum *out_which);
// NULL and -1 for anything else.
const char *qo_hlo_enum_name(MlirAttribute attr);
int64_t qo_hlo_enum_number(MlirAttribute attr);
// A `precision_config`: DEFAULT for both operands.
MlirAttribute qo_hlo_default_precision_attr(MlirContext context);

//===--- Dimension numbers --------------------------------------------------------------------===//

// To tell them apart: `qo_attr_row(attr) == &qo_hlo_dot_row`.
extern const qo_attr_def qo_hlo_dot_row, qo_hlo_gather_row, qo_hlo_scatter_row, qo_hlo_conv_row;

MlirAttribute qo_hlo_dot_attr(MlirContext context, const qo_contraction *numbers);
qo_contraction qo_hlo_as_dot(MlirAttribute attr);
// Of a dot_general, or of a dot.
qo_contraction qo_hlo_contraction_of(MlirOperation op);

MlirAttribute qo_hlo_gather_attr(MlirContext context, const qo_indexing *numbers);
MlirAttribute qo_hlo_scatter_attr(MlirContext context, const qo_indexing *numbers);
// Reads either.
qo_indexing qo_hlo_as_indexing(MlirAttribute attr);
// Of a gather, a dynamic_gather or a scatter.
qo_indexing qo_hlo_indexing_of(MlirOperation op);

typedef struct {
  int64_t input_batch, input_feature;
  qo_dims input_spatial;
  int64_t kernel_input_feature, kernel_output_feature;
  qo_dims kernel_spatial;
  int64_t output_batch, output_feature;
  qo_dims output_spatial;
} qo_hlo_conv_dims;

MlirAttribute qo_hlo_conv_attr(MlirContext context, const qo_hlo_conv_dims *numbers);
qo_hlo_conv_dims qo_hlo_as_conv(MlirAttribute attr);
// Of a convolution or a dynamic_conv.
qo_hlo_conv_dims qo_hlo_conv_dims_of(MlirOperation op);
// Names the axes in the layouts of `convolution`, whose operands have the given rank.
qo_hlo_conv_dims qo_hlo_conv_dims_from(const qo_convolution *convolution, int64_t rank);

//===--- Windows ------------------------------------------------------------------------------===//

// dense<[[low, high], ...]> : tensor<Nx2xi64>
MlirAttribute qo_hlo_padding_attr(MlirContext context, qo_dims low, qo_dims high);
// array<i1: ...>, for `window_reversal`.
MlirAttribute qo_hlo_bools_attr(MlirContext context, qo_dims values);

// In both, every list has one entry for each axis: what the op leaves out has its default.
// Of a reduce_window or a select_and_scatter.
qo_window qo_hlo_window_of(MlirOperation op);
// Of a convolution or a dynamic_conv, whose padding is left at zero.
qo_convolution qo_hlo_convolution_of(MlirOperation op);

//===--- Other attributes ---------------------------------------------------------------------===//

extern const qo_attr_def qo_hlo_channel_row, qo_hlo_alias_row, qo_hlo_algorithm_row,
    qo_hlo_accuracy_row, qo_hlo_bounds_row;

typedef struct {
  int64_t handle, type;
} qo_hlo_channel;
qo_hlo_channel qo_hlo_as_channel(MlirAttribute attr);

// The `api_version` of a custom call whose `backend_config` is a dictionary, and the newest.
enum { QO_HLO_TYPED_FFI = 4 };

// An entry of a custom call's `output_operand_aliases`.
typedef struct {
  qo_dims output_tuple_indices;
  int64_t operand_index;
  qo_dims operand_tuple_indices;
} qo_hlo_alias;
MlirAttribute qo_hlo_alias_attr(MlirContext context, const qo_hlo_alias *alias);
qo_hlo_alias qo_hlo_as_alias(MlirAttribute attr);

// The `algorithm` of a dot_general.
typedef struct {
  MlirType lhs_precision_type, rhs_precision_type, accumulation_type;
  int64_t lhs_component_count, rhs_component_count, num_primitive_operations;
  bool allow_imprecise_accumulation;
} qo_hlo_algorithm;
qo_hlo_algorithm qo_hlo_as_algorithm(MlirAttribute attr);

// The `result_accuracy` of exponential and its like.
typedef struct {
  double atol, rtol;
  int64_t ulps;
  MlirAttribute mode; // A QO_HLO_ACCURACY_MODE.
} qo_hlo_accuracy;
MlirAttribute qo_hlo_accuracy_attr(MlirContext context, qo_hlo_accuracy accuracy);
qo_hlo_accuracy qo_hlo_as_accuracy(MlirAttribute attr);
#define QO_HLO_DEFAULT_ACCURACY                                                                    \
  "#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<DEFAULT>>"

// #stablehlo.bounds<4, ?>, a tensor type's encoding: a limit for each size, or QO_DYNAMIC.
MlirAttribute qo_hlo_bounds_attr(MlirContext context, qo_dims bounds);
qo_dims qo_hlo_as_bounds(MlirAttribute attr);
// One entry for each axis of `type`, whether it has bounds or not.
qo_dims qo_hlo_bounds_of(MlirType type);

//===--- Types --------------------------------------------------------------------------------===//

MlirType qo_hlo_token_type(MlirContext context);
bool qo_hlo_is_token(MlirType type);

#endif
