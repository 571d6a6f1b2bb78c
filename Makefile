CONFIG ?= examples/reference/retrydrill.yaml
OUT ?= retrydrill-report
MODULES := . examples examples/spec fakes/clients fakes/models detection
# The race detector needs cgo, which Go turns off where there is no C compiler.
RACE = $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: build chaos test detection soak bench lint dist

build:
	go build -o bin/retrydrill ./cmd/retrydrill

# Runs the catalogue and the specs in scenarios/specs: bin/retrydrill-specs is the command with those built in.
# FLAGS takes those of "retrydrill run", such as FLAGS="--strict --jobs 4".
chaos: build
	go test -c -vet=off -o bin/retrydrill-specs ./scenarios/specs
	bin/retrydrill-specs run -c "$(CONFIG)" --out "$(OUT)" $(FLAGS)

test:
	@set -e; for module in $(MODULES); do go -C $$module test $(RACE) -count=1 -timeout 40m ./...; done

detection:
	go -C detection test -tags detection -count=1 -timeout 60m -v .

# ONLY picks measurements by a part of their names, such as ONLY=SlowStarts.
soak:
	go test -count=1 -timeout 2h -v ./internal/judge/composed -integrations 1000
	go test $(RACE) -count=1 -timeout 30m -v ./internal/trial -run ExactlyTheChosen -trials 1000
	go -C examples test $(RACE) -count=1 -timeout 30m -v . -run 'Verdicts/(river|container)/safe' -whole
	ci/check-install
	go -C detection test -tags soak -count=1 -timeout 6h -v -run 'Soak.*$(ONLY)' .

bench:
	go run ./internal/bench

lint:
	@set -e; for module in $(MODULES); do \
		(cd $$module && go vet -tags detection,soak,sdk ./... && golangci-lint run --build-tags detection,soak,sdk ./...); \
	done

dist:
	ci/dist
