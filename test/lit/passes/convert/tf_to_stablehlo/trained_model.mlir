// RUN: quant-opt %examples/digits/tf.mlir -tf-stablehlo -o %t.mlir
// RUN: not grep '"tf\.[A-Z]' %t.mlir
// RUN: quant-run %t.mlir --input=%examples/digits/test_inputs.npy --expect=%examples/digits/test_logits.npy

// Each layer lifts in one piece, with its bias and its activation.
// RUN: quant-opt %t.mlir -stablehlo-prepare-lifting -stablehlo-lift-quantizable-spots-as-functions \
// RUN:   | FileCheck %s --implicit-check-not=composite_conv_fn --implicit-check-not=composite_dot_general_fn
// CHECK-DAG: func.func private @composite_conv_with_bias_and_relu6_fn
// CHECK-DAG: func.func private @composite_conv_with_bias_and_relu_fn
// CHECK-DAG: func.func private @composite_dot_general_with_bias_same_shape_and_relu_fn
