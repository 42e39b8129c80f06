#!/usr/bin/env bash
# Gets the programs that `make e2e` and `make lint` need: from apt, and into .tools/ from conda-forge.
# Arguments are more Debian packages.
set -euo pipefail
cd "$(dirname "$0")/.."

debian=(mosquitto mosquitto-clients curl chromium fonts-liberation python3-jinja2 qemu-system-arm cpio device-tree-compiler xz-utils "$@")
conda=(golangci-lint=2.12.2 kubernetes-client=1.34.3 kubernetes-server=1.34.3 etcd)

if ! command -v apt-get >/dev/null; then
  echo "tools: this needs Debian or Ubuntu. Elsewhere, install these yourself: ${debian[*]} ${conda[*]}" >&2
  exit 1
fi
as_root=()
((EUID == 0)) || as_root=(sudo)
missing=()
for package in "${debian[@]}"; do
  [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] || missing+=("$package")
done
if ((${#missing[@]})); then
  echo "tools: installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

if [[ $(cat .tools/conda/wanted 2>/dev/null) != "${conda[*]}" ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "tools: install micromamba, which fetches these from conda-forge: ${conda[*]}" >&2
    exit 1
  fi
  echo "tools: installing ${conda[*]}"
  rm -rf .tools/conda
  micromamba create -q -y -p "$PWD/.tools/conda" -c conda-forge "${conda[@]}" >/dev/null
  echo "${conda[*]}" >.tools/conda/wanted
fi

# Installing Debian's prometheus would start a server, and only its promtool is wanted.
if [[ ! -x .tools/conda/bin/promtool ]]; then
  unpacked=$(mktemp -d)
  chmod a+rwx "$unpacked"
  (cd "$unpacked" && { apt-get download -qq prometheus || { "${as_root[@]}" apt-get update -qq && apt-get download -qq prometheus; }; } && dpkg-deb -x prometheus_*.deb .)
  cp "$unpacked/usr/bin/promtool" .tools/conda/bin/
  rm -rf "$unpacked"
fi

scripts/page-tools.sh
scripts/emulated-pi.sh kernel >/dev/null
