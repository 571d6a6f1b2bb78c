package main

import (
	"fmt"
	"strconv"
	"time"
)

const (
	curlConfig      = "examples/curl/safe.yaml"
	referenceConfig = "examples/reference/retrydrill.yaml"
)

// againstFloor compares the whole command, start-up and report included, with the same worker starts and requests alone.
func (b *bench) againstFloor() error {
	fmt.Println("\n| Target | Trial | Harness, --jobs 1 | Floor | Ratio |\n|---|---|---|---|---|")
	for _, c := range []struct {
		name, config, trial string
		repeat, deliveries  int
		lost                bool
	}{
		{"curl", curlConfig, "clean", 150, 1, false},
		{"curl", curlConfig, "lost-response/close", 200, 2, true},
		{"reference", referenceConfig, "clean", 20, 1, false},
		{"reference", referenceConfig, "redelivery/same-worker", 80, 2, false},
	} {
		config, err := built(c.config)
		if err != nil {
			return err
		}
		floor, err := newBare(config)
		if err != nil {
			return err
		}
		times, err := inTurns(b.harness(config, "--jobs", "1", "--scenario", c.trial, "--repeat", strconv.Itoa(c.repeat)), func() error {
			for range c.repeat {
				floor.hangUp.Store(c.lost)
				if err := floor.trial(floor.mock.URL, func() error {
					for range c.deliveries {
						floor.do(floor.config.Target.Deliver)
					}
					return nil
				}); err != nil {
					return err
				}
			}
			return nil
		})
		floor.mock.Close()
		if err != nil {
			return err
		}
		each := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(c.repeat) }
		fmt.Printf("| %s | `%s` | %.1f ms | %.1f ms | %.2f |\n", c.name, c.trial, each(times[0]), each(times[1]), each(times[0])/each(times[1]))
	}
	return nil
}
