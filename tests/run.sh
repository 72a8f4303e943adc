#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test.
# Usage: tests/run.sh [-DOPTION=VALUE]...
set -euo pipefail
cd -P "$(dirname "$0")/.."
source deploy/route.sh

deploy/install-packages.sh build test
deploy/build.sh -DCURVEGP_BUILD_TESTS=ON "$@"
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error
CURVEGP_BIN=$(realpath "$build/bin") "$python" -m pytest
