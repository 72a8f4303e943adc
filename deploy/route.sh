# shellcheck shell=bash disable=SC2034 # The scripts that source this use its variables.
# Source this to use the compiler, libraries and Python that suit this machine: Debian's own on
# Debian 12 and 13, and conda-forge's elsewhere. CURVEGP_ROUTE=debian or conda overrides the choice.

deploy=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
build=${CURVEGP_BUILD:-build}

# shellcheck disable=SC1091 # It is the machine's file.
case $(source /etc/os-release 2>/dev/null && echo "${ID:-}${VERSION_ID:-}") in
  debian12 | debian13) route=${CURVEGP_ROUTE:-debian} ;;
  *) route=${CURVEGP_ROUTE:-conda} ;;
esac

if [[ $route == debian ]]; then
  # Debian's Python packages belong to Debian's interpreter, whichever comes first on the PATH.
  python=/usr/bin/python3
else
  environment_digest=$(cksum <"$deploy/environment.yml" | cut -d' ' -f1)
  environment=${CURVEGP_ENVIRONMENT:-${XDG_CACHE_HOME:-$HOME/.cache}/curvegp/environment}
  python=$environment/bin/python
  export PATH=$environment/bin:$PATH CMAKE_PREFIX_PATH=$environment
  export CC=$environment/bin/gcc CXX=$environment/bin/g++
fi
