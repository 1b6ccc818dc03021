// RUN: quant-opt %s -stablehlo-convert-func-to-bfloat16 -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @constants_round_to_even() -> (tensor<2xbf16>, tensor<2xbf16>, tensor<2xf16>)
// CHECK-NEXT:  dense<[1.000000e+00, 1.015630e+00]> : tensor<2xbf16>
// CHECK-NEXT:  dense<1.000980e-01> : tensor<2xbf16>
// CHECK-NEXT:  dense<1.000000e+00> : tensor<2xf16>
func.func @constants_round_to_even() -> (tensor<2xf32>, tensor<2xf64>, tensor<2xf16>) {
  %ties = stablehlo.constant dense<[1.00390625, 1.01171875]> : tensor<2xf32>
  %splat = stablehlo.constant dense<0.1> : tensor<2xf64>
  %narrow = stablehlo.constant dense<1.0> : tensor<2xf16>
  return %ties, %splat, %narrow : tensor<2xf32>, tensor<2xf64>, tensor<2xf16>
}

// CHECK-LABEL: @regions_and_tuples
// CHECK-NOT:   f32
// CHECK:       return {{.*}} : tuple<tensor<bf16>>
func.func @regions_and_tuples(%x: tensor<4xf32>, %zero: tensor<f32>) -> tuple<tensor<f32>> {
  %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0]
      : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %y = stablehlo.tuple %sum : tuple<tensor<f32>>
  return %y : tuple<tensor<f32>>
}

// CHECK-LABEL: @bits_are_those_of_f32
// CHECK-NEXT:  %[[WIDE:.+]] = stablehlo.convert %arg0 : (tensor<2xbf16>) -> tensor<2xf32>
// CHECK-NEXT:  %[[BITS:.+]] = stablehlo.bitcast_convert %[[WIDE]]
// CHECK-NEXT:  %[[BACK:.+]] = stablehlo.bitcast_convert %[[BITS]] : (tensor<2xi32>) -> tensor<2xf32>
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.convert %[[BACK]] : (tensor<2xf32>) -> tensor<2xbf16>
// CHECK-NEXT:  return %[[Y]]
func.func @bits_are_those_of_f32(%x: tensor<2xf32>) -> tensor<2xf32> {
  %bits = stablehlo.bitcast_convert %x : (tensor<2xf32>) -> tensor<2xi32>
  %back = stablehlo.bitcast_convert %bits : (tensor<2xi32>) -> tensor<2xf32>
  %same = stablehlo.bitcast_convert %back : (tensor<2xf32>) -> tensor<2xf32>
  return %same : tensor<2xf32>
}

// CHECK-LABEL: @quantizing_stays_in_the_expressed_type
// CHECK-NEXT:  %[[WIDE:.+]] = stablehlo.convert %arg0 : (tensor<2xbf16>) -> tensor<2xf32>
// CHECK-NEXT:  stablehlo.uniform_quantize %[[WIDE]]
func.func @quantizing_stays_in_the_expressed_type(%x: tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.5>> {
  %y = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return %y : tensor<2x!quant.uniform<i8:f32, 0.5>>
}

// -----

func.func @elided_constant() -> tensor<2xf32> {
  // expected-error @+1 {{cannot become bfloat16, since its elements cannot be read}}
  %c = stablehlo.constant dense_resource<__elided__> : tensor<2xf32>
  return %c : tensor<2xf32>
}

// -----

// CHECK-LABEL: @casts_and_checks_keep_f32
// CHECK:       quant.qcast %{{.*}} : tensor<2xf32>
// CHECK:       quant.dcast
// CHECK:       %[[NARROW:.+]] = stablehlo.convert %{{.*}} -> tensor<2xbf16>
// CHECK:       check.expect_eq_const
// CHECK:       return %[[NARROW]]
func.func @casts_and_checks_keep_f32(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = quant.qcast %x : tensor<2xf32> to tensor<2x!quant.uniform<i8:f32, 0.5>>
  %1 = quant.dcast %0 : tensor<2x!quant.uniform<i8:f32, 0.5>> to tensor<2xf32>
  check.expect_eq_const %1, dense<1.0> : tensor<2xf32>
  return %1 : tensor<2xf32>
}
