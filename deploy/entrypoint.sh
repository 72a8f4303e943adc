#!/bin/sh
# The image's entry point. Flags go to curvegp-server; anything else is run as a command.
set -eu

case ${1:--} in
  -*) ;;
  *) exec "$@" ;;
esac

case "$CURVEGP_MODELS $*" in
  *--models*) ;;
  "/models "*)
    mounted=$(ls -A /models)
    if [ -z "$mounted" ]; then
      echo "/models is empty, so the demo model, soh, is served until the next start." >&2
      # Only this folder is served without credentials, and it holds nothing private.
      export CURVEGP_MODELS=/demo CURVEGP_ALLOW_INSECURE=true
    fi
    ;;
esac
exec curvegp-server "$@"
