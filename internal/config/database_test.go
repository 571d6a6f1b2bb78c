package config

import (
	"net/url"
	"testing"
)

func TestADatabaseNeedsOnlyItsDeclaration(t *testing.T) {
	before := declared
	t.Cleanup(func() { declared = before })
	Declare(Protocol{Key: "otherdb", Place: UnderTarget, Store: true, Database: true})
	mustLoad(t, least+"  otherdb: true\n  migrate: a\n  env: {A: '${DRILL_DATABASE_HOST}'}")
	for text, want := range map[string]string{
		"  otherdb: true\n  postgres: true": "a trial has one database",
		"  migrate: a":                      "or otherdb: true",
		"  otherbd: true":                   `did you mean "otherdb"`,
		"  otherdb: 7":                      "must be true or false",
		"otherdb: true":                     "it belongs under target",
	} {
		_, err := load(t, least+text)
		refused(t, err, want)
	}
}

func TestTheDatabasesPartsAreUnescaped(t *testing.T) {
	same(t, "variables", DatabaseVariables(&url.URL{Scheme: "db", User: url.UserPassword("u", "p@"), Host: "127.0.0.1:7", Path: "/shop"}), Variables{
		DatabaseURL: "db://u:p%40@127.0.0.1:7/shop", "DRILL_DATABASE_HOST": "127.0.0.1", "DRILL_DATABASE_PORT": "7",
		"DRILL_DATABASE_NAME": "shop", "DRILL_DATABASE_USER": "u", "DRILL_DATABASE_PASSWORD": "p@",
	})
}
