// A variable and the state of a recurrent op last from one sample to the next.
// RUN: %npy %t.x.npy '<f4' 3,1,1 1 2 3
// RUN: %npy %t.total.npy '<f4' 3,1,1 11 13 16
// RUN: %npy %t.decayed.npy '<f4' 3,1,1 1 2.5 4.25
// DEFINE: %{run} = quant-run - --input=%t.x.npy --expect=%t.total.npy --expect=%t.decayed.npy
// RUN: %{run} < %s
// RUN: quant-opt %s -canonicalize -cse -symbol-dce --emit=tflite | %{run}

func.func @main(%x: tensor<1x1xf32>) -> (tensor<1x1xf32>, tensor<1x1xf32>) {
  "tfl.call_once"() {session_init_function = @start} : () -> ()
  %handle = "tfl.var_handle"() {shared_name = "total"} : () -> tensor<!tf_type.resource>
  %old = "tfl.read_variable"(%handle) : (tensor<!tf_type.resource>) -> tensor<1x1xf32>
  %total = "tfl.add"(%old, %x) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  "tfl.assign_variable"(%handle, %total) : (tensor<!tf_type.resource>, tensor<1x1xf32>) -> ()

  %one = arith.constant dense<1.0> : tensor<1x1xf32>
  %half = arith.constant dense<0.5> : tensor<1x1xf32>
  %bias = arith.constant dense<0.0> : tensor<1xf32>
  %state = arith.constant dense<0.0> : tensor<1x1xf32>
  %decayed = "tfl.rnn"(%x, %one, %half, %bias, %state)
      : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xf32>, tensor<1x1xf32>)
      -> tensor<1x1xf32>
  return %total, %decayed : tensor<1x1xf32>, tensor<1x1xf32>
}

func.func private @start() {
  %handle = "tfl.var_handle"() {shared_name = "total"} : () -> tensor<!tf_type.resource>
  %ten = arith.constant dense<10.0> : tensor<1x1xf32>
  "tfl.assign_variable"(%handle, %ten) : (tensor<!tf_type.resource>, tensor<1x1xf32>) -> ()
  return
}
