#!/usr/bin/env bash
# Installs what is missing, builds, trains on simulated batteries, serves the model, and prints its
# predictions for other cells beside their true health.
set -euo pipefail
cd -P "$(dirname "$0")/.."
source deploy/route.sh

step() { printf '\n== %s\n' "$*" >&2; }

step "Building"
deploy/install-packages.sh build
deploy/build.sh curvegp curvegp-server >&2
PATH=$(realpath "$build/bin"):$PATH

work=$(mktemp -d)
trap 'jobs -p | xargs --no-run-if-empty kill; wait; rm -r "$work"' EXIT
cd "$work"
mkdir models

step "Training on the impedance spectra of 20 simulated cells"
curvegp simulate battery --samples 300 --seed 1 >cells.csv
curvegp train cells.csv --target soh --group cell -o models/soh.cgp >&2

step "Starting the server"
touch server.log
curvegp-server --models models --listen 127.0.0.1:0 >server.log 2>&1 &
server=$!
# Port 0 means any free one, and the log says which.
until address=$(grep -Eo -m1 '127\.0\.0\.1:[1-9][0-9]*' server.log); do
  kill -0 "$server" 2>/dev/null || { cat server.log >&2 && exit 1; }
  sleep 0.1
done

step "Asking $address about cells that it has never seen"
curvegp simulate battery --samples 18 --seed 2 >new.csv
curvegp predict soh new.csv --server "$address" >predictions.csv
cut -d, -f2,3 new.csv | paste -d, - predictions.csv | LC_ALL=C awk -F, '
  NR == 1 {
    for (i = 1; i <= NF; i++) column[$i] = i
    print "cell  true health  predicted    95% interval"
    next
  }
  {
    truth = $column["soh"]; mean = $column["mean"]
    lower = $column["lower"]; upper = $column["upper"]
    printf "%4d  %11.1f  %9.1f  %5.1f to %5.1f\n", $column["cell"], truth, mean, lower, upper
    squares += (mean - truth) ^ 2
    held += lower <= truth && truth <= upper
  }
  END {
    printf "\nRMSE %.2f points of health; %d of %d intervals hold the true value.\n",
      sqrt(squares / (NR - 1)), held, NR - 1
  }'

step "Stopping the server"
kill "$server"
wait "$server"
