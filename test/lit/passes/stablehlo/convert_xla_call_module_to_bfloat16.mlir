// DEFINE: %{convert} = -stablehlo-convert-xla-call-module-op-to-bfloat16
// RUN: quant-opt %s -tf-xla-call-module-serialization %{convert} -o %t.mlir
// RUN: quant-opt %t.mlir -tf-xla-call-module-deserialization | FileCheck %s
// RUN: not quant-opt %s %{convert} 2>&1 | FileCheck %s --check-prefix=UNPACKED

// The results are close, and no longer equal.
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=0.05
// RUN: not quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=1e-6

// UNPACKED: has no payload; run -tf-xla-call-module-serialization first

// CHECK-LABEL: func.func @main(%arg0: tensor<8xf32>, %arg1: tensor<i32>) -> tensor<8xf32>
// CHECK-NEXT:  %[[X:.+]] = "tf.Cast"(%arg0) {{.*}} -> tensor<8xbf16>
// CHECK-NEXT:  %[[Y:.+]] = "tf.XlaCallModule"(%[[X]], %arg1) {{.*}}_stablehlo_version = "1.3.0"
// CHECK-NEXT:  %[[WIDE:.+]] = "tf.Cast"(%[[Y]]) {{.*}} -> tensor<8xf32>
// CHECK-NEXT:  return %[[WIDE]]
// CHECK:       stablehlo.tanh {{.*}} : tensor<8xbf16>
func.func @main(%x: tensor<8xf32>, %n: tensor<i32>) -> tensor<8xf32> {
  %y = "tf.XlaCallModule"(%x, %n) {Sout = [#tf_type.shape<8>], module = "", version = 9,
      _entry_function = @entry, _stablehlo_version = "1.3.0"} : (tensor<8xf32>, tensor<i32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func private @entry(%x: tensor<8xf32>, %n: tensor<i32>) -> tensor<8xf32> attributes {_from_xla_call_module} {
  %y = stablehlo.tanh %x : tensor<8xf32>
  return %y : tensor<8xf32>
}
