// Elements that a layer's ops admit, but that no quantizer was made for.
// RUN: quant-opt %s -quant-prepare-lifting -quant-propagate-quantize-type | FileCheck %s

!image = tensor<1x2x2x2xcomplex<f32>>
!channels = tensor<2xcomplex<f32>>

// CHECK-LABEL: @complex_batch_norm
// CHECK:       dense<(2.500000e-01,0.000000e+00)> : tensor<complex<f32>>
// CHECK:       "tf.Rsqrt"
func.func @complex_batch_norm(%x: !image, %p: !channels) -> !image {
  %y:6 = "tf.FusedBatchNormV3"(%x, %p, %p, %p, %p) {epsilon = 0.25 : f32, is_training = false}
      : (!image, !channels, !channels, !channels, !channels) -> (!image, !channels, !channels, !channels, !channels, !channels)
  return %y#0 : !image
}

// CHECK-LABEL: @boolean_weights
// CHECK-NEXT:  "tf.PartitionedCall"
// CHECK-NEXT:  "tf.XlaDotV2"
func.func @boolean_weights(%x: tensor<2x2xf32>, %stored: tensor<2x2xi1>) -> tensor<2x2xf32> {
  %w = "tf.PartitionedCall"(%stored) {f = @composite_dequantize_uniform} : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %y = "tf.XlaDotV2"(%x, %w) {dimension_numbers = "\0A\01\01\12\01\00", precision_config = ""} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %z = "tf.Relu"(%y) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %z : tensor<2x2xf32>
}

func.func private @composite_dequantize_uniform(%stored: tensor<*xi1>) -> tensor<*xf32> {
  %w = "tf.Cast"(%stored) : (tensor<*xi1>) -> tensor<*xf32>
  return %w : tensor<*xf32>
}
