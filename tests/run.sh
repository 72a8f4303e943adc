#!/usr/bin/env bash
# Installs what is missing, builds everything and runs every test.
# Usage: tests/run.sh [-DOPTION=VALUE]...
set -euo pipefail
cd -P "$(dirname "$0")/.."

deploy/install-packages.sh build test
deploy/build.sh -DCURVEGP_BUILD_TESTS=ON "$@"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error
# Debian's Python packages belong to Debian's interpreter, whichever comes first on the PATH.
/usr/bin/python3 -m pytest
