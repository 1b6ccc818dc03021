// Defines "tf.FusedConv": a convolution, the addition of a bias, and an activation.
tfr.func @tf__fused_conv(%input: !tfr.tensor, %filter: !tfr.tensor, %bias: !tfr.tensor,
    %stride: i64 {tfr.name = "stride", tfr.default = 1},
    %padding: !tfr.attr {tfr.name = "padding"},
    %activation: !tfr.attr {tfr.name = "activation", tfr.default = "NONE"}) -> !tfr.tensor {
  %one = arith.constant 1 : i64
  %strides = "tfr.build_list"(%one, %stride, %stride, %one) : (i64, i64, i64, i64) -> !tfr.attr
  %product = tfr.call @tf__conv2d(%input, %filter, %strides, %padding)
      {tfr.names = ["strides", "padding"]}
      : (!tfr.tensor, !tfr.tensor, !tfr.attr, !tfr.attr) -> !tfr.tensor
  %sum = tfr.call @tf__bias_add(%product, %bias) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor

  %relu = tfr.constant "RELU" -> !tfr.attr
  %is_relu = tfr.equal %activation, %relu -> i1
  %output = scf.if %is_relu -> !tfr.tensor {
    %rectified = tfr.call @tf__relu(%sum) : (!tfr.tensor) -> !tfr.tensor
    scf.yield %rectified : !tfr.tensor
  } else {
    scf.yield %sum : !tfr.tensor
  }
  tfr.return %output : !tfr.tensor
}
