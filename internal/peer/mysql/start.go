package mysql

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/retrydrill/retrydrill/internal/process"
)

// start runs a server from this machine, or else in a container.
func (s *server) start(ctx context.Context, janitor *process.Janitor) error {
	s.password = rand.Text()
	log := &process.Tail{Limit: 2000}
	if program := findProgram("mariadbd", "mysqld"); program != "" {
		if err := s.startProgram(ctx, janitor, program, log); err != nil {
			return fmt.Errorf("starting %s: %w. To use a server that is running already, set %s.\n%s", program, err, urlVariable, log)
		}
		return nil
	}
	if err := s.startContainer(ctx, janitor, log); err != nil {
		return fmt.Errorf("mysql: true needs a server's URL in %s, mariadbd or mysqld on the path, or else a container (%s names its image): %w\n%s",
			urlVariable, imageVariable, err, log)
	}
	return nil
}

// findProgram returns the path of the first that is installed, or nothing. Debian has servers in /usr/sbin, off a user's path.
func findProgram(names ...string) string {
	for _, folder := range []string{"", "/usr/sbin/"} {
		for _, name := range names {
			if path, err := exec.LookPath(folder + name); err == nil {
				return path
			}
		}
	}
	return ""
}

func (s *server) startProgram(ctx context.Context, janitor *process.Janitor, program string, log *process.Tail) error {
	dir, err := os.MkdirTemp(janitor.Dir(), "mysql")
	if err != nil {
		return err
	}
	port, hold, err := process.ReservePort()
	if err != nil {
		return err
	}
	defer hold.Close()
	s.address, s.user = fmt.Sprint("127.0.0.1:", port), "retrydrill"
	// Whatever account the installation leaves without a password is for localhost, which means the socket in this private folder.
	accounts := fmt.Sprintf("DROP USER IF EXISTS root@'127.0.0.1';\nCREATE USER %[1]s@'127.0.0.1' IDENTIFIED BY '%[2]s';\n"+
		"GRANT ALL ON *.* TO %[1]s@'127.0.0.1' WITH GRANT OPTION;\n", s.user, s.password)
	if err := os.WriteFile(filepath.Join(dir, "accounts.sql"), []byte(accounts), 0o600); err != nil {
		return err
	}
	running, err := (&process.Local{Dir: dir, Janitor: janitor}).Start(ctx, process.Spec{
		Command: serverCommand(ctx, program, dir, port), Env: os.Environ(), Stdout: log, Stderr: log,
	})
	if err != nil {
		return err
	}
	s.stop = running.Close
	return s.awaitReady(ctx, running)
}

// serverCommand makes a data folder and serves it. Nothing in it has to survive a crash of the server.
func serverCommand(ctx context.Context, program, dir string, port int) string {
	options := []string{
		"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir,
		"--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0", "--innodb-file-per-table=0", "--skip-log-bin",
	}
	if os.Geteuid() == 0 {
		options = append(options, "--user=root")
	}
	serve := []string{
		"--bind-address=127.0.0.1", fmt.Sprint("--port=", port), "--socket=socket", "--skip-name-resolve", "--max-connections=1000",
		"--character-set-server=utf8mb4", "--init-file=" + filepath.Join(dir, "accounts.sql"), "--secure-file-priv=" + dir,
	}
	server := shellescape.Quote(program) + " " + shellescape.QuoteCommand(options)
	install := server + " --initialize-insecure"
	if version, _ := exec.CommandContext(ctx, program, "--version").Output(); strings.Contains(string(version), "MariaDB") {
		server += " --innodb-log-file-size=16M --debug-no-sync"
		install = mariaDBInstall(program, server)
	} else {
		serve = append(serve, "--loose-mysqlx=OFF")
	}
	return install + " && exec " + server + " " + shellescape.QuoteCommand(serve)
}

// mariaDBInstall makes the system tables from the server's own scripts. mariadb-install-db would do the same, but it
// needs programs that Debian's mariadb-server-core lacks.
func mariaDBInstall(program, server string) string {
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	for _, pattern := range []string{"share/m*/m*_system_tables.sql", "share/m*_system_tables.sql"} {
		if found, _ := filepath.Glob(filepath.Join(filepath.Dir(program), "..", pattern)); len(found) > 0 {
			return fmt.Sprintf("mkdir data && { echo 'CREATE DATABASE mysql;'; echo 'USE mysql;'; cat %s; } | %s --bootstrap",
				shellescape.Quote(found[0]), server)
		}
	}
	return "mariadb-install-db --no-defaults --datadir=\"$PWD/data\" --skip-test-db"
}

func (s *server) startContainer(ctx context.Context, janitor *process.Janitor, log *process.Tail) error {
	image, err := process.FindImage(ctx, cmp.Or(os.Getenv(imageVariable), "mariadb:11"), janitor)
	if err != nil {
		return err
	}
	running, address, err := image.Publish(ctx, 3306, map[string]string{"MYSQL_ROOT_PASSWORD": s.password}, log)
	if err != nil {
		image.Close()
		return err
	}
	s.address, s.user = address, "root"
	s.stop = func() {
		running.Close()
		image.Close()
	}
	return s.awaitReady(ctx, running)
}

func (s *server) awaitReady(ctx context.Context, running process.Process) error {
	ctx, cancel := context.WithTimeout(ctx, 2*timeout)
	defer cancel()
	for {
		err := s.exec(ctx, "SELECT 1")
		if err == nil {
			return nil
		}
		select {
		case <-running.Exited():
			return errors.New("the server ended before it took a connection")
		case <-ctx.Done():
			return fmt.Errorf("the server never took a connection: %w", err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}
