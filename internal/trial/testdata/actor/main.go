// Command actor is an integration that plays the part named in $PART: actor deliver|serve|resend|send.
// Unless $KEY is "stable", each run has a key of its own, so any second run that gets through is a duplicate.
package main

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

var (
	part = os.Getenv("PART")
	key  = rand.Text()
)

func main() {
	switch os.Args[1] {
	case "deliver":
		deliver(os.Getenv("DRILL_OP"))
	case "serve":
		serve()
	case "resend":
		time.Sleep(time.Second)
		send(os.Getenv("DRILL_OP"), time.Minute)
	case "send":
		send(os.Getenv("DRILL_OP"), time.Minute)
	}
}

// send reports whether the order was made.
func send(op string, timeout time.Duration) bool {
	request, _ := http.NewRequest("POST", os.Getenv("DRILL_URL")+"/orders", strings.NewReader(fmt.Sprintf(`{"op": %q}`, op)))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	if os.Getenv("KEY") == "stable" {
		request.Header.Set("Idempotency-Key", op)
	}
	response, err := (&http.Client{Timeout: timeout}).Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode/100 == 2
}

// sendOnce checks a mark, sends, and sets the mark.
func sendOnce(op string, timeout time.Duration) bool {
	mark := filepath.Join(os.Getenv("DRILL_STATE_DIR"), op)
	if _, err := os.Stat(mark); err == nil {
		return true
	}
	return send(op, timeout) && os.WriteFile(mark, nil, 0o644) == nil
}

// detached returns this program in another role, in a session of its own.
func detached(role string) *exec.Cmd {
	child := exec.Command(os.Args[0], role)
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return child
}

func deliver(op string) {
	done, timeout := false, time.Minute
	switch part {
	case "slow-rival": // the first worker gives up long before another has got going
		if os.Getenv("DRILL_WORKER") != "a" {
			spin(2 * time.Second)
		} else {
			timeout = time.Second
		}
		done = sendOnce(op, timeout)
	case "tires-of-lock":
		if os.Mkdir(filepath.Join(os.Getenv("DRILL_STATE_DIR"), "lock"), 0o755) != nil {
			time.Sleep(1500 * time.Millisecond)
		}
		done = sendOnce(op, timeout)
	case "child-resends":
		if !send(op, timeout) {
			_ = detached("resend").Start()
		}
		done = true
	case "winds-down": // it resends when its time to end is nearly up
		terminated := make(chan os.Signal, 1)
		signal.Notify(terminated, syscall.SIGTERM)
		go func() {
			<-terminated
			time.Sleep(2 * time.Second)
			key = rand.Text()
			sendOnce(op, timeout)
			os.Exit(0)
		}()
		done = sendOnce(op, timeout)
	case "fails-on-term":
		fmt.Println(`{"state": "pending"}`)
		terminated := make(chan os.Signal, 1)
		if os.Getenv("HANDLER") != "" {
			signal.Notify(terminated, syscall.SIGTERM)
		}
		go func() {
			<-terminated
			fmt.Println(`{"state": "failed"}`)
			os.Exit(143)
		}()
		done = send(op, timeout)
		fmt.Println(`{"state": "confirmed"}`)
	case "keeps-writing":
		for n := range 8 {
			time.Sleep(200 * time.Millisecond)
			key = rand.Text()
			done = send(fmt.Sprint(op, "-", n), timeout)
		}
	}
	if !done {
		os.Exit(1)
	}
}

// spin is work, which the harness must not take for waiting.
func spin(d time.Duration) {
	for began := time.Now(); time.Since(began) < d; {
		continue
	}
}

func serve() {
	_ = http.ListenAndServe("127.0.0.1:"+os.Getenv("DRILL_PORT"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		op := r.URL.Path[1:]
		switch part {
		case "replies-anyway": // the reply means "taken", and comes after the first attempt
			go func() {
				for !send(op, time.Minute) {
					time.Sleep(400 * time.Millisecond)
				}
			}()
			time.Sleep(300 * time.Millisecond)
		case "detached-sender":
			child := detached("send")
			child.Env = append(os.Environ(), "DRILL_OP="+op)
			_ = child.Run()
		default:
			if !send(op, time.Minute) {
				w.WriteHeader(http.StatusBadGateway)
			}
		}
	}))
}
