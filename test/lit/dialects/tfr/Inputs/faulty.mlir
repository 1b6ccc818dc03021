tfr.func @tf__scale(%x: !tfr.tensor, %by: f32 {tfr.name = "by"}) -> !tfr.tensor {
  %y = tfr.call @tf__mul(%x, %by) : (!tfr.tensor, f32) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}
tfr.func @tf__forever(%x: !tfr.tensor) -> !tfr.tensor {
  %y = tfr.call @tf__forever(%x) : (!tfr.tensor) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}
tfr.func @tf__long_loop(%x: !tfr.tensor) -> !tfr.tensor {
  %one = arith.constant 1 : index
  %end = arith.constant 1000000000000 : index
  %y = scf.for %i = %one to %end step %one iter_args(%z = %x) -> !tfr.tensor {
    %next = tfr.call @tf__neg(%z) : (!tfr.tensor) -> !tfr.tensor
    scf.yield %next : !tfr.tensor
  }
  tfr.return %y : !tfr.tensor
}
tfr.func @tf__misspelt(%x: !tfr.tensor) -> !tfr.tensor {
  %y = tfr.call @tf__tahn(%x) : (!tfr.tensor) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}
tfr.func @tf__unnamed(%x: !tfr.tensor) -> !tfr.tensor {
  %yes = arith.constant true
  %y = tfr.call @tf__mat_mul(%x, %x, %yes) : (!tfr.tensor, !tfr.tensor, i1) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}
tfr.func @tf__no_padding(%x: !tfr.tensor) -> !tfr.tensor {
  %y = tfr.call @tf__conv2d(%x, %x) {strides = [1, 1, 1, 1]} : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}
tfr.func @tf__third(%all: !tfr.tensor_list) -> !tfr.tensor {
  %two = arith.constant 2 : index
  %y = tfr.get_element %all[%two] : (!tfr.tensor_list, index) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}
