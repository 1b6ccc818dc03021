// RUN: quant-opt %s -tfl-optimize | FileCheck %s

// The size of %x may be 1.
// CHECK-LABEL: @to_other_sizes
// CHECK: tfl.broadcast_to
func.func @to_other_sizes(%x: tensor<?xf32>, %y: tensor<1xf32>, %sizes: tensor<1xi32>) -> tensor<?xf32> {
  %wide = "tfl.broadcast_to"(%y, %sizes) : (tensor<1xf32>, tensor<1xi32>) -> tensor<?xf32>
  %sum = "tfl.add"(%x, %wide) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %sum : tensor<?xf32>
}

// CHECK-LABEL: @to_the_other_operand
// CHECK-NEXT: "tfl.add"(%arg0, %arg1)
func.func @to_the_other_operand(%x: tensor<?xf32>, %y: tensor<1xf32>) -> tensor<?xf32> {
  %sizes = "tfl.shape"(%x) : (tensor<?xf32>) -> tensor<1xi32>
  %wide = "tfl.broadcast_to"(%y, %sizes) : (tensor<1xf32>, tensor<1xi32>) -> tensor<?xf32>
  %sum = "tfl.add"(%x, %wide) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %sum : tensor<?xf32>
}
