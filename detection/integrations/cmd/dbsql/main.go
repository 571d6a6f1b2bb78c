// Command dbsql books a credit once through database/sql: dbsql pgx|postgres migrate|deliver. The driver "postgres" is lib/pq.
package main

import (
	"database/sql"
	"fmt"
	"os"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/lib/pq"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

const (
	schema   = `CREATE TABLE seen (op text PRIMARY KEY); CREATE TABLE credit (op text NOT NULL, amount int NOT NULL)`
	markSeen = `INSERT INTO seen VALUES ($1) ON CONFLICT DO NOTHING`
	credit   = `INSERT INTO credit VALUES ($1, $2)`
)

func main() {
	db, err := sql.Open(os.Args[1], os.Getenv("DRILL_DATABASE_URL"))
	ledger.Must(err)
	defer db.Close()
	if os.Args[2] == "migrate" {
		_, err := db.Exec(schema)
		ledger.Must(err)
		return
	}
	book := inTransaction
	if defect.Is("autocommit") {
		book = inAutocommit
	}
	ledger.Must(book(db, provider.Delivered()))
	fmt.Println(`{"state": "confirmed"}`)
}

func inTransaction(db *sql.DB, o provider.Order) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	marked, err := tx.Exec(markSeen, o.ID)
	if err != nil {
		return err
	}
	if rows, err := marked.RowsAffected(); err != nil || rows == 0 {
		return err
	}
	if _, err := tx.Exec(credit, o.ID, o.Amount); err != nil {
		return err
	}
	return tx.Commit()
}

func inAutocommit(db *sql.DB, o provider.Order) error {
	var seen int
	if err := db.QueryRow(`SELECT count(*) FROM seen WHERE op = $1`, o.ID).Scan(&seen); err != nil || seen > 0 {
		return err
	}
	if _, err := db.Exec(credit, o.ID, o.Amount); err != nil {
		return err
	}
	_, err := db.Exec(markSeen, o.ID)
	return err
}
