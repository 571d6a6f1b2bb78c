package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/prometheus/procfs"

	"github.com/retrydrill/retrydrill/internal/drill"
	"github.com/retrydrill/retrydrill/scenarios"
)

// scale runs the harness in this process, where its goroutines can be counted. It needs /proc.
func (b *bench) scale() error {
	self, err := procfs.Self()
	if err != nil {
		return err
	}
	fmt.Println("\n| Trials | Verdict | Time per trial | Peak memory so far | Goroutines before, after | Descriptors before, after | index.html |")
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, c := range []struct {
		config string
		trials int
	}{{curlConfig, 1000}, {curlConfig, 10_000}, {"examples/curl/broken.yaml", 10_000}} {
		goroutines := runtime.NumGoroutine()
		descriptors, _ := self.FileDescriptorsLen()
		began := time.Now()
		d, err := drill.New(b.ctx, drill.Options{
			Config: c.config, Out: b.path("scale"), Scenarios: []string{"lost-response/reset"}, Repeat: c.trials, Console: io.Discard,
		}, scenarios.Catalogue())
		if err != nil {
			return err
		}
		if d.Prepare() == nil { // Finish returns the error too
			d.Start(d.Scenarios()...)
		}
		report, err := d.Finish()
		if err != nil {
			return err
		}
		elapsed := time.Since(began)
		status, err := self.NewStatus()
		if err != nil {
			return err
		}
		page, err := os.Stat(filepath.Join(b.path("scale"), "index.html"))
		if err != nil {
			return err
		}
		after, _ := self.FileDescriptorsLen()
		fmt.Printf("| %d | %s | %.1f ms | %d MB | %d, %d | %d, %d | %.1f MB |\n", c.trials, report.Verdict, elapsed.Seconds()*1000/float64(c.trials),
			status.VmHWM/1e6, goroutines, runtime.NumGoroutine(), descriptors, after, float64(page.Size())/1e6)
	}
	return nil
}
