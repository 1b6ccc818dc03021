#!/usr/bin/env bash
# Usage: blames.sh MODEL REPRODUCER PLUGIN_FLAG PATTERN LAYER
set -euo pipefail
model=$1 reproducer=$2 plugin=$3 pattern=$4 layer=$5
rm -f "$reproducer"

not quant-opt "$plugin" "$model" -plant=wrong="$pattern" --verify-numerics \
  --numerics-reproducer="$reproducer" 2>&1 |
  grep "error: .*-plant changed .* through the pattern $pattern: .* in the layer '[^']*$layer'"

# In generic form, the name of every op is a string before its operands.
ops=$(quant-opt "$reproducer" -mlir-print-op-generic | grep -cE '"[a-z]+\.[A-Za-z0-9_]+"\(')
echo "$ops ops"
[ "$ops" -le 10 ]

not bash "$(dirname "$0")/run_lines.sh" "$reproducer" 2>&1 | grep "through the pattern $pattern:"
