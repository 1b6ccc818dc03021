// What the files that hold the tf dialect's rows share. Passes do not need it.
#ifndef QO_DIALECTS_TF_ROWS_H
#define QO_DIALECTS_TF_ROWS_H

#include "dialects/tf_type/types.h"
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

extern const qo_op_def qo_tf_binary_ops[], qo_tf_calibration_ops[], qo_tf_call_ops[],
    qo_tf_constant_ops[], qo_tf_control_flow_ops[], qo_tf_convolution_ops[], qo_tf_dump_ops[],
    qo_tf_fake_quant_ops[], qo_tf_gather_ops[], qo_tf_identity_ops[], qo_tf_image_ops[],
    qo_tf_join_ops[], qo_tf_normalization_ops[], qo_tf_pooling_ops[], qo_tf_product_ops[],
    qo_tf_reduction_ops[], qo_tf_reshape_ops[], qo_tf_runtime_ops[], qo_tf_shape_ops[],
    qo_tf_slice_ops[], qo_tf_table_ops[], qo_tf_unary_ops[], qo_tf_uniform_ops[],
    qo_tf_variable_ops[], qo_tf_xla_ops[];

#endif
