// A private @main, as deserialization leaves one, is not the entry.
// RUN: quant-run %s | FileCheck %s
// RUN: quant-run %s --entry=main | FileCheck %s --check-prefix=CHOSEN
// CHECK: -7
// CHOSEN: {{^}}7

// RUN: not quant-opt %s -legalize-tf-to-quant=exact=false --verify-numerics 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VERIFIER
// VERIFIER: changed the results of @serving_default

func.func @serving_default() -> tensor<f32> {
  %x = call @main() : () -> tensor<f32>
  %n = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %y = "tf.FakeQuantWithMinMaxArgs"(%n) {min = -21.0 : f32, max = 28.0 : f32, num_bits = 3} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func private @main() -> tensor<f32> {
  %x = arith.constant dense<7.0> : tensor<f32>
  return %x : tensor<f32>
}
