#!/usr/bin/env bash
# Usage: run_lines.sh TEST
# Runs the command of a reproducer as lit would.
set -euo pipefail
# shellcheck disable=SC2016 # The inner shell expands it.
sed -n -e '/^\/\/ END\./q' -e 's|^// RUN: ||p' "$1" | sed -e '1s|%s|"$1"|' -e 's|%%|%|g' |
  bash -s "$1"
