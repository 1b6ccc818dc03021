// RUN: quant-run %s

// The expected values are those that XLA computes, except for the sum in a wider type.

func.func private @reduce_starts_from_its_initial_value() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %ten = stablehlo.constant dense<10> : tensor<i32>
  %add = stablehlo.reduce(%x init: %ten) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %add, dense<[16, 25]> : tensor<2xi32>
  %minimum = stablehlo.reduce(%x init: %ten) applies stablehlo.minimum across dimensions = [1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %minimum, dense<[1, 4]> : tensor<2xi32>
  return
}

func.func private @reduce_accumulates_in_the_type_of_its_body() {
  %x = stablehlo.constant dense<[100, 100, 100]> : tensor<3xi8>
  %zero = stablehlo.constant dense<0> : tensor<i8>
  %sum = "stablehlo.reduce"(%x, %zero) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<3xi8>, tensor<i8>) -> tensor<i32>
  check.expect_eq_const %sum, dense<300> : tensor<i32>
  return
}

func.func private @short_arg_max() {
  %x = stablehlo.constant dense<[[3, 8, 8], [5, 1, 2]]> : tensor<2x3xi32>
  %lowest = stablehlo.constant dense<-99> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %iota = stablehlo.iota dim = 1 : tensor<2x3xi32>
  %y:2 = stablehlo.reduce(%x init: %lowest), (%iota init: %zero) across dimensions = [1] : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<i32>, tensor<i32>) -> (tensor<2xi32>, tensor<2xi32>)
   reducer(%a: tensor<i32>, %b: tensor<i32>) (%i: tensor<i32>, %j: tensor<i32>) {
    %stays = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %value = stablehlo.select %stays, %a, %b : tensor<i1>, tensor<i32>
    %index = stablehlo.select %stays, %i, %j : tensor<i1>, tensor<i32>
    stablehlo.return %value, %index : tensor<i32>, tensor<i32>
  }
  check.expect_eq_const %y#0, dense<[8, 5]> : tensor<2xi32>
  check.expect_eq_const %y#1, dense<[1, 0]> : tensor<2xi32>
  return
}

func.func private @long_arg_max_keeps_the_first_of_equals() {
  %lowest = stablehlo.constant dense<-99> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %periods = stablehlo.constant dense<[333, 1001]> : tensor<2xi32>
  %iota = stablehlo.iota dim = 1 : tensor<2x1001xi32>
  %period = stablehlo.broadcast_in_dim %periods, dims = [0] : (tensor<2xi32>) -> tensor<2x1001xi32>
  %x = stablehlo.remainder %iota, %period : tensor<2x1001xi32>
  %y:2 = stablehlo.reduce(%x init: %lowest), (%iota init: %zero) across dimensions = [1] : (tensor<2x1001xi32>, tensor<2x1001xi32>, tensor<i32>, tensor<i32>) -> (tensor<2xi32>, tensor<2xi32>)
   reducer(%a: tensor<i32>, %b: tensor<i32>) (%i: tensor<i32>, %j: tensor<i32>) {
    %stays = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %value = stablehlo.select %stays, %a, %b : tensor<i1>, tensor<i32>
    %index = stablehlo.select %stays, %i, %j : tensor<i1>, tensor<i32>
    stablehlo.return %value, %index : tensor<i32>, tensor<i32>
  }
  check.expect_eq_const %y#0, dense<[332, 1000]> : tensor<2xi32>
  check.expect_eq_const %y#1, dense<[332, 1000]> : tensor<2xi32>
  return
}

func.func private @windows() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %sums = "stablehlo.reduce_window"(%x, %zero) <{window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>, base_dilations = array<i64: 2, 1>, padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<2x3xi32>, tensor<i32>) -> tensor<3x2xi32>
  check.expect_eq_const %sums, dense<[[1, 5], [0, 0], [4, 11]]> : tensor<3x2xi32>
  %source = stablehlo.constant dense<[[10, 20]]> : tensor<1x2xi32>
  %routed = "stablehlo.select_and_scatter"(%x, %source, %zero) <{window_dimensions = array<i64: 2, 2>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.compare GE, %p, %q : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }, {
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<2x3xi32>, tensor<1x2xi32>, tensor<i32>) -> tensor<2x3xi32>
  check.expect_eq_const %routed, dense<[[0, 0, 0], [0, 10, 20]]> : tensor<2x3xi32>
  return
}

func.func private @map() {
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %y = stablehlo.constant dense<[10, 30]> : tensor<2xi32>
  %z = "stablehlo.map"(%x, %y) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.subtract %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %z, dense<[-9, -28]> : tensor<2xi32>
  return
}

