#!/usr/bin/env bash
# Usage: each_function.sh TEST REPRODUCER PLUGIN_FLAG PASS MODE
# For each function of TEST, the pattern of the same name must be named, also by the reproducer.
set -uo pipefail
test=$1 reproducer=$2 plugin=$3 pass=$4 mode=$5
status=0

fail() {
  echo "FAILED: $1"
  status=1
}

while read -r name; do
  command=(quant-opt "$plugin" "$test" "$pass=wrong=$name" --numerics-entry="$name" -o /dev/null)
  blame="error: .*$pass .* the pattern $name\\b"
  rm -f "$reproducer"
  if [[ $mode != --verify-numerics ]]; then
    "${command[@]}" --verify-numerics --numerics-strict || fail "the seed of $name"
  fi
  not "${command[@]}" "$mode" --numerics-reproducer="$reproducer" 2>&1 | grep "$blame" ||
    fail "$name"
  (bash "$(dirname "$0")/run_lines.sh" "$reproducer" 2>&1 || true) | grep -c "$blame" ||
    fail "the reproducer of $name"
done < <(sed -n 's/^func.func @\([a-z0-9_]*\).*/\1/p' "$test")
exit $status
