#!/usr/bin/env bash
# Runs ansible-test integration on a copy of the checkout. Further arguments are passed on.
# Usage: integration.sh emulator|live [ARG...]
set -euo pipefail
source "$(dirname "$0")/lib.sh"

cloud=$1
shift
if ! have ansible-test; then
  skip 'ansible-test is not installed'
  exit
fi
make_scratch
enter_staged_collection
cp -RP "$root/bin" bin

# Git ignores this file, so it reaches the copy only when a real project is asked for.
config=tests/integration/integration_config.yml
case $cloud in
  emulator)
    use_empty_home
    if ! have_kube; then
      skip 'the targets with the alias kube need kube-apiserver and etcd'
      set -- --exclude kube/ "$@"
    fi
    ;;
  live)
    [[ -f $root/$config ]] || die "write $config first: see docs/development.md"
    cp "$root/$config" "$config"
    ;;
  *) die 'the first argument must be emulator or live' ;;
esac

ansible-test integration "$@"
