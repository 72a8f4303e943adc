#!/usr/bin/env bash
# Installs what is missing, builds, and prints curvegp's speed beside its peers'.
# Usage: tests/bench/run.sh [--json] [--update] [SUITE]...
# The peers run in Debian's Python, or in the one that CURVEGP_PEERS_PYTHON names.
set -euo pipefail
cd -P "$(dirname "$0")/../.."

deploy/install-packages.sh build test bench >&2
deploy/build.sh -DCURVEGP_BUILD_BENCHMARKS=ON benchmarks >&2
exec "${CURVEGP_PEERS_PYTHON:-/usr/bin/python3}" -m tests.bench "$@"
