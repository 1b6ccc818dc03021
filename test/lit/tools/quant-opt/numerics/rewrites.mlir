// DEFINE: %{verify} = quant-opt %s %load_planted --verify-numerics -o /dev/null

// A rewrite may rely on its producers, and on the range of an argument.
// RUN: %{verify} -plant-edge=wrong=drop_abs_in_branch --numerics-entry=after_exponential 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ONE
// RUN: %{verify} -plant-edge=wrong=drop_abs_in_branch --numerics-entry=in_range 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ONE
// ONE: {{^}}1 rewrite in 1 pass checked, 0 unchecked
func.func @after_exponential(%x: tensor<8xf32>) -> tensor<2x4xf32> {
  %e = stablehlo.exponential %x : tensor<8xf32>
  %r = stablehlo.reshape %e : (tensor<8xf32>) -> tensor<2x4xf32>
  %y = stablehlo.abs %r : tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
func.func @in_range(%x: tensor<8xf32> {numerics.range = [0.0, 255.0]}) -> tensor<8xf32> {
  %y = stablehlo.abs %x : tensor<8xf32>
  return %y : tensor<8xf32>
}

// A difference that only NaN shows is a warning.
// DEFINE: %{nan} = %{verify} -plant-edge=wrong=select_to_maximum --numerics-entry=larger
// RUN: %{nan} 2>&1 | FileCheck %s --check-prefix=NAN -DLEVEL=warning
// RUN: not %{nan} --numerics-strict 2>&1 | FileCheck %s --check-prefix=NAN -DLEVEL=error
// NAN: [[LEVEL]]: -plant-edge changed the results of @larger through the pattern select_to_maximum, but only for NaN or infinity
func.func @larger(%x: tensor<8xf32>, %w: tensor<8xf32>) -> tensor<8xf32> {
  %p = stablehlo.compare GT, %x, %w : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
  %y = stablehlo.select %p, %x, %w : tensor<8xi1>, tensor<8xf32>
  return %y : tensor<8xf32>
}

// Of two rewrites, the one on unranked values can be checked neither alone nor with its function.
// DEFINE: %{unranked} = %{verify} -plant --numerics-entry=unranked
// RUN: %{unranked} 2>&1 | FileCheck %s --check-prefix=UNCHECKED -DLEVEL=warning --check-prefix=LINE
// RUN: not %{unranked} --numerics-strict 2>&1 | FileCheck %s --check-prefix=UNCHECKED -DLEVEL=error
// UNCHECKED: [[LEVEL]]: -plant is unchecked on @unranked
// LINE: {{^}}1 rewrite in 1 pass checked, 1 unchecked
func.func @unranked(%x: tensor<8xf32>, %u: tensor<*xf32>) -> tensor<*xf32> {
  %r = "tf.Relu"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %y = "tf.AddV2"(%r, %u) : (tensor<8xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// Scaling the weights changes the product, of which an op outside of the rewrite reads only the shape.
// RUN: %{verify} -stablehlo-prepare-lifting --numerics-entry=shape_reader --numerics-strict
func.func @shape_reader(%x: tensor<?x2xf32>, %shape: tensor<2xi32>) -> tensor<?x2xf32> {
  %c = stablehlo.constant dense<[[2.0, 3.0]]> : tensor<1x2xf32>
  %w = stablehlo.constant dense<1.0> : tensor<2x2xf32>
  %0 = stablehlo.dynamic_broadcast_in_dim %c, %shape, dims = [0, 1] : (tensor<1x2xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  %1 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  %2 = stablehlo.add %1, %0 : tensor<?x2xf32>
  %y = stablehlo.multiply %2, %0 : tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}
