// RUN: quant-opt %s -stablehlo-serialize=target=1.0.0 | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: quant-opt %s -stablehlo-serialize=target=1.9.0 | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: quant-opt %s -stablehlo-serialize=target=1.0.0 -mlir-print-debuginfo | FileCheck %s --check-prefix=START
// RUN: quant-opt %s -stablehlo-serialize=target=1.9.0 -mlir-print-debuginfo | FileCheck %s --check-prefix=RANGE
// RUN: quant-opt %s -o %t
// RUN: quant-opt %s -stablehlo-serialize=target=0.18.0 -emit-bytecode | quant-opt -stablehlo-deserialize | diff - %t
// RUN: quant-opt %s -stablehlo-serialize | quant-opt -stablehlo-deserialize | diff - %t

// CHECK-LABEL: vhlo.func_v1 @the_newest_row_of_the_target
// OLD:         "vhlo.exponential_v1"(%arg0) :
// NEW:         "vhlo.exponential_v2"(%arg0) <{result_accuracy = {{.*}}DEFAULT
// CHECK:       "vhlo.tanh_v1"
// START:       loc("model.py":3:4){{$}}
// RANGE:       loc("model.py":3:4 to 5:6)
func.func @the_newest_row_of_the_target(%x: tensor<2xf32>) -> tensor<2xf32> {
  %e = stablehlo.exponential %x : tensor<2xf32> loc("layer"("model.py":3:4 to 5:6))
  %y = stablehlo.tanh %e : tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: vhlo.func_v1 @quantized_types
// CHECK-SAME:  !vhlo.quant_v1<!vhlo.i8_v1:!vhlo.f32_v1, 1.000000e-01:3, -127:127, 1>
// CHECK-SAME:  !vhlo.quant_per_axis_v1<!vhlo.i8_v1:!vhlo.f32_v1, 0, [5.000000e-01, 2.500000e-01], [3, 0], 0:255, 0>
func.func @quantized_types(%a: tensor<2x!quant.uniform<i8<-127:127>:f32, 0.1:3>>,
                           %b: tensor<2x!quant.uniform<u8:f32:0, {0.5:3, 0.25}>>) {
  return
}

// CHECK: "vhlo.func_v1"() {{.*}}"declaration"
func.func private @declaration(tensor<f32>)
