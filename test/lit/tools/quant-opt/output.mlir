// RUN: rm -rf %t && mkdir %t && echo old > %t/out.mlir

// A failed run leaves the output as it was, and nothing beside it.
// RUN: echo 'not mlir' | not quant-opt -o %t/out.mlir
// RUN: not quant-opt %s -no-such-pass -o %t/out.mlir
// RUN: (ulimit -f 0; not quant-opt %s -o %t/out.mlir 2>&1) | FileCheck %s --check-prefix=QUOTA
// RUN: grep -qx old %t/out.mlir && test "$(ls -A %t)" = out.mlir
// QUOTA: error: cannot write '{{.*}}out.mlir': File too large

// A link stays a link, the file keeps its mode, and it may be the input.
// RUN: chmod 640 %t/out.mlir && ln -s out.mlir %t/link.mlir
// RUN: quant-opt %s -o %t/link.mlir && quant-opt %t/out.mlir -o %t/out.mlir
// RUN: test -L %t/link.mlir && test "$(stat -c %%a %t/out.mlir)" = 640
// RUN: FileCheck %s < %t/out.mlir

// RUN: not quant-opt %s -o /dev/full 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: error: cannot write '/dev/full': No space left on device
// RUN: not quant-opt %s -o %t/nowhere/out.mlir 2>&1 | FileCheck %s --check-prefix=NOWHERE
// NOWHERE: error: cannot write '{{.*}}nowhere/out.mlir': No such file or directory

// What is printed besides the module must arrive too.
// DEFINE: %{lost} = 2>&1 >/dev/full | FileCheck %s --check-prefix=LOST
// RUN: not quant-opt %s -quant-quantize-composite-functions -o /dev/null %{lost}
// RUN: not quant-opt --pass-reference %{lost}
// RUN: not quant-opt --list-patterns %{lost}
// RUN: not quant-run --help %{lost}
// RUN: not quant-diff --version %{lost}
// LOST: error: cannot write to standard output: No space left on device

// CHECK: func.func @nothing
func.func @nothing() {
  return
}
