// RUN: rm -rf %t && mkdir %t && cd %t

// Each enabled op gets a file and its names. The order file lists the layers as they ran.
// RUN: quant-run %s
// RUN: find logs -type f | LC_ALL=C sort | FileCheck %s --check-prefix=FILES --match-full-lines
// FILES:      logs/early/quant_unit.pb
// FILES-NEXT: logs/early/quantized_tensor_data.pb
// FILES-NEXT: logs/early/unquantized_tensor_data.pb
// FILES-NEXT: logs/later/quant_unit.pb
// FILES-NEXT: logs/later/quantized_tensor_data.pb
// FILES-NEXT: logs/later/unquantized_tensor_data.pb
// FILES-NEXT: logs/layers.txt
// FILES-NEXT: logs/manifest.pbtxt
// FILES-NOT:  {{.}}
// RUN: printf 'later\nearly\n' | cmp - logs/layers.txt

// The files hold the operands: the error of `second` is a tenth of its signal.
// RUN: quant-diff logs | FileCheck %s --check-prefix=DIFF
// DIFF-DAG: inf {{.*}} first
// DIFF-DAG: 20.0 {{.*}} second

// A second run replaces the dumps, and --log-dir moves them.
// RUN: quant-run %s && quant-run %s --log-dir=moved && diff -r logs moved

// An order file that is not ours stays.
// RUN: echo notes > logs/layers.txt && quant-run %s && grep -x notes logs/layers.txt

// A file name cannot leave its folder, not even through a link.
// RUN: sed 's|"quantized_tensor_data.pb"|"../x.pb"|' %s | not quant-run - 2>&1 | FileCheck %s --check-prefix=LEAVES
// LEAVES: file_name must name a file in log_dir_path itself, but is '../x.pb'
// RUN: echo precious > own.txt && ln -sf ../../own.txt moved/early/quantized_tensor_data.pb
// RUN: not quant-run %s --log-dir=moved 2>&1 | FileCheck %s --check-prefix=LINK
// LINK: which is no regular file
// RUN: grep -x precious own.txt

// Only a .pb file is replaced.
// RUN: cp own.txt logs/early
// RUN: sed 's|"quantized_tensor_data.pb"|"own.txt"|' %s | not quant-run - 2>&1 | FileCheck %s --check-prefix=SUFFIX
// SUFFIX: will not replace 'logs/early/own.txt', whose name does not end in .pb
// RUN: grep -x precious logs/early/own.txt

// A run that fails leaves nothing.
// RUN: sed 's|dense<true>|dense<false>|' %s | not quant-run - --log-dir=failed
// RUN: test ! -e failed

func.func @main() {
  %x = arith.constant dense<[10.0, -10.0]> : tensor<2xf32>
  %y = arith.constant dense<[11.0, -9.0]> : tensor<2xf32>
  "tf.DumpTensor"(%x) {enabled = true, log_dir_path = "logs/later", node_name = "first",
      file_name = "unquantized_tensor_data.pb", func_name = "main"} : (tensor<2xf32>) -> ()
  "tf.DumpTensor"(%x) {enabled = true, log_dir_path = "logs/later", node_name = "first",
      file_name = "quantized_tensor_data.pb", func_name = "main"} : (tensor<2xf32>) -> ()
  "tf.DumpTensor"(%x) {enabled = true, log_dir_path = "logs/early/", node_name = "second",
      file_name = "unquantized_tensor_data.pb", func_name = "main"} : (tensor<2xf32>) -> ()
  "tf.DumpTensor"(%y) {enabled = true, log_dir_path = "logs/early", node_name = "second",
      file_name = "quantized_tensor_data.pb", func_name = "main"} : (tensor<2xf32>) -> ()
  "tf.DumpTensor"(%y) {enabled = false, log_dir_path = "logs/off", node_name = "third",
      file_name = "quantized_tensor_data.pb", func_name = "main"} : (tensor<2xf32>) -> ()
  %succeeds = arith.constant dense<true> : tensor<i1>
  "tf.Assert"(%succeeds) : (tensor<i1>) -> ()
  return
}
