#!/usr/bin/env bash
# Installs what is missing, builds, and shows quant-opt at work on the digits model.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build}
utils/setup.sh build
utils/build.sh "$build"

PATH=$(cd "$build/bin" && pwd):$PATH
model=examples/digits
out=$build/demo
rm -rf "$out" && mkdir -p "$out"

step() { printf '\n# %s\n' "$1"; }
show() { echo "\$ $*" && "$@"; }

step "Lift the model's layers into functions, and add a dump after each."
show quant-opt $model/tf.mlir -quant-add-quantization-unit-loc -quant-prepare-lifting \
  -quant-lift-quantizable-spots-as-functions -quant-add-dump-tensor-op -o "$out/dumped.mlir"
grep -o 'node_name = "[^"]*"' "$out/dumped.mlir"

step "Calibrate and quantize it, with a float twin beside each layer."
show quant-opt $model/tf.mlir -o "$out/int8.mlir" \
  "-quant-ptq=calibration=$model/calibration.npy debugger_type=float_per_layer"

step "Run it on the 450 test images."
show quant-run "$out/int8.mlir" --input=$model/test_inputs.npy --output="$out/logits.npy" \
  --log-dir="$out/dumps"

step "Compare the layers, worst first."
show quant-diff "$out/dumps" --html="$out/report.html"
printf '\nThe same as a web page: %s\n' "$out/report.html"
