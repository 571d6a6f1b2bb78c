// Command keeper is a server with a key middleware of its own, which plays the part named in $PART.
// Its keys and rows are files. POST /OP makes the operation's row, and GET /OP lists its rows.
package main

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"
)

var (
	part = os.Getenv("PART")
	dir  = os.Getenv("DRILL_STATE_DIR")
	seen sync.Map
	// oneAtATime stands for a server with a single thread.
	oneAtATime sync.Mutex
)

func main() {
	http.HandleFunc("GET /{op}", func(w http.ResponseWriter, r *http.Request) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		_ = json.NewEncoder(w).Encode(rows(r.PathValue("op")))
	})
	http.HandleFunc("POST /{op}", func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(post(r.PathValue("op"))) })
	_ = http.ListenAndServe("127.0.0.1:"+os.Getenv("DRILL_PORT"), nil)
}

func rows(op string) []string {
	found, _ := filepath.Glob(filepath.Join(dir, op+".row-*"))
	return found
}

func write(op string) { _ = os.WriteFile(filepath.Join(dir, op+".row-"+rand.Text()), nil, 0o644) }

func claim(op string) bool { return os.Mkdir(filepath.Join(dir, op+".key"), 0o755) == nil }

func post(op string) int {
	switch part {
	case "slow": // a repeat gets 409 for longer than timeouts.watch
		if claim(op) {
			time.Sleep(600 * time.Millisecond)
			write(op)
		} else if rows(op) == nil {
			return http.StatusConflict
		}
	case "in-memory":
		if _, known := seen.LoadOrStore(op, true); !known {
			write(op)
		}
	case "background":
		if claim(op) {
			time.AfterFunc(600*time.Millisecond, func() { write(op) })
		}
	case "one-thread": // no listing is answered while its write is held
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		request, _ := http.NewRequest("POST", os.Getenv("DRILL_URL")+"/orders", nil)
		request.Header.Set("Idempotency-Key", op)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return http.StatusBadGateway
		}
		response.Body.Close()
		write(op)
	}
	return http.StatusCreated
}
