// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %npy x.npy '<f4' 2,1,2  1 -2  3 0
// RUN: %npy wide.npy '<f4' 1,1,2  -50 50
// DEFINE: %{lift} = quant-opt %s -quant-lift-quantizable-spots-as-functions
// DEFINE: %{aggregate} = %{lift} -quant-insert-custom-aggregation-ops

// The samples give [1, -2] -> [2, -8] and [3, 0] -> [6, 0].
// RUN: %{aggregate} -quant-calibrate='data=x.npy statistics=saved' | FileCheck %s
// CHECK: "tf.CustomAggregator"(%arg0) {{.*}} {max = 3.000000e+00 : f32, min = -2.000000e+00 : f32}
// CHECK: "tf.CustomAggregator"({{.*}} {max = 6.000000e+00 : f32, min = -8.000000e+00 : f32}

// RUN: %{aggregate}=calibration-method=AVERAGE_MIN_MAX -quant-calibrate=data=x.npy \
// RUN:   | FileCheck %s --check-prefix=AVERAGE
// AVERAGE: {max = 2.000000e+00 : f32, min = -1.000000e+00 : f32}
// AVERAGE: {max = 4.000000e+00 : f32, min = -4.000000e+00 : f32}

// Saved statistics are used instead of the data, under any file name, unless that is forced.
// RUN: %{aggregate} -quant-calibrate=statistics=saved | FileCheck %s
// RUN: mv saved/statistics.pb saved/0.pb
// RUN: %{aggregate} -quant-calibrate='data=wide.npy statistics=saved' | FileCheck %s
// RUN: %{aggregate} -quant-calibrate='data=wide.npy statistics=saved force=true' \
// RUN:   | FileCheck %s --check-prefix=FORCED
// RUN: %{aggregate} -quant-calibrate=statistics=saved | FileCheck %s --check-prefix=FORCED
// FORCED: {max = 5.000000e+01 : f32, min = -5.000000e+01 : f32}

// RUN: not %{aggregate}=calibration-method=HISTOGRAM_PERCENTILE -quant-calibrate=statistics=saved \
// RUN:   2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: has no saved statistics for 'composite_matmul_fn_1_arg_0_calibration_method_3'

// RUN: %{lift} -quant-add-dump-tensor-op=log_dir_path=dumps -quant-insert-custom-aggregation-ops \
// RUN:   -quant-calibrate=data=x.npy | FileCheck %s && test ! -e dumps

// RUN: %npy nan.npy '<f4' 3,1,2  0 0  0 0  0 nan
// RUN: not %{aggregate} -quant-calibrate=data=nan.npy 2>&1 | FileCheck %s --check-prefix=NAN
// NAN: error: {{.*}}a NaN in sample 2, first in the result of 'tf.MatMul' (dense); 'nan.npy' holds it
// RUN: %npy huge.npy '<f4' 2,1,2  0 0  3e38 0
// RUN: not %{aggregate} -quant-calibrate=data=huge.npy 2>&1 | FileCheck %s --check-prefix=INF
// INF: error: {{.*}}an infinity in sample 1, first in the result of 'tf.MatMul' (dense){{$}}

// RUN: not %{aggregate} -quant-calibrate=data=x.npy,x.npy 2>&1 | FileCheck %s --check-prefix=FILES
// FILES: calibrate.mlir:{{.*}}error:
// RUN: quant-opt %s -quant-calibrate=data=x.npy 2>&1 | FileCheck %s --check-prefix=NOTHING
// NOTHING: warning: there is nothing to calibrate

func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[2.0, 0.0], [0.0, 4.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32> loc("dense")
  return %y : tensor<1x2xf32>
}
