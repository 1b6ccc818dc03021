// RUN: quant-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @constant_like_of_a_static_shape_folds
// CHECK-NEXT:  chlo.constant dense<1.500000e+00> : tensor<2xf32>
func.func @constant_like_of_a_static_shape_folds(%x: tensor<2xi32>) -> tensor<2xf32> {
  %y = "chlo.constant_like"(%x) <{value = 1.5 : f32}> : (tensor<2xi32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @constant_like_of_a_dynamic_shape_stays
// CHECK-NEXT:  chlo.constant_like
func.func @constant_like_of_a_dynamic_shape_stays(%x: tensor<?xi32>) -> tensor<?xf32> {
  %y = "chlo.constant_like"(%x) <{value = 1.5 : f32}> : (tensor<?xi32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
