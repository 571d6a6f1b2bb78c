// Shop is a service that places orders with a supplier whose API takes an Idempotency-Key.
// It keeps each order's key in PostgreSQL; the question is when that key becomes durable.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

const schema = `CREATE TABLE IF NOT EXISTS orders (
	id      text PRIMARY KEY,
	amount  bigint NOT NULL,
	item    text NOT NULL,
	key     text NOT NULL DEFAULT gen_random_uuid(),
	receipt text NOT NULL DEFAULT ''
)`

func main() {
	migrate := flag.Bool("migrate", false, "create the table and exit")
	oneTransaction := flag.Bool("one-transaction", false, "the defect: call the supplier before the key is committed")
	flag.Parse()

	db, err := pgxpool.New(context.Background(), os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	if *migrate {
		if _, err := db.Exec(context.Background(), schema); err != nil {
			log.Fatal(err)
		}
		return
	}

	s := shop{db: db, supplier: supplier{url: os.Getenv("SUPPLIER_URL"), token: os.Getenv("SUPPLIER_TOKEN")}}
	place := s.place
	if *oneTransaction {
		place = s.placeInOneTransaction
	}
	http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("PUT /orders/{id}", handle(place))
	log.Fatal(http.ListenAndServe(os.Getenv("LISTEN"), nil))
}

func handle(place func(ctx context.Context, id string, o order) (reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var o order
		if err := json.NewDecoder(r.Body).Decode(&o); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
		defer cancel()
		answer, err := place(ctx, r.PathValue("id"), o)
		if err != nil {
			log.Print(err)
			http.Error(w, "outcome unknown: repeat the request", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer)
	}
}
