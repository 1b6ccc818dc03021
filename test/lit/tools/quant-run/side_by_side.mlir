// Samples that run on separate threads come out in order, and with the same bytes.

// RUN: quant-run %s --entry=indices --output=%t.indices.npy
// DEFINE: %{run} = quant-run %s --input=%t.indices.npy --output=%t.y.npy
// RUN: %{run} --threads=1 && mv %t.y.npy %t.1.npy
// RUN: %{run} --threads=3 && cmp %t.y.npy %t.1.npy

// The first sample that fails is reported as it would be alone.
// RUN: not %{run} --entry=short --threads=3 2>&1 | FileCheck %s --implicit-check-not=error:
// CHECK: error: 'tf.GatherV2' op failed: {{.*}}25
// CHECK: error: stopped at sample 25

func.func @indices() -> tensor<40xi32> {
  %indices = stablehlo.iota dim = 0 : tensor<40xi32>
  return %indices : tensor<40xi32>
}

func.func @main(%index: tensor<i32>) -> tensor<300xf32> {
  %x = stablehlo.convert %index : (tensor<i32>) -> tensor<f32>
  %spread = stablehlo.broadcast_in_dim %x, dims = [] : (tensor<f32>) -> tensor<300x300xf32>
  %rows = stablehlo.iota dim = 0 : tensor<300x300xf32>
  %sum = stablehlo.add %spread, %rows : tensor<300x300xf32>
  %ones = stablehlo.constant dense<0.1> : tensor<300xf32>
  %y = stablehlo.dot %sum, %ones : (tensor<300x300xf32>, tensor<300xf32>) -> tensor<300xf32>
  return %y : tensor<300xf32>
}

func.func @short(%index: tensor<i32>) -> tensor<f32> {
  %y = call @main(%index) : (tensor<i32>) -> tensor<300xf32>
  %start = stablehlo.slice %y [0:25] : (tensor<300xf32>) -> tensor<25xf32>
  %axis = stablehlo.constant dense<0> : tensor<i32>
  %z = "tf.GatherV2"(%start, %index, %axis) : (tensor<25xf32>, tensor<i32>, tensor<i32>) -> tensor<f32>
  return %z : tensor<f32>
}
