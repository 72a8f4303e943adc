#!/usr/bin/env bash
# Installs what is missing, builds, and prints curvegp's speed beside its peers'.
# Usage: tests/bench/run.sh [--json] [--update] [SUITE]...
# The peers run in the Python of deploy/route.sh, or in the one that CURVEGP_PEERS_PYTHON names.
set -euo pipefail
cd -P "$(dirname "$0")/../.."
source deploy/route.sh

deploy/install-packages.sh build test bench >&2
deploy/build.sh -DCURVEGP_BUILD_BENCHMARKS=ON benchmarks >&2
CURVEGP_BIN=$(realpath "$build/bin") exec "${CURVEGP_PEERS_PYTHON:-$python}" -m tests.bench "$@"
