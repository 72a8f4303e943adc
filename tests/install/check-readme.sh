#!/usr/bin/env bash
# Runs the README's two commands on the last commit, in a bare Debian 12. Needs root.
set -euo pipefail
# shellcheck source=tests/install/bare-tree.sh
source "$(dirname "$0")/bare-tree.sh"

git -C "$root" archive --prefix=curvegp/ HEAD | tar -x -C "$tree/root"
in_tree 'cd ~/curvegp && deploy/demo.sh && tests/run.sh'
