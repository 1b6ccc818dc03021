#!/usr/bin/env bash
# Usage: [BUILD_DIR=build] utils/lint.sh
# Checks the includes and the format of all code, and runs the linters. Build first: clang-tidy
# needs the result.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build}
utils/setup.sh lint

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }
scripts_for() { files | xargs -0 grep -IlZE "^#!/usr/bin/env $1"; }

utils/check-includes
# The quantizer knows ops by their descriptions. Only the structure of a module may be named.
dialects="$(find dialects -mindepth 1 -maxdepth 1 -type d -printf '%f|')arith|quant|shape|tensor"
if grep -rnE "\"($dialects)\.[A-Za-z_]" passes/quantize; then
  echo "lint: passes/quantize names an op; describe it in its row, or spell it in passes/spelling" >&2
  exit 1
fi
files '*.c' '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
scripts_for bash | xargs -0 shellcheck
{ files '*.py'; scripts_for python3; } | sort -zu | xargs -0 /usr/bin/python3 -m flake8
{ files '*.py'; scripts_for python3; } | sort -zu | { grep -zv '^test/' || true; } |
  xargs -0 -r /usr/bin/python3 -m mypy --strict --scripts-are-modules --ignore-missing-imports

# The bridge is compiled as one file, and checked as that.
{ find "$build" -name 'unity_bridge*.cxx' -print0; files '*.c'; } |
  xargs -0 -n 4 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy-22 -p "$build" --quiet \
    --config-file=.clang-tidy
echo "lint: clean"
