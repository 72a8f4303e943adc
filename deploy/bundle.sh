#!/usr/bin/env bash
# Copies the built programs to FOLDER, with only those of conda-forge's libraries that they load.
# They run once FOLDER stands where the environment stood.
# Usage: deploy/bundle.sh FOLDER
set -euo pipefail
folder=$(realpath --canonicalize-missing "$1")
cd -P "$(dirname "$0")/.."
source deploy/route.sh

cmake --install "$build" --component runtime --strip --prefix "$folder"
mkdir -p "$folder/lib" "$folder/conda-meta"
ldd "$folder"/bin/* | grep -o "$environment/[^ ]*" | sort -u | while read -r library; do
  cp --dereference "$library" "$folder/lib"
  # Scanners for vulnerabilities read the package's record.
  record=$(grep -l "\"lib/$(basename "$(realpath "$library")")\"" "$environment"/conda-meta/*.json)
  cp "$record" "$folder/conda-meta"
  package=$("$python" -c 'import json, sys; print(json.load(sys.stdin)["link"]["source"])' <"$record")
  if [[ -d $package/info/licenses ]]; then
    mkdir -p "$folder/share/licenses"
    cp -rT "$package/info/licenses" "$folder/share/licenses/$(basename "$package")"
  fi
done
strip --strip-unneeded "$folder"/lib/*
