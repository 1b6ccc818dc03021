// What the files that hold the tf dialect's rows share. Passes do not need it.
#ifndef QO_DIALECTS_TF_ROWS_H
#define QO_DIALECTS_TF_ROWS_H

#include "dialects/tf/known_ints.h"
#include "dialects/tf_type/types.h"
#include "quant-opt/description.h"
#include "quant-opt/eval.h"

enum {
  // An op whose `infer` hook fails is invalid. TensorFlow checks only some of its ops that far, and
  // a file that it accepts must load, so the other ops are checked when they run.
  QO_TF_CHECKS_OPERANDS = QO_FIRST_DIALECT_TRAIT << 0,
  // That, and its results must agree with what the hook derives.
  QO_TF_CHECKS_RESULTS = QO_FIRST_DIALECT_TRAIT << 1,
  QO_TF_SAME_ELEMENTS = QO_FIRST_DIALECT_TRAIT << 2, // In all operands and results.
  QO_TF_NO_FOLDING = QO_FIRST_DIALECT_TRAIT << 3,    // Stays even when its operands are constants.
  QO_TF_IDEMPOTENT = QO_FIRST_DIALECT_TRAIT << 4,    // f(f(x)) = f(x)
  QO_TF_INVOLUTION = QO_FIRST_DIALECT_TRAIT << 5,    // f(f(x)) = x
};

// Tensors of these, or of references to them. Complex numbers count as floats.
extern const qo_type_kind qo_tf_numbers, qo_tf_floats, qo_tf_integers, qo_tf_qints, qo_tf_bools,
    qo_tf_strings, qo_tf_resources;

extern const qo_op_def qo_tf_binary_ops[], qo_tf_box_ops[], qo_tf_calibration_ops[],
    qo_tf_call_ops[], qo_tf_complex_ops[], qo_tf_constant_ops[], qo_tf_control_flow_ops[],
    qo_tf_convolution_ops[], qo_tf_diagonal_ops[], qo_tf_dump_ops[], qo_tf_fake_quant_ops[],
    qo_tf_gather_ops[], qo_tf_gradient_ops[], qo_tf_identity_ops[], qo_tf_image_ops[],
    qo_tf_join_ops[], qo_tf_list_ops[], qo_tf_normalization_ops[], qo_tf_pooling_ops[],
    qo_tf_product_ops[], qo_tf_reduction_ops[], qo_tf_reshape_ops[], qo_tf_runtime_ops[],
    qo_tf_shape_ops[], qo_tf_slice_ops[], qo_tf_table_ops[], qo_tf_unary_ops[], qo_tf_uniform_ops[],
    qo_tf_variable_ops[], qo_tf_window_gradient_ops[], qo_tf_xla_ops[], qo_tf_xla_region_ops[];

// The masks of StridedSlice and of its gradient.
extern const qo_inherent_def qo_tf_strided_slice_attrs[];
// The start of a row for an op that stands for one of XLA's.
#define QO_TF_XLA_OP(op_name, kind)                                                                \
  .name = (op_name), .traits = QO_PURE | QO_TF_NO_FOLDING,                                         \
  .results = QO_RESULTS({"output", &(kind)})

// Attributes that many rows have. The first format is the default.
#define QO_TF_FORMAT(usual, ...)                                                                   \
  {"data_format", &qo_string_kind, QO_OPTIONAL, "\"" usual "\"", QO_NAMES(usual, __VA_ARGS__)}
#define QO_TF_PADDING(...) {"padding", &qo_string_kind, QO_REQUIRED, NULL, QO_NAMES(__VA_ARGS__)}
// Those of convolutions and pools, and of their gradients.
extern const qo_inherent_def qo_tf_conv_2d_attrs[], qo_tf_depthwise_attrs[], qo_tf_conv_3d_attrs[],
    qo_tf_average_pool_attrs[], qo_tf_pool_3d_attrs[];

