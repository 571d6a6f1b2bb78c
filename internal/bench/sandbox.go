package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

const sandboxConfig = `version: 1
destination: {routes: [{create: POST /orders, effect: order}, {call: GET /ping}]}
target:
  deliver: curl -sf -H 'Connection:close' "$DRILL_URL/ping?[0-%d]" --next -d id=$DRILL_OP $DRILL_URL/orders
  network: %s
`

// sandbox compares guarded trials with those under network: open. The second kind of trial differs only by its further requests.
func (b *bench) sandbox() error {
	const starts, trials, requests = 200, 10, 300
	var runs []func() error
	for _, size := range []struct{ repeat, requests int }{{starts, 0}, {trials, 0}, {trials, requests}} {
		for _, network := range []string{"guarded", "open"} {
			config := b.path(fmt.Sprint(network, size.requests, ".yaml"))
			if err := os.WriteFile(config, fmt.Appendf(nil, sandboxConfig, size.requests, network), 0o644); err != nil {
				return err
			}
			runs = append(runs, b.harness(config, "--jobs", "1", "--scenario", "clean", "--repeat", strconv.Itoa(size.repeat)))
		}
	}
	times, err := inTurns(runs...)
	if err != nil {
		return err
	}
	row := func(what string, guarded, open time.Duration, n float64) {
		fmt.Printf("| %s | %.2f ms | %.2f ms | %.2f |\n", what, guarded.Seconds()*1000/n, open.Seconds()*1000/n, guarded.Seconds()/open.Seconds())
	}
	fmt.Println("\n| Work | In the sandbox | With `network: open` | Ratio |\n|---|---|---|---|")
	row("A trial that starts one worker", times[0], times[1], starts)
	row("A request on a new connection", times[4]-times[2], times[5]-times[3], trials*requests)
	return nil
}
