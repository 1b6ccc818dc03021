#!/usr/bin/env bash
# Usage: [BUILD_DIR=build] utils/test.sh [CMAKE_OPTION...]
# Installs what is missing, builds, and runs all tests.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build}

utils/setup.sh test
utils/build.sh "$build" "$@"
ctest --test-dir "$build" --output-on-failure --no-tests=error
