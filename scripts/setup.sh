#!/usr/bin/env bash
# Installs groups of tools into .tools/, unless they are there already.
# Usage: setup.sh go|ansible|checks|cloud|kube|k8s|peer|acksdk...
# CLOUDKUBE_TOOLS=conda|pip|path overrides the choice of installer.
set -euo pipefail
source "$(dirname "$0")/lib.sh"

tools=$root/.tools
conda=$(command -v micromamba || command -v conda || true)

# Sets the group's programs, and its packages for each installer.
describe() {
  case $1 in
    go)
      programs=(go)
      conda_packages='go-nocgo=1.26'
      pip_packages=''
      ;;
    ansible)
      programs=(ansible-playbook ansible-galaxy)
      conda_packages='python=3.13 ansible-core=2.20'
      pip_packages='ansible-core>=2.14,<2.21'
      ;;
    checks)
      programs=(ansible-test ansible-lint golangci-lint mypy pytest ruff shellcheck yamllint)
      conda_packages='python=3.13 ansible-core=2.20 ansible-lint=26.3 golangci-lint=2.12 mypy=1.20 pycodestyle=2.14
        pylint=4.0 pytest=9 pytest-xdist=3 ruff=0.16 shellcheck=0.11 voluptuous yamllint=1.38'
      pip_packages='ansible-core>=2.14,<2.21 ansible-lint mypy pytest pytest-xdist ruff yamllint'
      ;;
    cloud)
      programs=(gcloud kubectl)
      conda_packages='google-cloud-sdk kubernetes-client'
      pip_packages=''
      ;;
    kube)
      programs=(kube-apiserver etcd kube-controller-manager kube-scheduler)
      conda_packages='kubernetes-server=1.34 etcd'
      pip_packages=''
      ;;
    k8s)
      # For kubernetes.core. Apart from the others, because Ansible is slower with a hundred collections in sight.
      programs=(python3)
      conda_packages='python=3.13 ansible=13.4 python-kubernetes'
      pip_packages='ansible kubernetes'
      ;;
    peer)
      # google.cloud, for the benchmarks. Later versions of google-auth also call a Google host that cannot be replaced.
      programs=(python3)
      conda_packages='python=3.13 ansible=13.4 google-auth=2.40 requests'
      pip_packages='ansible google-auth==2.40.3 requests'
      ;;
    *) die "no such group of tools: $1" ;;
  esac
}

choose_installer() {
  if [[ -n ${CLOUDKUBE_TOOLS:-} ]]; then
    echo "$CLOUDKUBE_TOOLS"
  elif [[ -n $conda ]]; then
    echo conda
  elif python3 -c 'import ensurepip, venv' 2>/dev/null; then
    echo pip
  else
    echo path
  fi
}

# Only these programs go on PATH, because the group brings a Python of its own.
expose() {
  local prefix=$1 program wrapper text
  mkdir -p "$tools/bin"
  for program in "${programs[@]}"; do
    wrapper=$tools/bin/$program
    # shellcheck disable=SC2016 # the wrapper expands these
    text=$(printf '#!/usr/bin/env bash\nPATH=%q:$PATH exec %q "$@"' "$prefix/bin" "$prefix/bin/$program")
    # Another make may be running a wrapper that is up to date.
    if [[ -x $wrapper && $(cat "$wrapper") == "$text" ]]; then continue; fi
    echo "$text" >"$wrapper"
    chmod +x "$wrapper"
  done
}

# shellcheck disable=SC2086 # the package lists are split into words on purpose
install() {
  local group=$1 prefix=$tools/$1
  if [[ $installer == conda ]]; then
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $packages
  else
    python3 -m venv "$prefix" && "$prefix/bin/pip" install --quiet $packages
  fi
}

set_up() {
  local group=$1 prefix=$tools/$1 packages='' program
  describe "$group"
  case $installer in
    conda) packages=$conda_packages ;;
    pip) packages=$pip_packages ;;
    path) ;;
    *) die "CLOUDKUBE_TOOLS must be conda, pip or path" ;;
  esac
  # Any Go since 1.21 fetches the toolchain that go.mod asks for.
  if [[ $group == go && ! -d $prefix ]] && have go; then return; fi

  # An environment holds absolute paths, so a moved checkout needs a new one.
  local wanted="$installer $prefix $packages"
  if [[ -n $packages && $(cat "$prefix/.installed" 2>/dev/null) != "$wanted" ]]; then
    echo "Installing the $group tools into .tools/$group with $installer"
    rm -rf "$prefix"
    if install "$group"; then
      echo "$wanted" >"$prefix/.installed"
    else
      rm -rf "$prefix"
      echo "warning: that failed, so the $group tools must come from PATH" >&2
    fi
  fi
  if [[ $installer == conda && -f $prefix/.installed ]]; then
    case $group in go | cloud | kube) expose "$prefix" ;; esac
  fi

  for program in "${programs[@]}"; do
    if [[ -x $prefix/bin/$program ]] || have "$program"; then continue; fi
    case $group in
      go | ansible) die "$program is needed: install it, or install micromamba and run this again" ;;
      *) echo "warning: $program is not installed" >&2 ;;
    esac
  done
}

# Alibaba's npm SDK. It goes under .tools, where neither Go nor a linter looks.
set_up_acksdk() {
  local source=$root/tests/emulator/acksdktest prefix=$tools/acksdk
  if [[ $installer == path ]] || cmp -s "$source/package-lock.json" "$prefix/.installed"; then return; fi
  if ! have node || ! have npm; then
    echo "warning: node and npm are needed to install Alibaba's SDK" >&2
    return
  fi
  echo "Installing Alibaba's SDK into .tools/acksdk with npm"
  rm -rf "$prefix"
  mkdir "$prefix"
  cp "$source"/package*.json "$prefix"
  if (cd "$prefix" && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel error); then
    cp "$source/package-lock.json" "$prefix/.installed"
  else
    rm -rf "$prefix"
    echo 'warning: that failed, so the SDK must come from NODE_PATH' >&2
  fi
}

installer=$(choose_installer)
mkdir -p "$tools"
for group in "$@"; do
  if [[ $group == acksdk ]]; then set_up_acksdk; else set_up "$group"; fi
done
