// A skipped op stays without a warning.
// RUN: quant-opt %s -verify-diagnostics -tf-stablehlo | FileCheck %s --implicit-check-not='"tf.'
// RUN: quant-opt %s -verify-diagnostics -tf-stablehlo=skip-quantization-ops \
// RUN:   | FileCheck %s --implicit-check-not='"tf.' --check-prefixes=CHECK,QUANTIZATION
// RUN: quant-opt %s -verify-diagnostics -tf-stablehlo=skip-resize \
// RUN:   | FileCheck %s --implicit-check-not='"tf.' --check-prefixes=CHECK,RESIZE
// RUN: quant-opt %s -verify-diagnostics -tf-stablehlo=skip-partitioned-calls \
// RUN:   | FileCheck %s --implicit-check-not='"tf.' --check-prefixes=CHECK,CALLS

// CHECK:        @main
// QUANTIZATION: "tf.FakeQuantWithMinMaxArgs"
// RESIZE:       "tf.ResizeBilinear"
// CALLS:        "tf.PartitionedCall"
// CHECK:        func private @callee
!image = tensor<1x4x4x1xf32>
func.func @main(%x: tensor<1x2x2x1xf32>) -> !image {
  %size = "tf.Const"() {value = dense<4> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) : (tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  %1 = "tf.ResizeBilinear"(%0, %size) : (tensor<1x2x2x1xf32>, tensor<2xi32>) -> !image
  %2 = "tf.PartitionedCall"(%1) {f = @callee} : (!image) -> !image
  return %2 : !image
}

func.func private @callee(%x: !image) -> !image {
  %0 = "tf.Cos"(%x) : (!image) -> !image
  %1 = "tf.Neg"(%0) : (!image) -> !image
  return %1 : !image
}
