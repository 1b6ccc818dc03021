// RUN: quant-run %s --entry=arith
// RUN: quant-run %s --entry=tensors
// RUN: quant-run %s --entry=shapes
// RUN: quant-run %s --entry=casts
// RUN: not quant-run %s --entry=constraint 2>&1 | FileCheck %s

!i = tensor<2xi8>
!f = tensor<2xf32>
!b = tensor<2xi1>

func.func @arith() {
  %a = arith.constant dense<[-7, 7]> : !i
  %b = arith.constant dense<2> : !i
  %signed = arith.divsi %a, %b : !i
  check.expect_eq_const %signed, dense<[-3, 3]> : !i
  %unsigned = arith.divui %a, %b : !i
  check.expect_eq_const %unsigned, dense<[124, 3]> : !i
  %ceiling = arith.ceildivsi %a, %b : !i
  check.expect_eq_const %ceiling, dense<[-3, 4]> : !i
  %below = arith.cmpi slt, %a, %b : !i
  %mask = arith.extsi %below : !b to !i
  check.expect_eq_const %mask, dense<[-1, 0]> : !i
  %twice = arith.addi %below, %below : !b
  check.expect_eq_const %twice, dense<false> : !b

  %x = arith.uitofp %a : !i to !f
  %nan = arith.constant dense<[0x7FC00000, 8.0]> : !f
  %larger = arith.maxnumf %x, %nan : !f
  check.expect_eq_const %larger, dense<[249.0, 8.0]> : !f
  %ordered = arith.cmpf olt, %x, %nan : !f
  check.expect_eq_const %ordered, dense<[false, true]> : !b
  %unordered = arith.cmpf uge, %x, %nan : !f
  check.expect_eq_const %unordered, dense<[true, false]> : !b
  return
}

func.func @tensors() {
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %one = arith.constant 1 : index
  %size = tensor.dim %x, %one : tensor<2x3xi8>
  %narrow = arith.index_cast %size : index to i8
  %middle = tensor.extract %x[%one, %one] : tensor<2x3xi8>
  %pair = tensor.from_elements %narrow, %middle : !i
  check.expect_eq_const %pair, dense<[3, 5]> : !i
  %ends = tensor.extract_slice %x[%one, 0] [1, 2] [1, 2] : tensor<2x3xi8> to !i
  check.expect_eq_const %ends, dense<[4, 6]> : !i
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xi8> into tensor<6xi8>
  %tall = tensor.expand_shape %flat [[0, 1]] output_shape [3, 2] : tensor<6xi8> into tensor<3x2xi8>
  check.expect_eq_const %tall, dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi8>
  return
}

func.func @shapes() {
  %x = arith.constant dense<0> : tensor<4x1xi8>
  %a = shape.shape_of %x : tensor<4x1xi8> -> tensor<2xindex>
  %b = shape.const_shape [3] : tensor<1xindex>
  %witness = shape.cstr_broadcastable %a, %b : tensor<2xindex>, tensor<1xindex>
  %joint = shape.assuming %witness -> tensor<2xindex> {
    %both = shape.broadcast %a, %b : tensor<2xindex>, tensor<1xindex> -> tensor<2xindex>
    shape.assuming_yield %both : tensor<2xindex>
  }
  check.expect_eq_const %joint, dense<[4, 3]> : tensor<2xindex>
  return
}

func.func @constraint() {
  %a = shape.const_shape [2] : tensor<1xindex>
  %b = shape.const_shape [3] : tensor<1xindex>
  // CHECK: :[[@LINE+1]]:{{.*}} the shapes [2] and [3] do not broadcast
  %witness = shape.cstr_broadcastable %a, %b : tensor<1xindex>, tensor<1xindex>
  return
}

!q = tensor<2x!quant.uniform<u8:f32, 0.5:128>>
func.func @casts() {
  %x = arith.constant dense<[-0.7, 100.0]> : !f
  %q = quant.qcast %x : !f to !q
  %stored = quant.scast %q : !q to !i
  check.expect_eq_const %stored, dense<[127, -1]> : !i
  %real = quant.dcast %q : !q to !f
  check.expect_eq_const %real, dense<[-0.5, 63.5]> : !f
  return
}
