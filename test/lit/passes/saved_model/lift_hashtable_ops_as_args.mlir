// RUN: quant-opt %s -quant-lift-hashtable-ops-as-args | FileCheck %s

!table = tensor<!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@load]} : () -> ()
  // CHECK-LABEL: func.func @load()
  // CHECK-NEXT:  "tf.HashTableV2"
  func.func @load() attributes {tf_saved_model.exported_names = ["load"], tf_saved_model.initializer_type = "init_op"} {
    %words = "tf.HashTableV2"() {key_dtype = i64, shared_name = "words", value_dtype = i64} : () -> !table
    return
  }

  // CHECK-LABEL: func.func private @inner(%arg0: tensor<!tf_type.resource>)
  // CHECK-NEXT:  %[[SCRATCH:.+]] = "tf.HashTableV2"() {{.*}}"never_initialized"
  // CHECK-NEXT:  "tf.Use"(%arg0, %arg0, %[[SCRATCH]])
  func.func private @inner() {
    %words = "tf.HashTableV2"() {key_dtype = i64, shared_name = "words", value_dtype = i64} : () -> !table
    %again = "tf.HashTableV2"() {key_dtype = i64, shared_name = "words", value_dtype = i64} : () -> !table
    %scratch = "tf.HashTableV2"() {key_dtype = i64, shared_name = "never_initialized", value_dtype = i64} : () -> !table
    "tf.Use"(%words, %again, %scratch) : (!table, !table, !table) -> ()
    return
  }

  // CHECK-LABEL: func.func private @outer(%arg0: tensor<!tf_type.resource>)
  // CHECK-SAME:  inputs = "hash_table_0:0"
  // CHECK-NEXT:  "tf.PartitionedCall"(%arg0)
  func.func private @outer() attributes {tf.entry_function = {inputs = "", outputs = ""}} {
    "tf.PartitionedCall"() {f = @inner} : () -> ()
    return
  }

  // CHECK-LABEL: func.func private @callback()
  // CHECK-NEXT:  "tf.HashTableV2"
  func.func private @callback() {
    %words = "tf.HashTableV2"() {key_dtype = i64, shared_name = "words", value_dtype = i64} : () -> !table
    return
  }

  // CHECK-LABEL: func.func @serve()
  // CHECK-NEXT:  %[[WORDS:.+]] = "tf.HashTableV2"() {{.*}}"words"
  // CHECK-NEXT:  "tf.PartitionedCall"(%[[WORDS]])
  func.func @serve() attributes {tf_saved_model.exported_names = ["serve"]} {
    "tf.PartitionedCall"() {f = @outer} : () -> ()
    "tf.Register"() {f = @callback} : () -> ()
    return
  }
}
