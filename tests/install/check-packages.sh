#!/usr/bin/env bash
# Does the main job in a bare Debian 12, outside the checkout: from the .deb packages, and with the
# last commit fetched from a git URL by CMake and by pip. Needs root.
set -euo pipefail
# shellcheck source=tests/install/bare-tree.sh
source "$(dirname "$0")/bare-tree.sh"

"$root/deploy/install-packages.sh" build package
"$root/deploy/build.sh"
cpack --config "$root/build/CPackConfig.cmake" -B "$tree/packages"
git clone --quiet --bare "$root" "$tree/curvegp.git"
cp -r "$root/tests/install/consumer" "$root"/deploy/{install-packages.sh,packages.txt,route.sh} "$tree/root"
cp "$root/client/example/predict.cc" "$tree/root/consumer"

# with_server SCRIPT: runs it in the tree's home folder while the installed server runs.
with_server() {
  in_tree "cd; curvegp-server --models models --listen 127.0.0.1:50551 \\
      --http-listen 127.0.0.1:50580 & trap 'kill \$!; wait' EXIT
    until curvegp-server --probe --http-listen 127.0.0.1:50580; do kill -0 \$!; sleep 0.2; done
    $1"
}
ask_from_cpp='tail -1 meat.csv | cut -d, -f5- | tr , " " | ./ask 127.0.0.1:50551 fat | grep "^fat ="'

echo "== The programs, from their package"
in_tree 'cd; apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends /packages/curvegp_*.deb
  mkdir models; curvegp simulate nir >meat.csv; curvegp train meat.csv --target fat -o models/fat.cgp'
with_server 'curvegp predict fat meat.csv --server 127.0.0.1:50551 | tail -2'

echo "== The client alone, by FetchContent, with neither Eigen nor BLAS headers"
in_tree 'cd; ./install-packages.sh compiler client; apt-get -qq install --no-install-recommends git
  test ! -e /usr/include/eigen3
  cmake -S consumer -B fetched -G Ninja -DFROM_GIT=file:///curvegp.git -DCURVEGP_CLIENT_ONLY=ON
  cmake --build fetched; cp fetched/ask .'
with_server "$ask_from_cpp"

echo "== Both libraries, from their package, by find_package"
in_tree 'cd
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends /packages/lib*.deb
  cmake -S consumer -B found -G Ninja; cmake --build found; cp found/ask .; found/embed'
with_server "$ask_from_cpp"

echo "== The Python client, by pip"
in_tree 'cd; ./install-packages.sh python; python3 -m venv --system-site-packages venv
  venv/bin/pip install --no-index --no-build-isolation \
    "git+file:///curvegp.git#subdirectory=client/python"'
with_server 'venv/bin/python consumer/ask.py 127.0.0.1:50551 fat meat.csv'
echo "The packages passed."
