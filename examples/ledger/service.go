package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

type entry struct{ key, order, amount string }

// serve keeps one entry for each idempotency key, and refuses a key that comes back with other parameters.
func serve(address string) error {
	var mu sync.Mutex
	var entries []entry
	routes := http.NewServeMux()
	routes.HandleFunc("POST /entries", func(w http.ResponseWriter, r *http.Request) {
		sent := entry{r.Header.Get("Idempotency-Key"), r.FormValue("order"), r.FormValue("amount")}
		mu.Lock()
		defer mu.Unlock()
		for _, stored := range entries {
			if stored == sent {
				w.WriteHeader(http.StatusCreated)
				return
			}
			if stored.key == sent.key {
				w.WriteHeader(http.StatusUnprocessableEntity)
				return
			}
		}
		entries = append(entries, sent)
		w.WriteHeader(http.StatusCreated)
	})
	routes.HandleFunc("GET /entries", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		for n, stored := range entries {
			if stored.order == r.FormValue("order") {
				fmt.Fprintf(w, "entry-%d %s\n", n, stored.amount)
			}
		}
	})
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Print("listening on ", address)
	return (&http.Server{Handler: routes, ReadHeaderTimeout: time.Second}).Serve(listener)
}
