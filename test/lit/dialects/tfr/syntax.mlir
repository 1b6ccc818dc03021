// RUN: quant-opt %s -split-input-file -verify-diagnostics -emit-bytecode -o /dev/null
// RUN: quant-opt %s -split-input-file -verify-diagnostics | quant-opt -split-input-file | FileCheck %s

// CHECK: tfr.func private @tf__join_(!tfr.tensor_list<[N, T]>, i64 {tfr.name = "axis"}) -> !tfr.tensor<T> attributes {N, T}
tfr.func private @tf__join_(!tfr.tensor_list<N, T>, i64 {tfr.name = "axis"}) -> !tfr.tensor<T> attributes {N, T}

// CHECK:      tfr.func @tf__last(%arg0: !tfr.tensor_list) -> (!tfr.tensor, !tfr.tensor) {
// CHECK:        %[[COUNT:.+]] = tfr.get_length %arg0 -> index
// CHECK-NEXT:   %[[X:.+]] = tfr.get_element %arg0[%[[COUNT]]] : (!tfr.tensor_list, index) -> !tfr.tensor
// CHECK-NEXT:   tfr.get_shape %[[X]] -> !shape.shape
// CHECK-NEXT:   %[[TYPE:.+]] = tfr.get_element_type %[[X]] -> !tfr.attr
// CHECK-NEXT:   %[[F16:.+]] = tfr.constant f16 -> !tfr.attr
// CHECK-NEXT:   tfr.equal %[[TYPE]], %[[F16]] -> i1
// CHECK-NEXT:   %[[Y:.+]] = tfr.call @tf__neg(%[[X]]) {device = "cpu"} : (!tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:   tfr.return %[[X]], %[[Y]] : !tfr.tensor, !tfr.tensor
tfr.func @tf__last(%all: !tfr.tensor_list) -> (!tfr.tensor, !tfr.tensor) {
  %count = tfr.get_length %all -> index
  %x = tfr.get_element %all[%count] : (!tfr.tensor_list, index) -> !tfr.tensor
  %shape = tfr.get_shape %x -> !shape.shape
  %type = tfr.get_element_type %x -> !tfr.attr
  %f16 = tfr.constant f16 -> !tfr.attr
  %is_half = tfr.equal %type, %f16 -> i1
  %y = tfr.call @tf__neg(%x) {device = "cpu"} : (!tfr.tensor) -> !tfr.tensor
  tfr.return %x, %y : !tfr.tensor, !tfr.tensor
}

// -----
// expected-error @below {{uses the key 'U'}}
tfr.func @f(!tfr.tensor<T>) -> !tfr.tensor<U> attributes {T}

// -----
// expected-error @below {{needs a tfr.name on argument 1}}
tfr.func @f(!tfr.tensor, f32) -> !tfr.tensor

// -----
// expected-error @below {{must take its tensors before its attributes}}
tfr.func @f(f32 {tfr.name = "gain"}, !tfr.tensor) -> !tfr.tensor

// -----
// expected-error @below {{must take !tfr.tensor, not tensor<f32>}}
tfr.func @f(tensor<f32>) -> !tfr.tensor

// -----
// expected-error @below {{can give only tensors and lists of them}}
tfr.func @f(!tfr.tensor) -> !tfr.attr

// -----
func.func @f(%sizes: vector<2xi64>) {
  // expected-error @below {{makes tensor<2xi64> of vector<2xi64>, not tensor<?xi64>}}
  %0 = "tfr.constant_tensor"(%sizes) : (vector<2xi64>) -> tensor<?xi64>
  return
}
