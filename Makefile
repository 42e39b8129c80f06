export PATH := $(CURDIR)/.tools/conda/bin:$(PATH)

# Simulated weeks take ten times as long under the race detector, and would find no more races.
LONG := ./internal/app/longrun/...

.PHONY: build run test e2e tools lint generate size dist flash test-boot bench bench-control soak

build:
	go build -o bin/fridge ./cmd/fridge

run: build
	bin/fridge run --sim $(ARGS)

# Needs nothing but Go. The race detector also needs a C compiler, and is left out without one.
test:
	go test $(if $(filter 1,$(shell go env CGO_ENABLED)),-race) $$(go list ./... | grep -v /longrun)
	go test $(LONG)

# Tests the binary against Mosquitto, kubectl, kube-apiserver, Chromium and an emulated Pi.
e2e: build tools
	cd test && FRIDGE_BINARY=$(CURDIR)/bin/fridge go test -count=1 -timeout 12m ./...

tools:
	scripts/tools.sh

lint: tools
	scripts/lint.sh

generate:
	go generate ./api

size:
	scripts/size.sh

dist:
	scripts/dist.sh

# make flash BOOT=/media/me/bootfs [CONFIG=fridge.yaml]
flash: build
	@test -n "$(BOOT)" || { echo "say where the card's boot partition is: make flash BOOT=FOLDER" >&2; exit 2; }
	rm -rf bin/packages && DIST=bin/packages scripts/dist.sh deb-armhf deb-arm64
	cd bin/packages && mv fridge_*_armhf.deb fridge_armhf.deb && mv fridge_*_arm64.deb fridge_arm64.deb
	bin/fridge flash $(if $(CONFIG),--config "$(CONFIG)") "$(BOOT)"

bench-control:
	go run ./internal/controlbench

test-boot: tools
	cd test && go test -count=1 -tags boot -run TestBoot -timeout 40m -v ./emulated
