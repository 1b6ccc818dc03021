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

// Without aggregators, the ranges go into stats ops, and are saved under the same names.
// RUN: %{lift} -quant-calibrate=data=x.npy | FileCheck %s --check-prefix=STATS --implicit-check-not=Aggregator
// RUN: %{lift} -quant-calibrate=statistics=saved | FileCheck %s --check-prefix=STATS
// STATS: %[[X:.+]] = "quantfork.stats"(%arg0) {{.*}}dense<[-2.000000e+00, 3.000000e+00]>
// STATS: %[[Y:.+]] = "tf.PartitionedCall"(%[[X]],
// STATS: "quantfork.stats"(%[[Y]]) {{.*}}dense<[-8.000000e+00, 6.000000e+00]>
// RUN: %{lift} -quant-calibrate='data=x.npy calibration-method=AVERAGE_MIN_MAX' \
// RUN:   | grep 'quantfork.stats.*dense<.-4.000000e+00, 4.000000e+00.>'

// Saved statistics are reused without data, or with the same.
// DEFINE: %{saved} = %{aggregate} -quant-calibrate='statistics=saved
// RUN: %{saved}' 2> log | FileCheck %s
// RUN: grep -q "saved:0:0: remark: found statistics of this model: reused them" log
// RUN: %npy same.npy '<f8' 2,1,2  1 -2  3 0
// RUN: %{saved} data=same.npy' 2> log | FileCheck %s
// RUN: grep -q 'of this model, data and method: reused them' log
// RUN: %{saved} data=x.npy force=true' 2>&1 | grep 'calibrated anew'
// RUN: not %{saved} data=missing.npy' 2>&1 | grep "cannot read 'missing.npy'"

// Another name or layout is the same model, and another weight is not.
// DEFINE: %{rest} = -quant-lift-quantizable-spots-as-functions -quant-insert-custom-aggregation-ops
// RUN: quant-opt %s -emit-bytecode | quant-opt %{rest} -quant-calibrate=statistics=saved | FileCheck %s
// RUN: sed 's/0.0, 4.0/0.0, 5.0/' %s > other.mlir
// RUN: not quant-opt other.mlir %{rest} -quant-calibrate=statistics=saved 2>&1 \
// RUN:   | grep "the statistics in 'saved' are of another model"
// RUN: cp -r saved copy && quant-opt other.mlir %{rest} -quant-calibrate='statistics=copy data=x.npy' \
// RUN:   2> log | grep 'min = -1.000000e+01' && grep -q 'of another model: calibrated anew' log

// A fingerprint speaks only for the statistics that it was saved with.
// RUN: cp saved/statistics.pb copy && quant-opt other.mlir %{rest} \
// RUN:   -quant-calibrate='statistics=copy data=x.npy' 2>&1 | grep 'without a fingerprint: calibrated'

// RUN: %{saved} data=wide.npy' 2> log | FileCheck %s --check-prefix=WIDE
// RUN: grep -q 'of other data: calibrated anew' log
// WIDE: {max = 5.000000e+01 : f32, min = -5.000000e+01 : f32}
// RUN: %{aggregate}='calibration-method=HISTOGRAM_MSE_SYMMETRIC num-bins=8' \
// RUN:   -quant-calibrate='statistics=saved data=wide.npy' -o /dev/null
// RUN: %{aggregate}='calibration-method=HISTOGRAM_MSE_SYMMETRIC num-bins=16' \
// RUN:   -quant-calibrate='statistics=saved data=wide.npy' 2>&1 | grep 'another method: calibrated'

// Those without a fingerprint, under any file name, stand in for data but not for other data.
// RUN: mv saved/statistics.pb saved/0.pb && rm saved/fingerprint.pbtxt
// RUN: %{saved}' 2> log | FileCheck %s --check-prefix=WIDE
// RUN: grep -q 'without a fingerprint: reused them' log
// RUN: %{saved} data=x.npy' | FileCheck %s
// RUN: %{saved}' | FileCheck %s

// Pipelines that note the model first can share statistics. The note does not stay.
// RUN: quant-opt %s -quant-ptq='calibration=x.npy statistics=shared' | not grep fingerprint
// RUN: quant-opt %s -quant-fingerprint-model %{rest} -quant-calibrate=statistics=shared | FileCheck %s

// Another op set has other layers.
// RUN: quant-opt %s -quant-ptq='calibration=x.npy statistics=shared target-opset=STABLEHLO' 2>&1 \
// RUN:   | grep 'of other layers: calibrated anew'

// A later pass of the same run finds them, and a run that fails saves none.
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-insert-custom-aggregation-ops \
// RUN:   -quant-calibrate='data=x.npy statistics=twice' -quant-calibrate='data=x.npy statistics=twice' 2>&1 \
// RUN:   | grep 'reused them'
// RUN: not quant-opt %s -quant-ptq='calibration=x.npy statistics=failed' -o /dev/full && test ! -e failed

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
