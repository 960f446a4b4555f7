# shellcheck shell=bash
# Helpers for the other scripts. Source it; it works with the bash 3.2 of macOS.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

have() { command -v "$1" >/dev/null; }

have_kube() { have kube-apiserver && have etcd; }

have_controllers() { have_kube && have kube-scheduler && have kube-controller-manager; }

die() {
  echo "error: $*" >&2
  exit 1
}

# A check that cannot run is reported; under CI it is a failure.
skip() {
  [[ ${CI:-} != true ]] || die "$* (CI=true forbids skipping)"
  echo "SKIPPED: $*" >&2
}

# Sets $scratch to a private folder that is removed when the script ends.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# Copies what git does not ignore to the path that ansible-test insists on, and enters it.
# A link would not do: ansible-test resolves it.
enter_staged_collection() {
  local staged=$scratch/ansible_collections/cloudkube/clusters
  mkdir -p "$staged"
  (
    cd "$root" || exit
    git ls-files -z --cached --others --exclude-standard |
      while IFS= read -r -d '' file; do
        if [[ -e $file ]]; then printf '%s\0' "$file"; fi
      done |
      tar -cf - --null -T -
  ) | tar -xf - -C "$staged"
  cd "$staged" || exit
}

# Hides the user's own credentials and settings from whatever runs next.
use_empty_home() {
  mkdir -p "$scratch/home"
  export HOME=$scratch/home
  local name
  for name in $(compgen -e); do
    case $name in
      GCP_* | GOOGLE_* | CLOUDSDK_* | ALICLOUD_* | ALIBABA* | XDG_*) unset "$name" ;;
    esac
  done
}
