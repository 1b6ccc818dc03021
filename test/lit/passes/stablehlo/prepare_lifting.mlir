// RUN: quant-opt %s -stablehlo-prepare-lifting | FileCheck %s --implicit-check-not=@relu6

// RUN: quant-opt %s -stablehlo-prepare-lifting -o %t.mlir
// DEFINE: %{entry} =
// DEFINE: %{same} = quant-run %s --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %t.mlir --entry=%{entry} --random-inputs --expect=%t.npy > /dev/null
// REDEFINE: %{entry} = batch_norm_channels_first
// RUN: %{same}
// REDEFINE: %{entry} = as_jax_writes_it
// RUN: %{same}

!image = tensor<1x2x3x3xf32>
!vector = tensor<2xf32>
!matrix = tensor<3x2xf32>
!weights = tensor<2x2xf32>

// m = [6, 12] / sqrt([3, 15] + 1) = 3, and the bias is [1, 2] - [1, 1] * m.
// CHECK-LABEL: @batch_norm_channels_first
// CHECK-DAG:   %[[W:.+]] = stablehlo.constant dense<3.000000e+00> : tensor<2x2x1x1xf32>
// CHECK-DAG:   %[[BIAS:.+]] = stablehlo.constant dense<[-2.000000e+00, -1.000000e+00]>
// CHECK:       %[[CONV:.+]] = stablehlo.convolution(%arg0, %[[W]])
// CHECK-NEXT:  %[[WIDE:.+]] = stablehlo.broadcast_in_dim %[[BIAS]], dims = [1]
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.add %[[CONV]], %[[WIDE]]
// CHECK-NEXT:  return %[[Y]]
func.func @batch_norm_channels_first(%x: !image) -> !image {
  %w = stablehlo.constant dense<1.0> : tensor<2x2x1x1xf32>
  %scale = stablehlo.constant dense<[6.0, 12.0]> : !vector
  %offset = stablehlo.constant dense<[1.0, 2.0]> : !vector
  %mean = stablehlo.constant dense<1.0> : !vector
  %variance = stablehlo.constant dense<[3.0, 15.0]> : !vector
  %conv = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {} {batch_group_count = 1, feature_group_count = 1} : (!image, tensor<2x2x1x1xf32>) -> !image
  %y = "stablehlo.batch_norm_inference"(%conv, %scale, %offset, %mean, %variance) {epsilon = 1.0 : f32, feature_index = 1} : (!image, !vector, !vector, !vector, !vector) -> !image
  return %y : !image
}

// CHECK-LABEL: @as_jax_writes_it
// CHECK-DAG:   %[[W:.+]] = stablehlo.constant dense<{{..}}5.000000e-01, 2.500000e-01], [5.000000e-01, 2.500000e-01]]>
// CHECK-DAG:   %[[BIAS:.+]] = stablehlo.constant dense<[1.000000e+00, 3.000000e+00]>
// CHECK-DAG:   %[[ZERO:.+]] = stablehlo.constant dense<0.000000e+00> : tensor<f32>
// CHECK-DAG:   %[[SIX:.+]] = stablehlo.constant dense<6.000000e+00> : tensor<f32>
// CHECK:       %[[DOT:.+]] = stablehlo.dot_general %arg0, %[[W]], contracting_dims = [1] x [0]
// CHECK-NEXT:  %[[WIDE:.+]] = stablehlo.broadcast_in_dim %[[BIAS]], dims = [1]
// CHECK-NEXT:  %[[SUM:.+]] = stablehlo.add %[[DOT]], %[[WIDE]]
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.clamp %[[ZERO]], %[[SUM]], %[[SIX]]
// CHECK-NEXT:  return %[[Y]]
func.func @as_jax_writes_it(%x: !matrix) -> !matrix {
  %w = stablehlo.constant dense<1.0> : !weights
  %squares = stablehlo.constant dense<[4.0, 16.0]> : !vector
  %dot = stablehlo.dot %x, %w : (!matrix, !weights) -> !matrix
  %row = stablehlo.reshape %squares : (!vector) -> tensor<1x2xf32>
  %wide = stablehlo.broadcast_in_dim %row, dims = [0, 1] : (tensor<1x2xf32>) -> !matrix
  %c = stablehlo.sqrt %wide : !matrix
  %centred = stablehlo.subtract %dot, %c : !matrix
  %scaled = stablehlo.divide %centred, %c : !matrix
  %sum = stablehlo.add %c, %scaled : !matrix
  %y = call @relu6(%sum) : (!matrix) -> !matrix
  return %y : !matrix
}
func.func private @relu6(%x: !matrix) -> !matrix {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %six = stablehlo.constant dense<6.0> : tensor<f32>
  %low = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<f32>) -> !matrix
  %high = stablehlo.broadcast_in_dim %six, dims = [] : (tensor<f32>) -> !matrix
  %above = stablehlo.maximum %low, %x : !matrix
  %y = stablehlo.minimum %above, %high : !matrix
  return %y : !matrix
}

