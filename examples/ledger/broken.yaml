version: 1
destination: none
build: go build -o .bin/ledger .
effects: {entry: .bin/ledger list}
target:
  services:
    ledger: {start: .bin/ledger serve, protocol: http}
  deliver: .bin/ledger broken
