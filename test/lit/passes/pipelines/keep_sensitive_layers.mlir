// `up` blows one channel up and `down` undoes that. In 8 bits the tensor between them loses its other
// channel, as long as either of the two is quantized.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %npy x.npy '<f4' 4,1,2  1 -0.5  -0.3 0.9  0.6 0.2  -1 -0.8
// RUN: quant-opt %s -quant-ptq='calibration=x.npy recover=none float-results=false min-sqnr=30 save-options=choice.pbtxt' -o found.mlir \
// RUN:   | FileCheck %s
// CHECK:      // # With 2 of 3 layers in float
// CHECK:      // unit_wise_quantization_specs {
// CHECK-DAG:  //   unit { node_name: "up\\(1\\)" }
// CHECK-DAG:  //   unit { node_name: "down" }
// CHECK:      MatMul  1/3

// The options repeat the choice.
// RUN: quant-opt %s -quant-ptq='calibration=x.npy recover=none float-results=false options=choice.pbtxt' -o repeated.mlir
// RUN: quant-run repeated.mlir --input=x.npy --output=repeated.npy
// RUN: quant-run found.mlir --input=x.npy --expect=repeated.npy --tolerance=0
// RUN: quant-run %s --input=x.npy --output=y.npy
// RUN: quant-run found.mlir --input=x.npy --expect=y.npy --tolerance=0.03

// RUN: quant-opt %s -quant-ptq='calibration=x.npy min-sqnr=-10' -o /dev/null \
// RUN:   | FileCheck %s --check-prefix=NONE --implicit-check-not=unit_wise
// NONE: // # With 0 of 3 layers in float

// Statistics that were saved with every layer quantized serve a choice of fewer.
// RUN: quant-opt %s -quant-ptq='calibration=x.npy statistics=saved' -o /dev/null
// RUN: quant-opt %s -quant-ptq='statistics=saved float-results=false options=choice.pbtxt' -o later.mlir
// RUN: quant-run later.mlir --input=x.npy --expect=repeated.npy --tolerance=0

// Where layers give floats, 16 bits for the one that reads that tensor are enough.
// RUN: quant-opt %s -quant-ptq='calibration=x.npy recover=none min-sqnr=25 save-options=wide.pbtxt' -o wide.mlir \
// RUN:   | FileCheck %s --check-prefix=WIDE
// WIDE: // # With 0 of 3 layers in float
// WIDE: unit { node_name: "down" }
// RUN: grep 'activation_bits: 16' wide.pbtxt
// RUN: quant-opt %s -quant-ptq='calibration=x.npy recover=none options=wide.pbtxt' -o repeated.mlir
// RUN: quant-run repeated.mlir --input=x.npy --output=repeated.npy
// RUN: quant-run wide.mlir --input=x.npy --expect=repeated.npy --tolerance=0

// Gradients lead to the same layer.
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-calibrate=data=x.npy \
// RUN:   -quant-rank-layers=data=x.npy | FileCheck %s --check-prefix=RANKS
// RANKS:      share alone dB layer
// RANKS-NEXT: {{(99|100)\.[0-9]}}% {{.*}} down

// Version 0.1.0 saved its choice after the user's specs, since the last that matched counted.
// RUN: printf '# 1 of 3 layers in float give 31.0 dB.\n%%s\n%%s\n' \
// RUN:   'unit_wise_quantization_specs { unit { node_name: ".*" } }' \
// RUN:   'unit_wise_quantization_specs { unit { node_name: "down" } quantization_method { preset_method: METHOD_NO_QUANTIZE } }' > old.pbtxt
// RUN: quant-opt %s -quant-ptq='calibration=x.npy options=old.pbtxt' | grep 'down (MatMul) stays in float'

!row = tensor<1x2xf32>
!matrix = tensor<2x2xf32>
func.func @main(%x: !row) -> !row {
  %mix = "tf.Const"() {value = dense<[[0.8, 0.3], [-0.4, 0.9]]> : !matrix} : () -> !matrix
  %up = "tf.Const"() {value = dense<[[1024.0, 0.0], [0.0, 1.0]]> : !matrix} : () -> !matrix
  %down = "tf.Const"() {value = dense<[[0.0009765625, 0.0], [0.0, 1.0]]> : !matrix} : () -> !matrix
  %0 = "tf.MatMul"(%x, %mix) : (!row, !matrix) -> !row loc("mix")
  %1 = "tf.MatMul"(%0, %up) : (!row, !matrix) -> !row loc("up(1)")
  %2 = "tf.MatMul"(%1, %down) : (!row, !matrix) -> !row loc("down")
  return %2 : !row
}
