package main

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/retrydrill/retrydrill/examples/reference/ledger"
	"github.com/retrydrill/retrydrill/examples/reference/message"
	"github.com/retrydrill/retrydrill/examples/reference/payment"
)

const maxRequest = 64 << 10

// serve runs until ctx ends, then lets the requests in hand finish.
// It trusts the tenant in the path: put it behind your own authentication.
func serve(ctx context.Context, runner *ledger.Runner) error {
	webhook := message.Webhook{
		AppSecret:   os.Getenv("WHATSAPP_APP_SECRET"),
		VerifyToken: os.Getenv("WHATSAPP_VERIFY_TOKEN"),
		Learn:       runner.Learn,
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("PUT /tenants/{tenant}/payments/{id}", submit[payment.Params](runner))
	mux.HandleFunc("PUT /tenants/{tenant}/messages/{id}", submit[message.Params](runner))
	mux.HandleFunc("GET /admin/tenants/{tenant}/operations/{id}", show(runner.Store))
	mux.HandleFunc("GET /webhooks/whatsapp", webhook.Verify)
	mux.HandleFunc("POST /webhooks/whatsapp", webhook.Receive)

	server := &http.Server{Addr: setting("LISTEN", "127.0.0.1:8080"), Handler: mux, ReadTimeout: time.Minute}
	stopped := make(chan error, 1)
	go func() { stopped <- server.ListenAndServe() }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), runner.Policy.Patience+runner.Policy.Timeout)
		defer cancel()
		return server.Shutdown(grace)
	}
}

func submit[P ledger.Params](runner *ledger.Runner) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var params P
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&params); err != nil {
			respond(w, http.StatusBadRequest, reply{Status: rejected, Error: err.Error()})
			return
		}

		op, err := runner.Submit(r.Context(), r.PathValue("tenant"), r.PathValue("id"), params)
		code := http.StatusOK
		switch {
		case errors.Is(err, ledger.ErrInvalid):
			code = http.StatusBadRequest
		case errors.Is(err, ledger.ErrChanged):
			code = http.StatusConflict
		case err != nil:
			slog.Error("submit", "path", r.URL.Path, "error", err)
			code = http.StatusServiceUnavailable
		case !op.Settled():
			code = http.StatusAccepted
		}
		respond(w, code, replyTo(op, err))
	}
}

func show(store *ledger.Store) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch op, err := store.Get(r.Context(), r.PathValue("tenant"), r.PathValue("id")); {
		case errors.Is(err, ledger.ErrNotFound):
			http.NotFound(w, r)
		case err != nil:
			slog.Error("show", "path", r.URL.Path, "error", err)
			http.Error(w, "try again", http.StatusServiceUnavailable)
		default:
			respond(w, http.StatusOK, reviewOf(op))
		}
	}
}

func respond[Body reply | review](w http.ResponseWriter, code int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		slog.Warn("write a response", "error", err)
	}
}
