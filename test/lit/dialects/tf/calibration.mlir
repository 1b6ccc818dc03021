// RUN: rm -rf %t && mkdir %t && cd %t && quant-run %s

// One entry, "x", whose range is that of both calls: -2.0 and 3.0 as little-endian floats.
// RUN: od -An -v -tx1 statistics/range.pb | tr -d '\n' | FileCheck %s
// CHECK: 0a 11 0a 01 78 12 0c 0a 0a 0d 00 00 00 c0 15 00 00 40 40{{$}}

// RUN: quant-run %s --log-dir=moved && cmp statistics/range.pb moved/range.pb

// RUN: echo precious > statistics/own.txt
// RUN: sed 's|range.pb|own.txt|' %s | not quant-run - 2>&1 | FileCheck %s --check-prefix=SUFFIX
// SUFFIX: will not replace 'statistics/own.txt'

!scalar = tensor<f32>
!sample = tensor<3xf32>

func.func @main() {
  %a = arith.constant dense<[-2.0, 0.5, 1.0]> : !sample
  %b = arith.constant dense<[0.0, 0.25, 3.0]> : !sample
  call @calibrate(%a) : (!sample) -> ()
  call @calibrate(%b) : (!sample) -> ()

  %0:4 = "tf.CustomAggregator"(%b) {id = "b", calibration_method = 3, num_bins = 4,
      min_percentile = 0.0 : f32, max_percentile = 100.0 : f32}
      : (!sample) -> (!sample, !scalar, !scalar, tensor<4xi64>)
  check.expect_eq %0#0, %b : !sample
  check.expect_eq_const %0#3, dense<[2, 0, 0, 1]> : tensor<4xi64>
  return
}

func.func private @calibrate(%x: !sample) {
  %0:4 = "tf.CustomAggregator"(%x) {id = "x", calibration_method = 1, num_bins = 0,
      min_percentile = 0.0 : f32, max_percentile = 0.0 : f32}
      : (!sample) -> (!sample, !scalar, !scalar, tensor<0xi64>)
  "tf.CalibrationStatisticsSaver"(%0#1, %0#2, %0#3) {ids = ["x"], calibration_methods = [1 : i32],
      output_file_path = "statistics/range.pb"} : (!scalar, !scalar, tensor<0xi64>) -> ()
  return
}
