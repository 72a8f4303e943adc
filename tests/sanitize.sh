#!/usr/bin/env bash
# The long checks that CI leaves out. They need Clang, and build in folders of their own.
# Usage: tests/sanitize.sh address         every test, under AddressSanitizer and UBSan
#        tests/sanitize.sh thread          a whole server and its parts, under ThreadSanitizer
#        tests/sanitize.sh fuzz [SECONDS]  the model loader, the requests and REST, side by side
set -euo pipefail
cd -P "$(dirname "$0")/.."
# Debian's Clang has the sanitizers.
export CURVEGP_ROUTE=debian CCACHE_BASEDIR=$PWD

# build FOLDER OPTION TARGET...
build() {
  deploy/install-packages.sh build test sanitize
  CC=clang CXX=clang++ cmake -S . -B "$1" -G Ninja --log-level=WARNING "$2"
  cmake --build "$1" --parallel "$(nproc)" --target "${@:3}"
}

fuzz() {
  local corpus=build-fuzz/corpus name job jobs=()
  /usr/bin/python3 -m tests.fuzz.seeds "$corpus"
  for name in model_loader requests rest; do
    build-fuzz/bin/fuzz_$name "$corpus/$name" -max_total_time="$1" -timeout=60 \
      -artifact_prefix="$corpus/$name-" 2>"$corpus/$name.log" &
    jobs+=($!)
  done
  local status=0
  for job in "${jobs[@]}"; do wait "$job" || status=1; done
  tail --lines=2 "$corpus"/*.log
  return $status
}

case ${1:-} in
  address)
    build build-fuzz -DCURVEGP_BUILD_FUZZERS=ON all
    export LSAN_OPTIONS=suppressions=$PWD/tests/leak-sanitizer.txt
    ctest --test-dir build-fuzz --parallel "$(nproc)" --output-on-failure
    CURVEGP_BIN=$PWD/build-fuzz/bin /usr/bin/python3 -m pytest
    ;;
  thread)
    CXXFLAGS="-fsanitize=thread -gline-tables-only" \
      build build-thread -DCMAKE_BUILD_TYPE=Unoptimised client_test serving_test
    export TSAN_OPTIONS="ignore_noninstrumented_modules=1 suppressions=$PWD/tests/thread-sanitizer.txt"
    build-thread/bin/serving_test
    build-thread/bin/client_test
    ;;
  fuzz)
    build build-fuzz -DCURVEGP_BUILD_FUZZERS=ON fuzz_model_loader fuzz_requests fuzz_rest
    fuzz "${2:-600}"
    ;;
  *)
    sed -n 's/^# //; 3,5p' "$0" >&2
    exit 2
    ;;
esac
