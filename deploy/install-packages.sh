#!/usr/bin/env bash
# Installs what is missing from the named groups of packages.txt. Needs root or sudo only then.
# Usage: deploy/install-packages.sh GROUP...
set -euo pipefail

list=$(dirname "$0")/packages.txt

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian: install the equivalents of the groups '$*' in $list yourself." >&2
  exit 0
fi

missing=()
for group in "$@"; do
  packages=$(sed -n "/^\[$group\]/,/^\[/{/^[a-z0-9]/p}" "$list")
  if [[ -z $packages ]]; then
    echo "$list has no group '$group'." >&2
    exit 2
  fi
  for package in $packages; do
    state=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $state == installed ]] || missing+=("$package")
  done
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