func.func private @sort_is_stable() {
  %keys = stablehlo.constant dense<[2, -3, 1, -2, 3]> : tensor<5xi32>
  %tags = stablehlo.constant dense<[0, 1, 2, 3, 4]> : tensor<5xi32>
  %by_size:2 = "stablehlo.sort"(%keys, %tags) <{is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %s: tensor<i32>, %t: tensor<i32>):
    %x = stablehlo.abs %a : tensor<i32>
    %y = stablehlo.abs %b : tensor<i32>
    %less = stablehlo.compare GT, %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<5xi32>, tensor<5xi32>) -> (tensor<5xi32>, tensor<5xi32>)
  check.expect_eq_const %by_size#1, dense<[1, 4, 0, 3, 2]> : tensor<5xi32>
  %by_tag:2 = "stablehlo.sort"(%keys, %tags) <{is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %s: tensor<i32>, %t: tensor<i32>):
    %less = stablehlo.compare LT, %t, %s : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<5xi32>, tensor<5xi32>) -> (tensor<5xi32>, tensor<5xi32>)
  check.expect_eq_const %by_tag#1, dense<[4, 3, 2, 1, 0]> : tensor<5xi32>
  return
}

func.func private @branches() {
  %yes = stablehlo.constant dense<true> : tensor<i1>
  %wild = stablehlo.constant dense<-1> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %if = "stablehlo.if"(%yes) ({
    stablehlo.return %one : tensor<i32>
  }, {
    stablehlo.return %wild : tensor<i32>
  }) : (tensor<i1>) -> tensor<i32>
  check.expect_eq_const %if, dense<1> : tensor<i32>
  // An index out of range takes the last branch.
  %case = "stablehlo.case"(%wild) ({
    stablehlo.return %wild : tensor<i32>
  }, {
    stablehlo.return %one : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  check.expect_eq_const %case, dense<1> : tensor<i32>
  return
}

func.func private @loop() {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %limit = stablehlo.constant dense<100> : tensor<i32>
  %y = stablehlo.while(%n = %one) : tensor<i32>
   cond {
    %more = stablehlo.compare LT, %n, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %twice = stablehlo.add %n, %n : tensor<i32>
    stablehlo.return %twice : tensor<i32>
  }
  check.expect_eq_const %y, dense<128> : tensor<i32>
  return
}

func.func private @tuples_and_tokens() {
  %x = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %token = stablehlo.create_token : !stablehlo.token
  %later = stablehlo.after_all %token : !stablehlo.token
  %pair = stablehlo.tuple %later, %x : tuple<!stablehlo.token, tensor<2xf32>>
  %y = stablehlo.get_tuple_element %pair[1] : (tuple<!stablehlo.token, tensor<2xf32>>) -> tensor<2xf32>
  %z = stablehlo.optimization_barrier %y : tensor<2xf32>
  check.expect_almost_eq_const %z, dense<[1.0, 2.0]> : tensor<2xf32>
  %id = stablehlo.replica_id : tensor<ui32>
  check.expect_eq_const %id, dense<0> : tensor<ui32>
  return
}

// The first result is of another type than the sums in each region.
func.func private @additions_keep_their_own_type() {
  %x = stablehlo.constant dense<0.25> : tensor<600xf32>
  %ones = stablehlo.constant dense<1> : tensor<600xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %nothing = stablehlo.constant dense<0.0> : tensor<f32>
  %count, %sum = "stablehlo.reduce"(%ones, %x, %zero, %nothing) <{dimensions = array<i64: 0>}> ({
  ^bb0(%m: tensor<i32>, %p: tensor<f32>, %n: tensor<i32>, %q: tensor<f32>):
    %mn = stablehlo.add %m, %n : tensor<i32>
    %pq = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %mn, %pq : tensor<i32>, tensor<f32>
  }) : (tensor<600xi32>, tensor<600xf32>, tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<f32>)
  check.expect_eq_const %count, dense<600> : tensor<i32>
  check.expect_eq_const %sum, dense<150.0> : tensor<f32>

  %halves = stablehlo.constant dense<[0.5, 1.5]> : tensor<2xf32>
  %tripled = "stablehlo.map"(%halves) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p: tensor<f32>):
    %twice = stablehlo.add %p, %p : tensor<f32>
    %thrice = stablehlo.add %twice, %p : tensor<f32>
    %whole = stablehlo.convert %thrice : (tensor<f32>) -> tensor<i32>
    stablehlo.return %whole : tensor<i32>
  }) : (tensor<2xf32>) -> tensor<2xi32>
  check.expect_eq_const %tripled, dense<[1, 4]> : tensor<2xi32>
  return
}

func.func @main() {
  call @reduce_starts_from_its_initial_value() : () -> ()
  call @reduce_accumulates_in_the_type_of_its_body() : () -> ()
  call @short_arg_max() : () -> ()
  call @long_arg_max_keeps_the_first_of_equals() : () -> ()
  call @additions_keep_their_own_type() : () -> ()
  call @windows() : () -> ()
  call @map() : () -> ()
  call @sort_is_stable() : () -> ()
  call @branches() : () -> ()
  call @loop() : () -> ()
  call @tuples_and_tokens() : () -> ()
  return
}
