#!/usr/bin/env bash
# Type-checks and lints both modules, tests too.
set -euo pipefail
cd "$(dirname "$0")/.."

for module in . test; do
  (cd "$module" && go vet -tags bench,boot,fixture ./... && GOGC=400 golangci-lint run --config "$OLDPWD/.golangci.yml" ./...)
done
scripts/page-check.sh
