package pgserver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/redact"
)

func TestThePasswordIsHiddenHoweverItIsLogged(t *testing.T) {
	for _, password := range []string{"hunter22", "pw", "postgres"} {
		var s Server
		if err := s.parse("postgres://postgres:" + password + "@127.0.0.1:1/postgres"); err != nil {
			t.Fatal(err)
		}
		secrets := redact.New(s.Secrets()...)
		for _, form := range []string{"//u:%s@host", "user=u password=%s host=h", "PGPASSWORD=%s", `{"password": "%s"}`, "{'password': '%s'}"} {
			if got := secrets.Text(fmt.Sprintf(form, password)); strings.Contains(got, password) {
				t.Errorf("%s shows in %s", password, got)
			}
		}
		if got := secrets.Text("add postgres: true"); got != "add postgres: true" {
			t.Errorf("with the password %s, an ordinary text became %q", password, got)
		}
	}
}
