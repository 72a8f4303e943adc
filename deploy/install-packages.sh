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
find_missing() {
  local entries entry
  entries=$(sed -n "/^\[$1\]/,/^\[/{/^[a-z0-9+]/p}" "$list")
  if [[ -z $entries ]]; then
    echo "$list has no group '$1'." >&2
    exit 2
  fi
  for entry in $entries; do
    if [[ $entry == +* ]]; then
      find_missing "${entry#+}"
    elif [[ $(dpkg-query -W -f='${db:Status-Status}' "$entry" 2>/dev/null) != installed* ]]; then
      missing+=("$entry")
    fi
  done
}
for group in "$@"; do find_missing "$group"; done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
