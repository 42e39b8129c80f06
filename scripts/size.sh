#!/usr/bin/env bash
# Builds for a Pi Zero (ARMv6, no cgo), and holds the binary to its budget.
set -euo pipefail
cd "$(dirname "$0")/.."

budget=24000000
CGO_ENABLED=0 GOOS=linux GOARCH=arm GOARM=6 go build -trimpath -ldflags '-s -w' -o bin/fridge-armv6 ./cmd/fridge
size=$(wc -c <bin/fridge-armv6)
echo "ARMv6 binary: $size bytes, of $budget allowed"
((size <= budget))
