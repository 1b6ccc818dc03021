// RUN: quant-opt %s -cse --verify-numerics -o /dev/null 2>&1 | %all_checked

// The runs that find a size for the batch must leave no state behind.
func.func @main(%x: tensor<?x?xf32>) -> tensor<?x1xf32> {
  %one = arith.constant dense<1.0> : tensor<1x1xf32>
  %dead = arith.constant dense<1.0> : tensor<1x1xf32>
  %half = arith.constant dense<0.5> : tensor<1x1xf32>
  %bias = arith.constant dense<0.0> : tensor<1xf32>
  %state = arith.constant dense<0.0> : tensor<1x1xf32>
  %y = "tfl.rnn"(%x, %one, %half, %bias, %state)
      : (tensor<?x?xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xf32>, tensor<1x1xf32>) -> tensor<?x1xf32>
  return %y : tensor<?x1xf32>
}
