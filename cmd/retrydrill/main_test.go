package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/retrydrill/retrydrill/internal/need"
)

// The scripts run this test binary as retrydrill, so it has the race detector when the tests have.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"retrydrill": main, "ship-on-mysql": shipOnMySQL})
}

// Each script is one case, with its files. A name's prefix says what it needs.
func TestScripts(t *testing.T) {
	need.Time(t)
	shop := filepath.Join(t.TempDir(), "shop")
	build := exec.Command("go", "build", "-o", shop, "./testdata/shop")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // so that it also runs in a container
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for prefix, needs := range map[string]func(*testing.T){
		"any": func(*testing.T) {},
		"linux": func(t *testing.T) {
			if runtime.GOOS != "linux" {
				need.Missing(t, "Linux")
			}
		},
		"clock": func(t *testing.T) {
			if runtime.GOOS != "linux" {
				need.Missing(t, "Linux")
			}
			need.Command(t, "redis-server")
			need.Command(t, "redis-cli")
			need.Command(t, "psql")
			need.Python(t, "gunicorn")
			need.Postgres(t)
		},
		"docker": func(t *testing.T) {
			need.Image(t, "retrydrill-shell:local")
			need.Image(t, "retrydrill-postgres:local")
			need.Image(t, "retrydrill-redis:local")
			need.Command(t, "redis-cli")
		},
		"python":    func(t *testing.T) { need.Python(t, "sqlite3") },
		"pyclients": func(t *testing.T) { need.Python(t, "requests", "aiohttp", "stripe") },
		"psycopg": func(t *testing.T) {
			need.Python(t, "psycopg2")
			need.Postgres(t)
		},
		"asyncpg": func(t *testing.T) {
			need.Python(t, "asyncpg")
			need.Postgres(t)
		},
		"mysql": func(t *testing.T) { need.MySQL(t) },
		"pymysql": func(t *testing.T) {
			need.Python(t, "pymysql")
			need.MySQL(t)
		},
		"mysqli": func(t *testing.T) {
			need.PHP(t, "mysqli")
			need.MySQL(t)
		},
		"sandbox": func(t *testing.T) {
			for _, program := range []string{"unshare", "setpriv", "ip", "ruby", "node", "javac", "redis-server", "psql"} {
				need.Command(t, program)
			}
			if exec.Command("unshare", "-rn", "true").Run() != nil {
				need.Missing(t, "user and network namespaces")
			}
			need.Python(t, "urllib3", "aiohttp", "psycopg2", "pymysql", "redis")
			need.PHP(t, "curl")
			need.Postgres(t)
			need.MySQL(t)
		},
		"sidekiq": func(t *testing.T) {
			need.Command(t, "sidekiq")
			need.Command(t, "redis-server")
		},
		"node": func(t *testing.T) { need.Command(t, "node") },
		"java": func(t *testing.T) { need.Command(t, "javac") },
		"redis": func(t *testing.T) {
			need.Command(t, "redis-server")
			need.Command(t, "redis-cli")
		},
		"postgres": func(t *testing.T) {
			need.Command(t, "curl")
			need.Command(t, "psql")
			need.Postgres(t)
		},
	} {
		t.Run(prefix, func(t *testing.T) {
			t.Parallel()
			needs(t)
			files, _ := filepath.Glob("testdata/script/" + prefix + "_*.txtar")
			testscript.Run(t, testscript.Params{Files: files, Cmds: commands, Setup: func(env *testscript.Env) error { return setUp(env, shop) }})
		})
	}
}

func setUp(env *testscript.Env, shop string) error {
	env.Setenv("GORACE", need.RaceOptions)
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		return err
	}
	env.Setenv("TESTDATA", testdata)
	env.Setenv("DOCKER_HOST", os.Getenv("DOCKER_HOST"))
	env.Setenv("POSTGRES", os.Getenv("RETRYDRILL_POSTGRES_URL"))
	taken, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	env.Defer(func() { taken.Close() })
	env.Setenv("TAKEN_PORT", strconv.Itoa(taken.Addr().(*net.TCPAddr).Port))
	return os.Link(shop, filepath.Join(env.WorkDir, "shop"))
}
