// The module below is as TensorFlow prints it, and must come back unchanged from each form.
// RUN: sed -n "/^module/,\$p" %s > %t
// RUN: quant-opt %s | diff -B %t -
// RUN: quant-opt %s -mlir-print-op-generic | quant-opt | diff -B %t -
// RUN: quant-opt %s -emit-bytecode | quant-opt | diff -B %t -

module {
  func.func @ops(%arg0: tensor<2x3xf32>, %arg1: tensor<2xf32>, %arg2: tensor<*xf32>, %arg3: tensor<i1>) {
    %0 = chlo.erf %arg2 : tensor<*xf32> -> tensor<*xf32>
    %1 = chlo.is_inf %arg1 : tensor<2xf32> -> tensor<2xi1>
    %2 = chlo.zeta %arg1, %arg1 : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
    %values, %indices = chlo.top_k(%arg0, k = 2) {note} : tensor<2x3xf32> -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %3 = chlo.constant dense<1> : tensor<i32>
    %4 = "chlo.constant_like"(%arg1) <{value = 1 : i8}> : (tensor<2xf32>) -> tensor<2xi8>
    %5 = chlo.broadcast_add %arg0, %arg1 {broadcast_dimensions = array<i64: 0>} : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
    %6 = chlo.broadcast_compare %arg2, %arg1 {comparison_direction = #chlo<comparison_direction NE>} : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xi1>
    %7 = chlo.broadcast_select %arg3, %arg1, %arg1 : (tensor<i1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    return
  }
}
