#!/usr/bin/env bash
# Usage: run_each.sh MODULE SCRATCH
# Runs each function with its checks, and wants the same result from a .tflite file of the module.
set -euo pipefail
{ echo 'func.func @main() { return }'; grep -v '^ *check\.' "$1"; } |
  quant-opt --emit=tflite -o "$2.tflite"
sed -n 's/^func.func @\([a-z0-9_]*\).*/\1/p' "$1" | while read -r name; do
  echo "@$name"
  quant-run "$1" --entry="$name" > "$2.expected"
  quant-run "$2.tflite" --entry="$name" | diff - "$2.expected"
done
