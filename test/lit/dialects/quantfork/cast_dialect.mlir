// Passes write the dialect that the input uses, in every function, even after its last op is gone.
// RUN: quant-opt %s -split-input-file -canonicalize -legalize-tf-to-quant \
// RUN:   | FileCheck %s -DFIRST=quantization -DSECOND=quantfork
// RUN: quant-opt %s -split-input-file -legalize-tf-to-quant --cast-dialect=quantfork \
// RUN:   | FileCheck %s -DFIRST=quantfork -DSECOND=quantfork
// RUN: quant-opt %s -split-input-file -legalize-tf-to-quant --cast-dialect=quantization \
// RUN:   | FileCheck %s -DFIRST=quantization -DSECOND=quantization

// CHECK-LABEL: @beside_the_newer_name
// CHECK: "[[FIRST]].qcast"
// CHECK: "[[FIRST]].dcast"
func.func @beside_the_newer_name(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @unused_cast(%x: tensor<f32>) {
  %0 = "quantization.qcast"(%x) : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
  return
}

// -----

// CHECK-LABEL: @without_casts
// CHECK: "[[SECOND]].qcast"
// CHECK: "[[SECOND]].dcast"
func.func @without_casts(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
