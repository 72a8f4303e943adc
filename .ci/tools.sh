# shellcheck shell=bash
# Source this to put the tools that Debian 12 lacks on the PATH. They come from conda-forge.

tools=(buf=1.66.0 grpcurl=1.9.3 ruff=0.16.9)
tools_folder=${XDG_CACHE_HOME:-$HOME/.cache}/curvegp/tools-$(cksum <<<"${tools[*]}" | cut -d' ' -f1)

if [[ ! -e $tools_folder/complete ]] && command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$tools_folder" --channel conda-forge "${tools[@]}"
  touch "$tools_folder/complete"
fi
# Last, because the folder also holds a Python of its own.
export PATH=$PATH:$tools_folder/bin
