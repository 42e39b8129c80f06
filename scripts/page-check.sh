#!/usr/bin/env bash
# Type-checks the page's scripts, and checks that its copy of uPlot is the one from npm.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/page-tools.sh
modules=test/page/node_modules
"$modules/.bin/tsc" --project entry/web
for file in dist/uPlot.iife.min.js dist/uPlot.min.css LICENSE; do
  cmp "$modules/uplot/$file" "entry/web/static/uplot/${file#dist/}"
done