//===--- Parts of hooks (hooks.c) -------------------------------------------------------------===//

// False if the operand has no rank.
bool qo_tf_operand_shape(MlirOperation op, int64_t index, qo_dims *out_shape);
// For an operand that must have rank `rank`: without one, its sizes are dynamic.
qo_dims qo_tf_operand_shape_or(MlirOperation op, int64_t index, int64_t rank);
// Gives `*type` that shape. Fails if no tensor can have it.
bool qo_tf_set_shape(MlirType *type, qo_dims shape, qo_error *error);
// The same with the sizes that an operand lists, as far as they are known.
bool qo_tf_set_listed_shape(MlirType *type, MlirOperation op, int64_t operand, qo_error *error);
// Gives `*type` the elements of an operand.
void qo_tf_set_elements(MlirType *type, MlirOperation op, int64_t operand);
// Makes an axis that may count from the end count from the start. Fails if it is out of range.
bool qo_tf_resolve_axis(int64_t *axis, int64_t rank, qo_error *error);
// The same for several, which must be distinct.
bool qo_tf_resolve_axes(qo_dims *axes, int64_t rank, qo_error *error);
// The shape of operands [0, count) once they are broadcast; unranked if one of them is.
bool qo_tf_broadcast_operands(MlirOperation op, int64_t count, MlirType *type, qo_error *error);
// For verifiers. An operand without a rank passes.
bool qo_tf_verify_rank(MlirOperation op, int64_t operand, int64_t least, int64_t most);

// An operand that holds one axis of a tensor of rank `rank`, resolved.
bool qo_tf_input_axis(qo_eval *e, int64_t index, int64_t rank, int64_t *out_axis);
// Whether any element of an i1 tensor is true. False for NULL.
bool qo_tf_any(qo_workspace *ws, qo_tensor *conditions);
// x == 0
qo_tensor *qo_tf_is_zero(qo_workspace *ws, qo_tensor *x);

// `infer` hooks. The result has the first operand's type.
bool qo_tf_infer_like_operand(MlirOperation op, MlirType *types, qo_error *error);
// The first operand lists the result's sizes, or the second.
bool qo_tf_infer_from_shape_operand(MlirOperation op, MlirType *types, qo_error *error);
bool qo_tf_infer_from_second_operand(MlirOperation op, MlirType *types, qo_error *error);
bool qo_tf_infer_scalar(MlirOperation op, MlirType *types, qo_error *error);
// The first two operands broadcast.
bool qo_tf_infer_broadcast(MlirOperation op, MlirType *types, qo_error *error);

//===--- Folding (fold.c) ---------------------------------------------------------------------===//

// What holds for every op: its algebraic traits, and TensorFlow's rules for folding constants.
qo_fold_hook qo_tf_fold;
// For `fold` hooks: makes `value` the result, unless it is null or of another type.
bool qo_tf_fold_to(MlirOperation op, MlirValue value, qo_folded *out_results);
// The first operand, if it has the result's type; and if that type is also static.
qo_fold_hook qo_tf_fold_same_type, qo_tf_fold_same_static_type;
// The elements of a constant's `value`, which may be a tensor_proto.
qo_tensor *qo_tf_attr_tensor(qo_workspace *ws, MlirAttribute value);

//===--- Canonicalization ---------------------------------------------------------------------===//

// Builds a `name` that takes over the device of `old`, and its attributes that start with "_".
MlirOperation qo_tf_create_for(qo_builder *b, MlirOperation old, const char *name, qo_types results,
                               qo_values operands, qo_attrs attrs);
// The same with the results of `old`, which it replaces. Returns true.
bool qo_tf_replace_by(qo_builder *b, MlirOperation old, const char *name, qo_values operands,
                      qo_attrs attrs);

extern const qo_pattern *const qo_tf_arithmetic_patterns[], *const qo_tf_structure_patterns[];

#endif
