#!/usr/bin/env bash
# Runs a check, or reports it as skipped when its program is missing.
# Usage: if-installed.sh PROGRAM [ARG...]
set -euo pipefail
source "$(dirname "$0")/lib.sh"

if have "$1"; then exec "$@"; fi
skip "$1 is not installed"
