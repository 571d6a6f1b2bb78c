package config

import (
	"net/url"
	"strings"
)

// DatabaseURL is the variable that leads to the trial's database.
const DatabaseURL = "DRILL_DATABASE_URL"

// DatabaseVariables returns a database's URL, and its parts for the clients that take no URL.
func DatabaseVariables(u *url.URL) Variables {
	password, _ := u.User.Password()
	return Variables{
		DatabaseURL: u.String(), "DRILL_DATABASE_HOST": u.Hostname(), "DRILL_DATABASE_PORT": u.Port(),
		"DRILL_DATABASE_NAME": strings.TrimPrefix(u.Path, "/"), "DRILL_DATABASE_USER": u.User.Username(), "DRILL_DATABASE_PASSWORD": password,
	}
}
