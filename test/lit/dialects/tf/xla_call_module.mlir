// RUN: split-file %s %t
// RUN: quant-run %t/plain.mlir --random-inputs --output=%t/y.npy
// RUN: quant-run %t/calls.mlir --random-inputs --expect=%t/y.npy
// RUN: quant-opt %t/calls.mlir -tf-xla-call-module-serialization | quant-run - --random-inputs --expect=%t/y.npy
// RUN: not quant-run %t/empty.mlir 2>&1 | FileCheck %s --check-prefix=EMPTY
// RUN: not quant-run %t/arguments.mlir 2>&1 | FileCheck %s --check-prefix=ARGUMENTS

//--- plain.mlir
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %five = stablehlo.constant dense<5.0> : tensor<3xf32>
  %y = stablehlo.multiply %x, %five : tensor<3xf32>
  return %y : tensor<3xf32>
}

//--- calls.mlir
// The entry gets the index of the CPU, 2, the size of its operand, 3, and a token.
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<?>], dim_args_spec = ["0.0"], module = "",
      platforms = ["TPU", "CUDA", "CPU"], has_token_input_output = true, version = 4,
      _entry_function = @entry, _stablehlo_version = "1.0.0"} : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
func.func private @entry(%platform: tensor<i32>, %size: tensor<i32>, %token: !stablehlo.token, %x: tensor<?xf32>)
    -> (!stablehlo.token, tensor<?xf32>) attributes {_from_xla_call_module} {
  %sum = stablehlo.add %platform, %size : tensor<i32>
  %factor = stablehlo.convert %sum : (tensor<i32>) -> tensor<f32>
  %shape = stablehlo.reshape %size : (tensor<i32>) -> tensor<1xi32>
  %factors = stablehlo.dynamic_broadcast_in_dim %factor, %shape, dims = [] : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  %y = stablehlo.multiply %x, %factors : tensor<?xf32>
  return %token, %y : !stablehlo.token, tensor<?xf32>
}

//--- empty.mlir
func.func @main() -> tensor<f32> {
  // EMPTY: empty.mlir:3:{{.*}}it has neither a payload nor an _entry_function
  %y = "tf.XlaCallModule"() {Sout = [#tf_type.shape<>], module = "", version = 9} : () -> tensor<f32>
  return %y : tensor<f32>
}

//--- arguments.mlir
func.func @main() -> tensor<f32> {
  // ARGUMENTS: its entry takes 1 arguments, but the op passes 0
  %y = "tf.XlaCallModule"() {Sout = [#tf_type.shape<>], module = "", version = 9, _entry_function = @entry} : () -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @entry(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
