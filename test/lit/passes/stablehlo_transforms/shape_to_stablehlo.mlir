// RUN: quant-opt %s -shape-legalize-to-stablehlo --verify-numerics -verify-diagnostics -split-input-file | FileCheck %s

// CHECK-LABEL: @flatten
// CHECK-NOT: cast
// CHECK: stablehlo.dynamic_reshape %arg0, %{{.+}} : (tensor<?x3xf32>, tensor<1xi32>)
func.func @flatten(%x: tensor<?x3xf32>) -> tensor<?xf32> {
  %shape = shape.shape_of %x : tensor<?x3xf32> -> tensor<2xindex>
  %count = shape.num_elements %shape : tensor<2xindex> -> index
  %flat = tensor.from_elements %count : tensor<1xindex>
  %0 = stablehlo.dynamic_reshape %x, %flat : (tensor<?x3xf32>, tensor<1xindex>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @sizes_leave_through_a_cast
// CHECK: stablehlo.select
// CHECK: stablehlo.multiply
// CHECK: %[[WIDE:.+]] = stablehlo.convert
// CHECK-NEXT: builtin.unrealized_conversion_cast %[[WIDE]] : tensor<i64> to i64
func.func @sizes_leave_through_a_cast(%x: tensor<?xf32>) -> i64 {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %known = shape.const_shape [5, 1] : tensor<2xindex>
  %own = tensor.from_elements %size : tensor<1xindex>
  %both = shape.broadcast %known, %own : tensor<2xindex>, tensor<1xindex> -> tensor<2xindex>
  %rows = tensor.extract %both[%c0] : tensor<2xindex>
  %area = arith.muli %rows, %size : index
  %0 = arith.index_cast %area : index to i64
  return %0 : i64
}

// The verifier holds the lowering to [0, 0, 3].
// CHECK-LABEL: @zero_beside_one_stays_zero
// CHECK: stablehlo.select
func.func @zero_beside_one_stays_zero(%x: tensor<0x1x3xf32>, %y: tensor<0x1xf32>) -> tensor<3xi32> {
  %a = shape.shape_of %x : tensor<0x1x3xf32> -> tensor<3xindex>
  %b = shape.shape_of %y : tensor<0x1xf32> -> tensor<2xindex>
  %both = shape.broadcast %a, %b : tensor<3xindex>, tensor<2xindex> -> tensor<3xindex>
  %0 = arith.index_cast %both : tensor<3xindex> to tensor<3xi32>
  return %0 : tensor<3xi32>
}

// -----

func.func @axis_is_not_known(%x: tensor<?xf32>, %axis: index) -> index {
  // expected-error @+1 {{has no counterpart in StableHLO}}
  %0 = tensor.dim %x, %axis : tensor<?xf32>
  return %0 : index
}

// -----

// The verifier takes the argument for a size, which fits 32 bits.
// CHECK-LABEL: @wide_size
// CHECK: stablehlo.convert %arg0 : (tensor<1xi64>) -> tensor<1xi32>
func.func @wide_size(%size: tensor<1xi64>) -> tensor<1xindex> {
  %0 = arith.index_cast %size : tensor<1xi64> to tensor<1xindex>
  return %0 : tensor<1xindex>
}
