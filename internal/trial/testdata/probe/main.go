// Command probe makes three writes and tells exactly what became of each attempt.
// As worker "busy" it then stays behind and repeats its first write, and complains if one is ever lost.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

func main() {
	if len(os.Args) > 1 {
		repeat()
	}
	var seen []string
	for part := 1; part <= 3; part++ {
		for saw := ""; saw != "ok"; {
			saw = send(part)
			seen = append(seen, fmt.Sprint(part, ":", saw))
		}
	}
	if os.Getenv("DRILL_WORKER") == "busy" {
		child := exec.Command(os.Args[0], "repeat")
		child.Stderr = os.Stderr
		started, _ := child.StdoutPipe()
		if err := child.Start(); err != nil {
			panic(err)
		}
		_, _ = io.ReadAll(started)
	}
	_ = json.NewEncoder(os.Stdout).Encode(map[string]string{"state": "confirmed", "evidence": strings.Join(seen, " ")})
}

func repeat() {
	for {
		if saw := send(1); saw != "ok" {
			fmt.Fprintln(os.Stderr, "BYSTANDER HIT:", saw)
		}
		os.Stdout.Close()
		time.Sleep(time.Millisecond)
	}
}

func send(part int) string {
	// The body cannot be rewound, so Go does not resend by itself.
	body := io.MultiReader(strings.NewReader(fmt.Sprintf(`{"op": %q, "part": %d}`, os.Getenv("DRILL_OP"), part)))
	request, _ := http.NewRequestWithContext(context.Background(), "POST", os.Getenv("DRILL_URL")+"/orders", body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", fmt.Sprint(os.Getenv("DRILL_OP"), "-", part))
	response, err := http.DefaultClient.Do(request)
	if errors.Is(err, syscall.ECONNRESET) {
		return "reset"
	} else if err != nil {
		return "closed"
	}
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); err != nil {
		return "cut"
	}
	if response.StatusCode/100 != 2 {
		panic(response.Status)
	}
	return "ok"
}
