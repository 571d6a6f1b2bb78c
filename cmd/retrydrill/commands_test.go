package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/retrydrill/retrydrill/reports"
)

// commands are what the scripts have beyond testscript's own.
var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// exits CODE PROGRAM ARGS... runs a program that must exit with that code.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		code, err := 0, ts.Exec(args[1], args[2:]...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			code, err = exit.ExitCode(), nil
		}
		if ts.Check(err); strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit %d, want %s", code, args[0])
		}
	},
	// trials DIR prints a line for each trial of a report: its name, verdict, effects and rules.
	"trials": func(ts *testscript.TestScript, _ bool, args []string) {
		report, err := reports.Read(ts.MkAbs(args[0]))
		ts.Check(err)
		for _, t := range report.Trials {
			fmt.Fprint(ts.Stdout(), t.Name(), " ", t.Verdict, " ", t.Effects)
			for _, f := range t.Findings {
				fmt.Fprint(ts.Stdout(), " ", f.Rule)
			}
			fmt.Fprintln(ts.Stdout())
		}
	},
	// senders DIR prints the worker and the role of each request, and then of each statement, in a report's first trial.
	"senders": func(ts *testscript.TestScript, _ bool, args []string) {
		report, err := reports.Read(ts.MkAbs(args[0]))
		ts.Check(err)
		for _, r := range report.Trials[0].History.Requests {
			fmt.Fprintln(ts.Stdout(), r.Worker, r.Role, r.Route)
		}
		for _, s := range report.Trials[0].History.Statements {
			fmt.Fprintln(ts.Stdout(), s.Worker, s.Role, s.Name)
		}
	},
	// sources DIR prints a line for each request in a report's last trial: the function and the text of the line that sent it.
	"sources": func(ts *testscript.TestScript, _ bool, args []string) {
		report, err := reports.Read(ts.MkAbs(args[0]))
		ts.Check(err)
		for _, r := range report.Trials[len(report.Trials)-1].History.Requests {
			if s := r.Source; s.File == "" {
				fmt.Fprintln(ts.Stdout(), "none")
			} else {
				fmt.Fprintf(ts.Stdout(), "%s %s(): %s\n", s.File, s.Function, strings.TrimSpace(strings.Split(ts.ReadFile(s.File), "\n")[s.Line-1]))
			}
		}
	},
	// model DIR prints the YAML of a report's model.
	"model": func(ts *testscript.TestScript, _ bool, args []string) {
		report, err := reports.Read(ts.MkAbs(args[0]))
		ts.Check(err)
		fmt.Fprint(ts.Stdout(), report.Model)
	},
	// await PATTERN waits until a file matches.
	"await": func(ts *testscript.TestScript, _ bool, args []string) {
		eventually(ts, func() string {
			if found, _ := filepath.Glob(ts.MkAbs(args[0])); len(found) == 0 {
				return "no file matches " + args[0]
			}
			return ""
		})
	},
	// tidy checks that no worker and no temporary file is left. With "soon", it waits for that.
	"tidy": func(ts *testscript.TestScript, _ bool, args []string) {
		if len(args) > 0 {
			eventually(ts, func() string { return leftovers(ts) })
		} else if left := leftovers(ts); left != "" {
			ts.Fatalf("%s", left)
		}
	},
}

func eventually(ts *testscript.TestScript, complaint func() string) {
	for deadline := time.Now().Add(2 * time.Minute); complaint() != ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%s", complaint())
		}
	}
}

func leftovers(ts *testscript.TestScript) string {
	temporary := ts.Getenv("TMPDIR")
	if files, _ := os.ReadDir(temporary); len(files) > 0 {
		return "left in the temporary folder: " + files[0].Name()
	}
	procs, _ := procfs.AllProcs()
	for _, proc := range procs {
		environment, _ := proc.Environ()
		if slices.ContainsFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, "DRILL_STATE_DIR="+temporary) }) {
			words, _ := proc.CmdLine()
			return fmt.Sprint("left running: ", words)
		}
	}
	return ""
}
