// No pass lists the channels of a splat that claims too many.
// RUN: quant-opt %s -legalize-tf-to-quant -quant-prepare-quantize | FileCheck %s

!huge = tensor<1000000000000xf32>

// CHECK-LABEL: @statistics
// CHECK:       qcast{{.*}}!quant.uniform<i8:f32, 0.0078431372549019607:-1>
func.func @statistics(%x: !huge) -> !huge {
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>, axisStats = dense<1.0> : tensor<1000000000000x2xf32>, axis = 0} : (!huge) -> !huge
  return %0 : !huge
}

// CHECK-LABEL: @fake_quant
// CHECK-NOT:   qcast
func.func @fake_quant(%x: !huge) -> !huge {
  %min = "tf.Const"() {value = dense<-1.0> : !huge} : () -> !huge
  %max = "tf.Const"() {value = dense<1.0> : !huge} : () -> !huge
  %0 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%x, %min, %max) : (!huge, !huge, !huge) -> !huge
  return %0 : !huge
}
