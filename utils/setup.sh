#!/usr/bin/env bash
# Usage: utils/setup.sh [build|test|lint|fuzz|extras]
# Installs the Debian packages that the job needs and that are missing. Each job includes
# building. On other systems it only says what is needed.
set -euo pipefail

packages=(g++ cmake make ninja-build pkg-config
  libmlir-22-dev mlir-22-tools llvm-22-dev llvm-22-tools libzstd-dev zlib1g-dev
  libprotobuf-c-dev protobuf-c-compiler libpcre2-dev libjansson-dev libisal-dev
  libflatbuffers-dev libxxhash-dev libzip-dev libcmocka-dev)
case ${1:-build} in
  build) ;;
  test) packages+=(python3) ;;
  lint) packages+=(python3 git clang-format-22 clang-tidy-22 shellcheck flake8 mypy) ;;
  fuzz) packages+=(python3 clang-22 libclang-rt-22-dev) ;;
  # To test quant-diff's page, for cpack, and to test the kernels on aarch64.
  extras) packages+=(chromium dpkg-dev file gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user) ;;
  *) echo "usage: $0 [build|test|lint|fuzz|extras]" >&2; exit 1 ;;
esac

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "This system has no apt. quant-opt needs what these Debian packages hold:" >&2
  echo "  ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
if ! "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null; then
  echo "Could not install them. Debian 12 has them all; elsewhere, install what they hold." >&2
  exit 1
fi
