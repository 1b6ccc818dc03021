// RUN: quant-opt %s -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @launch
// CHECK:       "tf_device.launch"() <{device = "/CPU:0"}>
// CHECK-NEXT:    tf_device.return %arg0 : tensor<f32>
func.func @launch(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.launch"() ({
    tf_device.return %x : tensor<f32>
  }) {device = "/CPU:0"} : () -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @result_is_not_returned() {
  // expected-error @+1 {{has 1 results, but its body returns 0 values}}
  %y = "tf_device.cluster"() ({
    tf_device.return
  }) : () -> tensor<f32>
  return
}
