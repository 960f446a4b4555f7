#!/usr/bin/env bash
# Takes clusters through their life on a new emulator, and fails if a run changes more or less than it should.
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

# Usage: step TITLE 'CREATED CHANGED DELETED' [FLAG...]. The counts are of resources, over all stacks.
step() {
  local title=$1 wanted=$2 counted
  shift 2
  set -- --diff "$@"
  printf '\n==== %s\n$ ansible-playbook cloudkube.clusters.demo %s\n' "$title" "$*"
  ansible-playbook cloudkube.clusters.demo "$@" </dev/null 2>&1 | tee "$scratch/output"
  # The role_policy of wait_until is not counted, because only a run with the wait has it.
  counted=$(awk '/^[-+~] / && $3 != "role_policy" { n[$2]++ } END { print n["create"] + 0, n["change"] + 0, n["delete"] + 0 }' "$scratch/output")
  [[ $counted == "$wanted" ]] || die "the resources created, changed and deleted should have been $wanted, not $counted"
}

step '1/9 Create everything' '7 0 0'
step '2/9 Preview a change' '0 4 0' -e demo_stage=production --check
grep -q 'staging.* -> .*production' "$scratch/output" || die 'the preview should have shown the new label'
grep -q '^Plan: 0 to create, 2 to change, 0 to delete' "$scratch/output" || die "the preview should have ended GKE's plan with a count"
# Had the preview written anything, this run would find nothing to change.
step '3/9 Apply it' '0 4 0' -e demo_stage=production
step '4/9 Run it again: nothing changes' '0 0 0' -e demo_stage=production
grep -Eq 'ok=.*changed=0[^0-9]' "$scratch/output" || die 'this run should have ended with changed=0'
step '5/9 Delete everything' '0 0 8' -e demo_state=absent

printf '\n==== 6/9 Replace a pool under a running Deployment\n'
if have_controllers; then
  echo '$ ansible-playbook cloudkube.clusters.demo_replace --diff'
  ansible-playbook cloudkube.clusters.demo_replace --diff </dev/null 2>&1 | tee "$scratch/output"
  grep -q 'running on web-2: 6 of 6' "$scratch/output" || die 'all six replicas should have moved to the new pool'
else
  echo 'Left out, because it needs kube-apiserver, etcd, kube-scheduler and kube-controller-manager.'
fi

# Usage: fleet_step TITLE PLAYBOOK EXPECTED_TEXT [FLAG...]
fleet_step() {
  local title=$1 playbook=cloudkube.clusters.$2 wanted=$3
  shift 3
  printf '\n==== %s\n$ ansible-playbook %s %s\n' "$title" "$playbook" "$*"
  ansible-playbook "$playbook" "$@" </dev/null 2>&1 | tee "$scratch/output"
  grep -qF "$wanted" "$scratch/output" || die "the output should have held: $wanted"
}

cp "$root"/scripts/demo/*.yml "$scratch"
cd "$scratch"
gates=healthy,no_freeze
if have_kube; then gates+=,nodes_ready; fi
export ANSIBLE_DISPLAY_SKIPPED_HOSTS=false
fleet_step '7/9 Plan a fleet of three clusters' plan 'Plan: 5 to create' -e fleet_file=fleet.yml -e plan_file=plan.json -e plan_summary=plan.md
fleet_step '8/9 Apply that plan' apply 'Done: 5 created' -e fleet_file=fleet.yml -e plan_file=plan.json
fleet_step '9/9 Upgrade the fleet in two rings' upgrade 'the earlier rings soak for 1s' \
  -i clusters.yml -e upgrade_version=1.33 -e upgrade_batch=2 -e upgrade_soak=1 -e upgrade_require=$gates
[[ $(grep -Ec '(gke|ack)_.* changed=[1-9]' "$scratch/output") == 3 ]] || die 'all three clusters should have been upgraded'
echo 'The demo passed.'
