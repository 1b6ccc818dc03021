#!/usr/bin/env bash
# Usage: [BUILD_DIR=build-fuzz] utils/fuzz.sh [SECONDS [TARGET...]]
# Builds with libFuzzer, ASan and UBSan, and fuzzes each target for SECONDS (600) on one processor.
# docs/development.md lists the targets. Inputs worth keeping and those that found a fault stay in
# BUILD_DIR/fuzz/.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build-fuzz}
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(syntax vhlo npy npz dump proto graph saved_model checkpoint
  debug_info tflite passes)

utils/setup.sh fuzz
utils/build.sh "$build" -DQO_FUZZ=ON -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
PATH=$(realpath "$build/bin"):$PATH
scripts=$PWD/test/fuzz
mkdir -p "$build/fuzz"
cd "$build/fuzz"
rm -f sandbox-report.*
# A small quarantine keeps forking cheap, which the reader of bytecode does.
export ASAN_OPTIONS=abort_on_error=1:quarantine_size_mb=16:allocator_may_return_null=1
export UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1
python3 "$scripts/seeds.py" .

for target in "${targets[@]}"; do
  if [[ $target == passes ]]; then
    python3 "$scripts/mutate.py" passes --seed="$RANDOM" --seconds="$seconds"
  else
    fuzz-readers --target="$target" -max_total_time="$seconds" -max_len=4096 -timeout=30 \
      -close_fd_mask=2 -print_final_stats=1 -artifact_prefix="$target-" "$target"
  fi
done

# The child that tries bytecode may die in MLIR's code, but not in ours.
! grep -s '^SUMMARY: .*\.c:' sandbox-report.*
