# shellcheck shell=bash
# Source this, as root, for a fresh Debian 12 in $tree and a scratch folder in $work. Both go when
# the shell exits. BARE_TREE may name an earlier debootstrap's result, which is then copied.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d --tmpdir=/var/tmp)
tree=$work/tree
trap 'rm -rf --one-file-system "$work"' EXIT

"$root/deploy/install-packages.sh" release
if [[ -n ${BARE_TREE:-} ]]; then
  cp -a "$BARE_TREE" "$tree"
else
  debootstrap --variant=minbase bookworm "$tree"
fi

# An installer would have written this, and debootstrap does not.
echo "127.0.0.1 localhost" >"$tree/etc/hosts"

# The host's compiler cache is lent to the tree: it saves time and changes no result.
compiler_cache=${CCACHE_DIR:-$HOME/.cache/ccache}
mkdir -p "$compiler_cache"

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