// CHECK-LABEL: @near_misses
// CHECK:       %[[A:.+]] = stablehlo.dot_general
// CHECK-NEXT:  stablehlo.multiply %[[A]]
// CHECK-NEXT:  %[[B:.+]] = stablehlo.dot_general
// CHECK-NEXT:  stablehlo.multiply %[[B]]
// CHECK-NEXT:  %[[C:.+]] = stablehlo.dot_general %{{.+}}, %arg1
// CHECK-NEXT:  stablehlo.multiply %[[C]]
// CHECK-NEXT:  stablehlo.maximum
// CHECK-NEXT:  stablehlo.minimum
func.func @near_misses(%x: !matrix, %free: !weights) -> (!matrix, !matrix) {
  %w = stablehlo.constant dense<1.0> : !weights
  %zero = stablehlo.constant dense<0.0> : !matrix
  %five = stablehlo.constant dense<5.0> : !matrix
  %column = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %rows = stablehlo.broadcast_in_dim %column, dims = [0] : (tensor<3xf32>) -> !matrix
  %shared = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!matrix, !weights) -> !matrix
  %0 = stablehlo.multiply %shared, %five : !matrix
  %1 = stablehlo.dot_general %0, %w, contracting_dims = [1] x [0] : (!matrix, !weights) -> !matrix
  %2 = stablehlo.multiply %1, %rows : !matrix
  %3 = stablehlo.dot_general %2, %free, contracting_dims = [1] x [0] : (!matrix, !weights) -> !matrix
  %4 = stablehlo.multiply %3, %five : !matrix
  %5 = stablehlo.maximum %4, %zero : !matrix
  %6 = stablehlo.minimum %5, %five : !matrix
  return %6, %shared : !matrix, !matrix
}

// CHECK-LABEL: @broadcasts_are_not_stored
// CHECK-NOT:   stablehlo.constant{{.*}}tensor<3x2xf32>
// CHECK:       stablehlo.add
func.func @broadcasts_are_not_stored() -> !matrix {
  %column = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %row = stablehlo.constant dense<[4.0, 5.0]> : !vector
  %a = stablehlo.broadcast_in_dim %column, dims = [0] : (tensor<3xf32>) -> !matrix
  %b = stablehlo.broadcast_in_dim %row, dims = [1] : (!vector) -> !matrix
  %y = stablehlo.add %a, %b : !matrix
  return %y : !matrix
}

// CHECK-LABEL: @quantized_dots
// CHECK-NEXT:  stablehlo.dot_general
// CHECK-NEXT:  stablehlo.dot %
// CHECK-NEXT:  stablehlo.dot %
!symmetric = tensor<2x2x!quant.uniform<i8:f32, 0.5>>
!shifted = tensor<2x2x!quant.uniform<i8:f32, 0.5:3>>
func.func @quantized_dots(%x: !shifted, %w: !symmetric) -> (!shifted, !shifted, tensor<2x2xi32>) {
  %allowed = stablehlo.dot %x, %w : (!shifted, !symmetric) -> !shifted
  %rhs_has_a_zero_point = stablehlo.dot %x, %x : (!shifted, !shifted) -> !shifted
  %gives_integers = stablehlo.dot %x, %w : (!shifted, !symmetric) -> tensor<2x2xi32>
  return %allowed, %rhs_has_a_zero_point, %gives_integers : !shifted, !shifted, tensor<2x2xi32>
}
