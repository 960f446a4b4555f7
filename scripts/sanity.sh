#!/usr/bin/env bash
# Runs ansible-test sanity on a copy of the checkout. Arguments are passed on.
# It is the plain command, unless set-up came from conda-forge, which proves no access to PyPI.
# CLOUDKUBE_SANITY=plain asks for the plain command even then.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

if ! have ansible-test; then
  skip 'ansible-test is not installed'
  exit
fi
make_scratch
enter_staged_collection

if [[ ${CLOUDKUBE_SANITY:-} == plain || ! -d $root/.tools/checks/conda-meta ]]; then
  ansible-test sanity "$@"
  exit
fi

use_empty_home
"$root/.tools/checks/bin/python" "$root/scripts/offline_sanity.py" --skip-test validate-modules "$@"

# Since 2.15 this test needs antsibull-docs-parser, which conda-forge lacks.
oldest=${CLOUDKUBE_OLDEST_ANSIBLE:-/usr/bin}
if "$oldest/python3" -c 'import voluptuous, ansible.release as r; assert r.__version__.startswith("2.14.")' 2>/dev/null; then
  PATH=$oldest:$PATH "$oldest/python3" "$root/scripts/offline_sanity.py" --test validate-modules --test ansible-doc
else
  skip "validate-modules needs ansible-core 2.14 and voluptuous in $oldest, or CLOUDKUBE_SANITY=plain and PyPI"
fi
