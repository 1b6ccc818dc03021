// Definitions in the module itself need no flag.
// RUN: quant-run %s
// RUN: quant-opt %s -quant-expand-composite-ops -o %t.mlir && not grep tfr %t.mlir && quant-run %t.mlir

// A loop over a list, and a length that follows from a key.
tfr.func @tf__running_sums(%all: !tfr.tensor_list<N, T>, %n: index {tfr.name = "N"}) -> !tfr.tensor attributes {N, T} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %first = tfr.get_element %all[%zero] : (!tfr.tensor_list<N, T>, index) -> !tfr.tensor
  %sum = scf.for %i = %one to %n step %one iter_args(%so_far = %first) -> !tfr.tensor {
    %x = tfr.get_element %all[%i] : (!tfr.tensor_list<N, T>, index) -> !tfr.tensor
    %next = tfr.call @tf__add_v2(%so_far, %x) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
    scf.yield %next : !tfr.tensor
  }
  tfr.return %sum : !tfr.tensor
}

// A recursion that an attribute ends, and a number where an op takes a tensor.
tfr.func @tf__double(%x: !tfr.tensor, %times: i32 {tfr.name = "times", tfr.default = 1 : i32}) -> !tfr.tensor {
  %zero = arith.constant 0 : i32
  %is_done = arith.cmpi eq, %times, %zero : i32
  %y = scf.if %is_done -> !tfr.tensor {
    scf.yield %x : !tfr.tensor
  } else {
    %one = arith.constant 1 : i32
    %two = arith.constant 2.0 : f32
    %rest = arith.subi %times, %one : i32
    %twice = tfr.call @tf__mul(%x, %two) : (!tfr.tensor, f32) -> !tfr.tensor
    %more = tfr.call @tf__double(%twice, %rest) : (!tfr.tensor, i32) -> !tfr.tensor
    scf.yield %more : !tfr.tensor
  }
  tfr.return %y : !tfr.tensor
}

// The shape and the type of a value within, and an op that gives a list.
tfr.func @tf__positive_rows(%x: !tfr.tensor) -> !tfr.tensor_list {
  %zero = arith.constant 0.0 : f32
  %is_positive = tfr.call @tf__greater(%x, %zero) : (!tfr.tensor, f32) -> !tfr.tensor
  %type = tfr.get_element_type %x -> !tfr.attr
  %ones = tfr.call @tf__cast(%is_positive, %type) : (!tfr.tensor, !tfr.attr) -> !tfr.tensor
  %shape = tfr.get_shape %ones -> !shape.shape
  %axis = arith.constant 0 : index
  %size = shape.get_extent %shape, %axis : !shape.shape, index -> !shape.size
  %count = shape.size_to_index %size : !shape.size
  %rows = tfr.call @tf__unpack(%ones, %count) : (!tfr.tensor, index) -> !tfr.tensor_list
  tfr.return %rows : !tfr.tensor_list
}

// From one quantized type to another, with a ReLU.
tfr.func @tf__requantize_relu(%x: !tfr.tensor, %scale: f32 {tfr.name = "scale"}, %zp: i64 {tfr.name = "zp"}) -> !tfr.tensor {
  %i32 = tfr.constant i32 -> !tfr.attr
  %raw = tfr.quant_raw_data(%x) : (!tfr.tensor) -> !tfr.tensor
  %x_scale, %x_zp = tfr.quant_qparam(%x) : (!tfr.tensor) -> (!tfr.tensor, !tfr.tensor)
  %wide = tfr.call @tf__cast(%raw, %i32) : (!tfr.tensor, !tfr.attr) -> !tfr.tensor
  %centered = tfr.call @tf__sub(%wide, %x_zp) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  %one = arith.constant 1.0 : f32
  %unit = "tfr.constant_tensor"(%one) : (f32) -> !tfr.tensor
  %scales = "tfr.build_list"(%x_scale, %unit) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
  %factor = tfr.quant_scale_factor(%scale, %scales) : (f32, !tfr.tensor_list) -> !tfr.tensor
  %levels = tfr.quant_rescale(%centered, %factor, %zp) : (!tfr.tensor, !tfr.tensor, i64) -> !tfr.tensor
  %relu = tfr.constant "RELU" -> !tfr.attr
  %min, %max = tfr.quant_act_range(%relu, %scale, %zp) : (!tfr.attr, f32, i64) -> (!tfr.tensor, !tfr.tensor)
  %y = tfr.call @tf__clip_by_value(%levels, %min, %max) : (!tfr.tensor, !tfr.tensor, !tfr.tensor) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}

!u8 = tensor<3x!quant.uniform<u8:f32, 0.5:100>>
!i8 = tensor<3x!quant.uniform<i8:f32, 0.25:-10>>

func.func @main() {
  %x = "tf.Const"() <{value = dense<[1.0, -2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %twice = "tf.Double"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %eightfold = "tf.Double"(%twice) {times = 2} : (tensor<2xf32>) -> tensor<2xf32>
  %sum = "tf.RunningSums"(%x, %twice, %eightfold) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_eq_const %sum, dense<[11.0, -22.0]> : tensor<2xf32>

  %rows:2 = "tf.PositiveRows"(%sum) : (tensor<2xf32>) -> (tensor<f32>, tensor<f32>)
  check.expect_eq_const %rows#0, dense<1.0> : tensor<f32>
  check.expect_eq_const %rows#1, dense<0.0> : tensor<f32>

  %real = "tf.Const"() <{value = dense<[-3.0, 20.0, 60.0]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %q = quant.qcast %real : tensor<3xf32> to !u8
  %r = "tf.RequantizeRelu"(%q) {scale = 0.25 : f32, zp = -10} : (!u8) -> !i8
  %back = quant.dcast %r : !i8 to tensor<3xf32>
  check.expect_eq_const %back, dense<[0.0, 20.0, 34.25]> : tensor<3xf32>
  return
}
