#!/usr/bin/env bash
# Configures and builds the checkout in build/, or in the folder that CURVEGP_BUILD names.
# Usage: deploy/build.sh [-DOPTION=VALUE]... [TARGET]...
set -euo pipefail
cd -P "$(dirname "$0")/.."
source deploy/route.sh

options=()
targets=()
for argument in "$@"; do
  if [[ $argument == -D* ]]; then options+=("$argument"); else targets+=("$argument"); fi
done

# With paths relative to the checkout, a clone in another folder finds the same cached objects.
export CCACHE_BASEDIR=$PWD
[[ -e $build/CMakeCache.txt ]] || options+=(-G Ninja)
cmake -S . -B "$build" --log-level=WARNING "${options[@]}"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  --target "${targets[@]:-all}"
