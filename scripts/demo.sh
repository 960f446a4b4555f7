#!/usr/bin/env bash
# Takes one cluster through its life on a new emulator, and fails if a run changes more or less than it should.
# It uses the cloudkube.clusters collection that ANSIBLE_COLLECTIONS_PATH leads to.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

make_scratch
"$root/scripts/emulator.sh" start "$scratch/emulator" -operation-time "${DEMO_OPERATION_TIME:-2s}" >/dev/null
use_empty_home
# shellcheck source=/dev/null
source "$scratch/emulator/env"

# The output goes through tee, where Ansible would drop colours and hold lines back.
export PYTHONUNBUFFERED=1 ANSIBLE_LOCALHOST_WARNING=false ANSIBLE_INVENTORY_UNPARSED_WARNING=false
if [[ -t 1 ]]; then export ANSIBLE_FORCE_COLOR=true; fi

step() {
  local title=$1 changed=$2
  shift 2
  printf '\n==== %s\n$ ansible-playbook cloudkube.clusters.demo %s\n' "$title" "$*"
  ansible-playbook cloudkube.clusters.demo "$@" </dev/null 2>&1 | tee "$scratch/output"
  grep -Eq "ok=.*changed=${changed}[^0-9]" "$scratch/output" || die "this run should have ended with changed=$changed"
}

step '1/5 Create a cluster' 1
step '2/5 Preview a change' 1 -e demo_stage=production --check --diff
grep -Eq '\+ .*production' "$scratch/output" || die 'the preview should have shown the new label'
# Had the preview written anything, this run would find nothing to change.
step '3/5 Apply it' 1 -e demo_stage=production
step '4/5 Run it again: nothing changes' 0 -e demo_stage=production
step '5/5 Delete the cluster' 1 -e demo_state=absent
echo 'The demo passed.'
