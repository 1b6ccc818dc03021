// RUN: quant-opt %s -stablehlo-prepare-lifting -stablehlo-lift-quantizable-spots-as-functions | FileCheck %s

!t = tensor<?x2xf32>

// CHECK-LABEL: @symbolic_batch
// CHECK-DAG:   %[[W:.+]] = stablehlo.constant dense<{{..}}2.000000e+00, 3.000000e+00], [2.000000e+00, 3.000000e+00]]>
// CHECK-DAG:   %[[BIAS:.+]] = stablehlo.constant dense<[4.000000e+00, 9.000000e+00]>
// CHECK:       %[[Y:.+]] = "tf.XlaCallModule"(%arg0, %[[W]], %[[BIAS]]){{.*}} @composite_dot_general_with_bias_and_relu_dynamic_fn_1
// CHECK-NEXT:  return %[[Y]]
func.func @symbolic_batch(%x: !t, %shape: tensor<2xi32>) -> !t {
  %w = stablehlo.constant dense<1.0> : tensor<2x2xf32>
  %row = stablehlo.constant dense<[[2.0, 3.0]]> : tensor<1x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %c = stablehlo.dynamic_broadcast_in_dim %row, %shape, dims = [0, 1] : (tensor<1x2xf32>, tensor<2xi32>) -> !t
  %bound = stablehlo.dynamic_broadcast_in_dim %zero, %shape, dims = [] : (tensor<f32>, tensor<2xi32>) -> !t
  %dot = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!t, tensor<2x2xf32>) -> !t
  %sum = stablehlo.add %dot, %c : !t
  %scaled = stablehlo.multiply %sum, %c : !t
  %y = stablehlo.maximum %scaled, %bound : !t
  return %y : !t
}
