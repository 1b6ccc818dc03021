// Files as people save them read like a clean one.
// RUN: quant-opt %s -o %t.clean && FileCheck %s < %t.clean
// RUN: quant-opt < %s | diff - %t.clean
// RUN: sed 's/$/\r/' %s | quant-opt - | diff - %t.clean
// RUN: { printf '\357\273\277'; cat %s; } | quant-opt | diff - %t.clean
// RUN: head -c -1 %s | quant-opt | diff - %t.clean
// RUN: cp %s '%t größe (1).mlir' && quant-opt '%t größe (1).mlir' | diff - %t.clean
// RUN: quant-opt %s -emit-bytecode | quant-opt | diff - %t.clean

// Or the message names the cause.
// RUN: iconv -f UTF-8 -t UTF-16 %s | not quant-opt 2>&1 | FileCheck %s --check-prefix=UTF16
// UTF16: <stdin>:1:1: error: this file is in UTF-16; save it as UTF-8
// RUN: printf '\nfunc @f() { return }' | not quant-opt 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: <stdin>:2:1: error: {{.*}}write 'func.func'
// RUN: not quant-opt %t.missing 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: cannot read '{{.*}}.missing': No such file
// RUN: not quant-opt %S 2>&1 | FileCheck %s --check-prefix=FOLDER
// FOLDER: error: this folder is no model

// CHECK:      module {
// CHECK-NEXT:   func.func @"gr\C3\B6\C3\9Fe"
// CHECK-NEXT:     "tf.Const"() <{value = dense_resource<__elided__> : tensor<4xf32>}>
func.func @"größe"(%x: tensor<4xf32>) -> tensor<4xf32> {
  %w = "tf.Const"() {value = dense_resource<__elided__> : tensor<4xf32>} : () -> tensor<4xf32>
  %y = "tf.Mul"(%x, %w) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
