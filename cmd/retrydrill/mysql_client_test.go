package main

import (
	"database/sql"
	"errors"
	"log"
	"os"

	_ "github.com/go-sql-driver/mysql"
)

// shipOnMySQL is the client of testdata/mysql/retrydrill.yaml, on go-sql-driver/mysql.
func shipOnMySQL() {
	db, err := sql.Open("mysql", os.ExpandEnv(
		"${DRILL_DATABASE_USER}:${DRILL_DATABASE_PASSWORD}@tcp(${DRILL_DATABASE_HOST}:${DRILL_DATABASE_PORT})/${DRILL_DATABASE_NAME}"))
	switch {
	case err != nil:
	case len(os.Args) > 1:
		_, err = db.Exec(os.Args[1])
	default:
		err = ship(db, os.Getenv("DRILL_OP"))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func ship(db *sql.DB, op string) error {
	err := db.QueryRow("SELECT id FROM shipment WHERE op = ?", op).Scan(new(int))
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	once := sql.NullString{String: op, Valid: os.Getenv("SAFE") != ""}
	for try := 0; try < 2 && err != nil; try++ {
		_, err = db.Exec("INSERT IGNORE INTO shipment (op, once) VALUES (?, ?)", op, once)
	}
	return err
}
