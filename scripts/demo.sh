#!/usr/bin/env bash
# Takes the clusters of playbooks/demo.yml through their life on a new emulator, and fails if a run changes more or less than it should.
# It uses the cloudkube.clusters collection that ANSIBLE_COLLECTIONS_PATH leads to.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

pace=${DEMO_OPERATION_TIME:-2s}
flags=(-operation-time "$pace" -addon-ready-time "$pace")
if have_kube; then
  flags+=(-kube)
else
  echo 'kube-apiserver or etcd is missing, so the demo installs its add-on without waiting for the Deployment.'
  export DEMO_WAIT=false
fi

make_scratch
"$root/scripts/emulator.sh" start "$scratch/emulator" "${flags[@]}" >/dev/null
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

# The tasks that each kind of run changes, over all parts of the playbook.
created=7 updated=4 deleted=7

step '1/5 Create everything' $created
step '2/5 Preview a change' $updated -e demo_stage=production --check --diff
grep -Eq '\+ .*production' "$scratch/output" || die 'the preview should have shown the new label'
# Had the preview written anything, this run would find nothing to change.
step '3/5 Apply it' $updated -e demo_stage=production
step '4/5 Run it again: nothing changes' 0 -e demo_stage=production
step '5/5 Delete everything' $deleted -e demo_state=absent
echo 'The demo passed.'
