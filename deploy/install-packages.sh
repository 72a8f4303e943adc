#!/usr/bin/env bash
# Installs what is missing. On Debian that is from the named groups of packages.txt, and needs root
# or sudo only then. Elsewhere it is all of environment.yml, in a folder of the user's.
# Usage: deploy/install-packages.sh GROUP...
set -euo pipefail
# shellcheck source=deploy/route.sh
source "$(dirname "$0")/route.sh"

if [[ $route != debian ]]; then
  [[ ! -e $environment/complete-$environment_digest ]] || exit 0
  if ! installer=$(type -P micromamba || type -P mamba || type -P conda); then
    echo "Except on Debian 12 and 13, curvegp takes its compiler and libraries from conda-forge." >&2
    echo "Install micromamba, mamba or conda, put it on the PATH, and run this again." >&2
    exit 1
  fi
  echo "Installing $deploy/environment.yml in $environment" >&2
  "$installer" env create --yes --quiet --prefix "$environment" --file "$deploy/environment.yml" >&2
  # conda-forge has no Chart.js, which the report embeds.
  npm install --global --prefix "$environment" --ignore-scripts --silent chart.js@3.9.1
  touch "$environment/complete-$environment_digest"
  exit 0
fi

list=$deploy/packages.txt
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
