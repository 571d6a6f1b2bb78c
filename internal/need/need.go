// Package need lets a test say what it needs beyond Go. Where that is missing the test is skipped,
// except under CI=true, where it fails.
package need

import (
	"os"
	"os/exec"
	"testing"
)

// DebianPython is the interpreter that sees Debian's python3-* packages.
const DebianPython = "/usr/bin/python3"

// Missing skips or fails the test for want of something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("needs %s, which CI must provide", what)
	}
	t.Skipf("needs %s", what)
}

// Command returns the path of a program.
func Command(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Python returns DebianPython if it can import the modules.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	Command(t, DebianPython)
	for _, module := range modules {
		succeeds(t, "the Python module "+module, DebianPython, "-c", "import "+module)
	}
	return DebianPython
}

// Image needs a Docker engine that has the image, which ci/images builds.
func Image(t testing.TB, name string) {
	t.Helper()
	succeeds(t, "a Docker engine with the image "+name+" (run ci/images)", "docker", "image", "inspect", name)
}

// Postgres returns the URL of a PostgreSQL server on which tests may create databases.
func Postgres(t testing.TB) string {
	t.Helper()
	url := os.Getenv("RETRYDRILL_POSTGRES_URL")
	if url == "" {
		Missing(t, "a PostgreSQL server in RETRYDRILL_POSTGRES_URL (run ci/postgres)")
	}
	return url
}

// MySQL needs a MariaDB or MySQL server that a run can start.
func MySQL(t testing.TB) {
	t.Helper()
	for _, program := range []string{"mariadbd", "mysqld", "/usr/sbin/mariadbd", "/usr/sbin/mysqld"} {
		if _, err := exec.LookPath(program); err == nil {
			return
		}
	}
	Missing(t, "mariadbd or mysqld (Debian's mariadb-server-core)")
}

// PHP needs php with an extension.
func PHP(t testing.TB, extension string) {
	t.Helper()
	succeeds(t, "PHP with the extension "+extension, "php", "--ri", extension)
}

func succeeds(t testing.TB, what, program string, args ...string) {
	t.Helper()
	if exec.CommandContext(t.Context(), program, args...).Run() != nil {
		Missing(t, what)
	}
}
