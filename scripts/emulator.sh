#!/usr/bin/env bash
# Starts or stops an emulator in the background. Its variables land in DIR/env.
# Usage: emulator.sh start DIR [FLAG...] | emulator.sh stop DIR
set -euo pipefail
source "$(dirname "$0")/lib.sh"

action=$1 dir=$2
shift 2

start() {
  mkdir "$dir"
  local emulator
  if ! emulator=$(command -v cloudkube-emulator); then
    emulator=$dir/emulator
    go build -C "$root" -o "$emulator" ./tests/emulator/cmd/emulator
  fi

  # The emulator lives as long as DIR does, so a caller that only removes its scratch folder leaves nothing running.
  (
    "$emulator" -listen 127.0.0.1:0 -env-file "$dir/env" "$@" &
    while [[ -d $dir ]] && kill -0 $! 2>/dev/null; do sleep 0.2; done
    kill $! 2>/dev/null
  ) </dev/null >"$dir/log" 2>&1 &

  until [[ -f $dir/env ]]; do
    kill -0 $! 2>/dev/null || die "the emulator did not start: $(cat "$dir/log")"
    sleep 0.05
  done

  # Should a module ever ignore its endpoint, the request ends at the emulator and not at a real cloud.
  local url
  url=$(sed -n 's/^export CLOUDKUBE_EMULATOR=//p' "$dir/env")
  printf 'export %s\n' "HTTP_PROXY=$url" "HTTPS_PROXY=$url" "NO_PROXY='127.0.0.1'" >>"$dir/env"
  cat "$dir/env"
}

case $action in
  start) start "$@" ;;
  stop) rm -rf "$dir" ;;
  *) die "the action must be start or stop" ;;
esac
