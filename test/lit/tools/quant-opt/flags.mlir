// mlir-opt's flags work with our passes.
// RUN: quant-opt %s -pass-pipeline='builtin.module(func.func(tf-to-quant{exact}))' | FileCheck %s
// RUN: quant-opt %s --tf-to-quant=exact=true -mlir-disable-threading | FileCheck %s
// CHECK: "quantfork.qcast"{{.*}}!quant.uniform<i4<-4:3>:f32

// RUN: quant-opt %s -tf-to-quant -mlir-print-ir-after-all -mlir-timing -dump-pass-pipeline 2>&1 \
// RUN:   >/dev/null | FileCheck %s --check-prefix=TRACE
// TRACE: legalize-tf-to-quant{exact=true}
// TRACE: IR Dump After legalize-tf-to-quant
// TRACE: Execution time report
// TRACE: legalize-tf-to-quant

// RUN: quant-opt %s -legalize-tf-to-quant=exact=true -mlir-generate-reproducer=%t.mlir -o /dev/null
// RUN: quant-opt %t.mlir -run-reproducer | FileCheck %s

// RUN: quant-opt --show-dialects < /dev/null | FileCheck %s --check-prefix=DIALECTS
// DIALECTS: arith,{{.*}}func,mhlo,quant,{{.*}}quantfork,{{.*}}scf,{{.*}}shape,stablehlo,tensor,tf,
// RUN: quant-opt --version | FileCheck %s --check-prefix=VERSION
// VERSION:      quant-opt {{[0-9]+\.[0-9]+\.[0-9]+}}
// VERSION-NEXT: MLIR 22.

// RUN: not quant-opt %s -tf-to-quant=exact=maybe 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: -legalize-tf-to-quant: the option 'exact' must be true or false, not 'maybe'
// RUN: not quant-opt %s -tf-to-quant=precise=true 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: no such option precise
// RUN: not quant-opt %s --max-nesting=deep 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: 'max-nesting' must be an integer from 0 up, not 'deep'

func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {num_bits = 3} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
