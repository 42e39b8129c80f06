#!/usr/bin/env bash
# Installs what the page is tested and type-checked with, into test/page/node_modules.
set -euo pipefail
cd "$(dirname "$0")/../test/page"

if ! command -v npm >/dev/null || (($(node -p 'parseInt(process.versions.node)') < 20)); then
  echo "page-tools: install Node.js 20 or later, with npm" >&2
  exit 1
fi
if ! cmp -s package-lock.json node_modules/.installed; then
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
  cp package-lock.json node_modules/.installed
fi
