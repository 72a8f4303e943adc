#!/usr/bin/env bash
# Builds the Dockerfile on a bare Debian 13 and uses the image, with no Docker engine. Needs root and
# micromamba.
set -euo pipefail
SUITE=trixie
# shellcheck source=tests/install/bare-tree.sh
source "$(dirname "$0")/bare-tree.sh"

export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
buildah() { command buildah --root "$work/images" --runroot "$work/run" --storage-driver vfs "$@"; }

# commit_tree NAME: these stand in for the Dockerfile's two base images.
commit_tree() {
  local container
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$tree" /
  buildah commit --quiet --rm "$container" "$1"
}
commit_tree bare
lend_micromamba
commit_tree builder
buildah bud --build-arg BASE=localhost/bare --build-arg BUILDER=localhost/builder \
  --volume "$compiler_cache:/root/.cache/ccache"   --tag curvegp "$root"
buildah images
container=$(buildah from localhost/curvegp)

# in_image SCRIPT [FLAG]...: buildah runs no entry point, so SCRIPT calls it. The network is its own.
in_image() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --net bash -c 'ip link set lo up && buildah "$@"' in_image \
    run "${@:2}" "$container" bash -euo pipefail -c "$1"
}
export -f buildah
export work

# shellcheck disable=SC2016 # The image's shell expands these.
serve_and_ask='
  test "$(id -u)" != 0
  entrypoint.sh $FLAGS &
  timeout 60 sh -c "until curvegp-server --probe 2>/dev/null; do sleep 0.2; done"
  curvegp simulate "$KIND" --samples 2 --seed 5 | curvegp predict "$MODEL" - --server localhost:50051
  kill $! && wait $!
  ! curvegp-server --probe'

echo "== Its gRPC is the pinned one"
in_image "ls /opt/curvegp/conda-meta/$(grep -o 'libgrpc=.*' "$root/deploy/environment.yml" | tr '=' -)-*
  du -sh /opt/curvegp"

echo "== With nothing mounted, it serves the demo model"
in_image "FLAGS='' KIND=battery MODEL=soh; $serve_and_ask"

echo "== It trains, and serves a mounted folder"
install -d -m 777 "$work/models"
in_image 'curvegp simulate nir | entrypoint.sh curvegp train - --target fat -o /models/fat.cgp' \
  --volume "$work/models:/models"
in_image "FLAGS=--allow-insecure KIND=nir MODEL=fat; $serve_and_ask" \
  --volume "$work/models:/models:ro"

echo "== It does not serve that folder to everyone unasked"
in_image '(timeout 10 entrypoint.sh 2>&1 || true) | grep -e --allow-insecure' \
  --volume "$work/models:/models:ro"
echo "The image passed."
