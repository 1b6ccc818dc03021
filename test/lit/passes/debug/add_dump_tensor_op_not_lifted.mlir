// RUN: quant-opt %s -split-input-file -verify-diagnostics -quant-add-dump-tensor-op

!t = tensor<2x2xf32>
func.func @tf(%x: !t) -> !t {
  // expected-warning @+1 {{-quant-prepare-lifting -quant-lift-quantizable-spots-as-functions first}}
  %y = "tf.MatMul"(%x, %x) : (!t, !t) -> !t
  return %y : !t
}

// -----

!t = tensor<2x2xf32>
func.func @stablehlo(%x: !t) -> !t {
  // expected-warning @+1 {{-stablehlo-prepare-lifting -stablehlo-lift-quantizable-spots-as-functions first}}
  %y = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (!t, !t) -> !t
  return %y : !t
}

// -----

!t = tensor<2x2xf32>
func.func @nothing_to_lift(%x: !t) -> !t {
  %y = "tf.Relu"(%x) : (!t) -> !t
  return %y : !t
}
