#!/usr/bin/env bash
# Runs the README's two commands on the last commit, in a bare tree. Needs root.
# Usage: tests/install/check-readme.sh debian12|debian13|other
# "other" is a Debian that calls itself something else, and so takes conda-forge's libraries.
set -euo pipefail
case ${1:-} in
  debian12 | other) SUITE=bookworm ;;
  debian13) SUITE=trixie ;;
  *) sed -n 's/^# //; 3,4p' "$0" >&2 && exit 2 ;;
esac
# shellcheck source=tests/install/bare-tree.sh
source "$(dirname "$0")/bare-tree.sh"

git -C "$root" archive --prefix=curvegp/ HEAD | tar -x -C "$tree/root"
if [[ $1 == other ]]; then
  echo ID=other >"$tree/usr/lib/os-release"
  in_tree 'cd ~/curvegp && (deploy/demo.sh 2>&1 || true) | grep "Install micromamba"'
  lend_micromamba
fi
# With the environment where the image has it, one compiler cache serves both.
in_tree 'export CURVEGP_ENVIRONMENT=/opt/curvegp; cd ~/curvegp && deploy/demo.sh && tests/run.sh'
