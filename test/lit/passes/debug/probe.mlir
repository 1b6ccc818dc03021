// RUN: quant-opt %s -quant-probe=log_dir_path=out | FileCheck %s --implicit-check-not=DumpTensor
// A second time adds nothing.
// RUN: quant-opt %s -quant-probe=log_dir_path=out -quant-probe \
// RUN:   | FileCheck %s --implicit-check-not=DumpTensor

// The filter takes an op's name or its location.
// RUN: quant-opt %s -quant-probe=match='tf\.Split|dense/' \
// RUN:   | FileCheck %s --check-prefix=SOME --implicit-check-not=DumpTensor
// SOME: DumpTensor{{.*}}0000_dense_Relu
// SOME: DumpTensor{{.*}}0001_halves
// SOME: DumpTensor{{.*}}0002_halves_1
// RUN: quant-opt %s -quant-probe=match=nothing 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: warning: -quant-probe found no op to probe
// RUN: not quant-opt %s -quant-probe=match=* 2>&1 | FileCheck %s --check-prefix=REGEX
// REGEX: error: -quant-probe: {{.*}}'*'

// Two pipelines pair up.
// DEFINE: %{run} = quant-run - --random-inputs --output=/dev/null
// RUN: rm -rf %t && quant-opt %examples/digits/tf.mlir -quant-probe | %{run} --log-dir=%t/a
// RUN: quant-opt %examples/digits/tf.mlir -quant-prepare-lifting -quant-probe | %{run} --log-dir=%t/b
// RUN: quant-diff %t/a %t/b --min-sqnr=80 | FileCheck %s --check-prefix=SAME
// SAME: conv2/Relu
// RUN: quant-opt %examples/digits/stablehlo.mlir -quant-probe | %{run} --log-dir=%t/d
// RUN: quant-opt %examples/digits/stablehlo.mlir -stablehlo-prepare-lifting -quant-probe \
// RUN:   | %{run} --log-dir=%t/e
// RUN: quant-diff %t/d %t/e --min-sqnr=80 | FileCheck %s --check-prefix=POOL
// POOL: pool2/reduce_window_max
// A callee's ops come before its call.
// RUN: ls %t/d | FileCheck %s --check-prefix=ORDER
// ORDER: _min{{$}}
// ORDER: stem_jit_relu6
// RUN: quant-opt %examples/digits/tf.mlir %load_planted -plant=wrong=pool_by_maximum -quant-probe \
// RUN:   | %{run} --log-dir=%t/c
// RUN: quant-diff %t/a %t/c | FileCheck %s --check-prefix=FIRST
// FIRST: first{{.*}} pool1

!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%x: tensor<4xf32>) -> (tensor<f32>, tensor<2xf32>) {
  // CHECK: %[[RELU:.+]] = "tf.Relu"
  // CHECK: "tf.DumpTensor"(%[[RELU]]) <{enabled = true, file_name = "unquantized_tensor_data.pb", func_name = "main", log_dir_path = "out/0000_dense_Relu", node_name = "dense/Relu"}>
  %0 = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32> loc(fused["Relu:", "dense/Relu"])

  // CHECK: %[[HALVES:.+]]:2 = "tf.Split"
  // CHECK: "tf.DumpTensor"(%[[HALVES]]#0) {{.*}}"out/0001_halves", node_name = "halves"
  // CHECK: "tf.DumpTensor"(%[[HALVES]]#1) {{.*}}"out/0002_halves_1", node_name = "halves:1"
  %axis = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %1:2 = "tf.Split"(%axis, %0) : (tensor<i32>, tensor<4xf32>) -> (tensor<2xf32>, tensor<2xf32>) loc("halves")

  // CHECK: %[[STORED:.+]] = stablehlo.uniform_quantize
  // CHECK: %[[REAL:.+]] = "quantfork.dcast"(%[[STORED]])
  // CHECK: "tf.DumpTensor"(%[[REAL]]) {{.*}}"out/0003_.._up", node_name = "../up"
  // CHECK: "tf.DumpTensor"{{.*}}0004_{{.*}}probe.mlir{{.*}}:[[@LINE+2]]:8
  %2 = stablehlo.uniform_quantize %1#0 : (tensor<2xf32>) -> !q loc("../up")
  %3 = stablehlo.uniform_dequantize %2 : (!q) -> tensor<2xf32>

  // CHECK: %[[SUM:.+]] = stablehlo.reduce
  // CHECK: "tf.DumpTensor"(%[[SUM]])
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %4 = stablehlo.reduce(%3 init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return %4, %1#1 : tensor<f32>, tensor<2xf32>
}
