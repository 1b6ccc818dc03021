// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @plain_op_in_graph(%x: tensor<2xf32>) {
  tf_executor.graph {
    // expected-error @+1 {{put it into a tf_executor.island}}
    %0 = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  }
  return
}

// -----

func.func @graph_in_graph() {
  tf_executor.graph {
    // expected-error @+1 {{is no node of a graph}}
    tf_executor.graph {}
  }
  return
}

// -----

func.func @island_outside_of_graph() {
  // expected-error @+1 {{must stand directly in a tf_executor.graph}}
  %done = tf_executor.island {}
  return
}

// -----

func.func @graph_without_fetch() {
  // expected-error @+1 {{must end in tf_executor.fetch}}
  tf_executor.graph {
    func.return
  }
  return
}

// -----

func.func @graph_of_two_blocks() {
  // expected-error @+1 {{must have a body of one block}}
  tf_executor.graph {
    tf_executor.fetch
  ^second:
    tf_executor.fetch
  }
  return
}

// -----

func.func @too_few_fetches() {
  %0 = "tf_executor.graph"() ({
    // expected-error @+1 {{has 0 data operands for the 1 of its tf_executor.graph}}
    tf_executor.fetch
  }) : () -> tensor<f32>
  return
}

// -----

func.func @data_after_control(%x: tensor<2xf32>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{has data as operand 1, after a control input}}
    %0:3 = "tf_executor.Merge"(%c, %x) : (!tf_executor.control, tensor<2xf32>) -> (tensor<2xf32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @island_without_body() {
  tf_executor.graph {
    // expected-error @+1 {{needs a body that ends in tf_executor.yield}}
    %done = "tf_executor.island"() ({}) : () -> !tf_executor.control
  }
  return
}

// -----

func.func @island_with_argument() {
  tf_executor.graph {
    // expected-error @+1 {{must have a body without arguments}}
    %done = "tf_executor.island"() ({
    ^body(%x: i1):
      tf_executor.yield
    }) : () -> !tf_executor.control
  }
  return
}

// -----

func.func @yield_of_other_type(%x: tensor<2xf32>) {
  tf_executor.graph {
    // expected-error @+2 {{but its tf_executor.island returns tensor<?xf32>}}
    %0:2 = "tf_executor.island"() ({
      tf_executor.yield %x : tensor<2xf32>
    }) : () -> (tensor<?xf32>, !tf_executor.control)
  }
  return
}

// -----

func.func @yield_of_control(%c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+2 {{cannot yield a control input}}
    %0:2 = tf_executor.island {
      tf_executor.yield %c : !tf_executor.control
    }
  }
  return
}

// -----

func.func @switch_without_predicate(%x: tensor<2xf32>) {
  tf_executor.graph {
    // expected-error @+1 {{needs 2 operands, but has 1}}
    %0:3 = tf_executor.Switch %x : tensor<2xf32>
  }
  return
}

// -----

func.func @enter_changes_shape(%x: tensor<2xf32>) {
  tf_executor.graph {
    // expected-error @+1 {{cannot pass on tensor<2xf32> as tensor<3xf32>}}
    %0:2 = tf_executor.Enter %x frame "l" : (tensor<2xf32>) -> (tensor<3xf32>, !tf_executor.control)
  }
  return
}

// -----

func.func @merge_makes_reference(%x: tensor<2xf32>) {
  tf_executor.graph {
    // expected-error @+1 {{cannot turn the value tensor<2xf32> into the reference}}
    %0:3 = tf_executor.Merge %x : (tensor<2xf32>) -> (tensor<2x!tf_type.f32ref>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @wrong_num_outs(%x: tensor<2xf32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error @+1 {{has 1 outputs, but num_outs is 2}}
    %0:2 = "tf_executor._SwitchN"(%x, %i) {num_outs = 2} : (tensor<2xf32>, tensor<i32>) -> (tensor<2xf32>, !tf_executor.control)
  }
  return
}

// -----

func.func @source_without_sink() {
  tf_executor.graph {
    // expected-error @+1 {{must give its token to one}}
    %0:3 = tf_executor.NextIteration.Source : tensor<f32>
  }
  return
}

// -----

func.func @sink_without_source(%x: tensor<2xf32>, %t: !tf_executor.token) {
  tf_executor.graph {
    // expected-error @+1 {{needs the token of a}}
    tf_executor.NextIteration.Sink[%t] %x : tensor<2xf32>
  }
  return
}

// -----

func.func @sink_of_other_type(%x: tensor<2xf32>) {
  tf_executor.graph {
    // expected-error @+2 {{sends tensor<2xf32> to a source of tensor<f32>}}
    %0:3 = tf_executor.NextIteration.Source : tensor<f32>
    tf_executor.NextIteration.Sink[%0#1] %x : tensor<2xf32>
  }
  return
}
