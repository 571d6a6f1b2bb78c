package ledger

import (
	"encoding/json"
	"net/http"
	"os"

	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

// Serve adds the routes that the services share, and serves until the process is ended.
func Serve(mux *http.ServeMux, deliver func(Entry, provider.Order) Claim, status func(Entry) Claim) {
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		var o provider.Order
		if err := json.NewDecoder(r.Body).Decode(&o); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		respond(w, deliver(EntryOf("orders", o), o))
	})
	mux.HandleFunc("GET /orders/{tenant}/{id}", func(w http.ResponseWriter, r *http.Request) {
		respond(w, status(EntryOf("orders", provider.Order{Tenant: r.PathValue("tenant"), ID: r.PathValue("id")})))
	})
	Must(http.ListenAndServe("127.0.0.1:"+os.Getenv("DRILL_PORT"), mux))
}

func respond(w http.ResponseWriter, claim Claim) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(claim) // a caller that has gone will ask again
}
