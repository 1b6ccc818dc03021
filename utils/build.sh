#!/usr/bin/env bash
# Usage: utils/build.sh DIR [CMAKE_OPTION...]
# Configures and builds into DIR, with Ninja if that is installed and DIR is new.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$1
shift

generator=()
if [[ ! -e $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@"
cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)"
