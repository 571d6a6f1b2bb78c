// Command bench measures what a trial costs. Run it with "make bench", on an otherwise idle machine.
//
// Every figure is a ratio of things measured in turns in the same run, so that it means something on any machine.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

const rounds = 5

// bench holds the programs that are measured.
type bench struct {
	ctx context.Context
	dir string
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

// run takes the parts to measure: floor, catalogue, database, sandbox, shop, scale, growth. None means all.
func run(parts []string) error {
	if len(parts) == 3 && parts[0] == asWorker {
		return work(parts[1], parts[2])
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "retrydrill-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := &bench{ctx, dir}
	for _, build := range [][]string{
		{"build", "-o", b.path("retrydrill"), "./cmd/retrydrill"},
		{"build", "-o", b.path("toxiproxy-server"), "github.com/Shopify/toxiproxy/v2/cmd/server"},
		{"-C", "examples/reference", "build", "-o", ".bin/reference", "."},
	} {
		if err := b.exec("go", build...); err != nil {
			return err
		}
	}
	fmt.Printf("%s/%s, %d cores, %s. Medians of %d rounds.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), rounds)
	for _, part := range []struct {
		name    string
		measure func() error
	}{
		{"floor", b.againstFloor}, {"catalogue", b.againstHandMade}, {"database", b.database}, {"sandbox", b.sandbox}, {"shop", b.shop},
		{"growth", b.growth}, {"scale", b.scale},
	} {
		if len(parts) == 0 || slices.Contains(parts, part.name) {
			if err := part.measure(); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) exec(program string, args ...string) error {
	if out, err := exec.CommandContext(b.ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %v: %w\n%s", program, args, err, out)
	}
	return nil
}

// harness runs the binary, which must exit 0.
func (b *bench) harness(config string, args ...string) func() error {
	return func() error {
		return b.exec(b.path("retrydrill"), append([]string{"run", "-c", config, "--out", b.path("report")}, args...)...)
	}
}

// inTurns returns the median time of each piece of work.
func inTurns(works ...func() error) ([]time.Duration, error) {
	times := make([][]time.Duration, len(works))
	for range rounds {
		for i, work := range works {
			began := time.Now()
			if err := work(); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(began))
		}
	}
	var medians []time.Duration
	for _, series := range times {
		medians = append(medians, slices.Sorted(slices.Values(series))[rounds/2])
	}
	return medians, nil
}
