# shellcheck shell=bash
# Source this, as root, for a fresh Debian in $tree and a scratch folder in $work. Both go when the
# shell exits. SUITE names the release, by default bookworm. BARE_TREE may name an earlier
# debootstrap's result, which is then copied.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d --tmpdir=/var/tmp)
tree=$work/tree
trap 'rm -rf --one-file-system "$work"' EXIT

"$root/deploy/install-packages.sh" release
if [[ -n ${BARE_TREE:-} ]]; then
  cp -a "$BARE_TREE" "$tree"
else
  debootstrap --variant=minbase "${SUITE:-bookworm}" "$tree"
fi

# An installer would have written this, and debootstrap does not.
echo "127.0.0.1 localhost" >"$tree/etc/hosts"

# The host's compiler cache is lent to the tree: it saves time and changes no result.
compiler_cache=${CCACHE_DIR:-$HOME/.cache/ccache}
mkdir -p "$compiler_cache"

# Gives the tree the host's micromamba, and the authorities by which the host trusts the registries.
lend_micromamba() {
  local authorities=/etc/ssl/certs/ca-certificates.crt
  install -D "$(type -P micromamba)" "$tree/usr/bin/micromamba"
  install -D -m 644 "$authorities" "$tree$authorities"
  echo "cafile=$authorities" >"$tree/root/.npmrc"
}

# in_tree SCRIPT: runs it in the tree with a clean environment. The mounts end with the script.
in_tree() {
  mkdir -p "$tree/root/.cache/ccache"
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount bash -ec '
    mount --bind "$2" "$1/root/.cache/ccache"
    mount --rbind /dev "$1/dev"
    mount -t proc proc "$1/proc"
    exec chroot "$1" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin \
      bash -euo pipefail -c "$3"
  ' in_tree "$tree" "$compiler_cache" "$1"
}
