package cli

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// specsFolder names both the folder of specs and the make target.
const specsFolder = "chaos"

// The templates end in .tmpl, or Go would take their folder for another module, and not embed it.
//
//go:embed all:init-specs
var specsTemplates embed.FS

// specsPlan is what init --specs is about to add to the working folder.
type specsPlan struct {
	makefile       makefile
	source, config string
	// fromClone is set if no source was given, and source is the clone that this binary was built from.
	fromClone bool
}

// planSpecs makes every check before anything is written.
func planSpecs(source, config string) (plan specsPlan, err error) {
	plan = specsPlan{source: source, config: config}
	if source == "" {
		plan.source = ownClone()
		plan.fromClone = plan.source != ""
	} else if err := checkSource(source); err != nil {
		return plan, err
	}
	if strings.ContainsAny(plan.source+config, "\\\r\n") {
		return plan, errors.New("--source and --config go into a Makefile, so they cannot have a backslash or a line break")
	}
	if _, err := os.Lstat(specsFolder); err == nil {
		return plan, fmt.Errorf("%s exists already; rename it, or run init --specs in another folder", specsFolder)
	}
	if plan.makefile, err = findMakefile(); err != nil {
		return plan, err
	}
	if plan.makefile.hasChaosTarget() {
		return plan, fmt.Errorf("%s has a target %s already; rename it, or run init --specs in another folder", plan.makefile.path, specsFolder)
	}
	return plan, nil
}

// checkSource refuses a path that leads nowhere, and a URL whose secret would be committed. It fetches nothing.
func checkSource(source string) error {
	if address, err := url.Parse(source); err == nil && address.User != nil {
		if _, has := address.User.Password(); has {
			return errors.New("--source has a password, which would be written to the Makefile; leave it out, or set RETRYDRILL_SOURCE in the environment of make")
		}
	}
	if strings.Contains(source, ":") {
		return nil // make chaos is the first to fetch a URL
	}
	if _, err := os.Stat(source); err != nil {
		return fmt.Errorf("--source %s does not exist; name a folder, a git URL or a source archive of retrydrill", source)
	}
	return nil
}

// ownClone returns the folder that this binary was built from, if it is still there. A build with -trimpath cannot tell.
func ownClone() string {
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(file), "..", "..")
	if _, err := os.Stat(filepath.Join(root, "scenarios", "specmain")); err != nil || !filepath.IsAbs(root) {
		return ""
	}
	return root
}

// write adds the folder and the target, and says what to do next. If it fails, it removes the folder again.
func (p specsPlan) write(console io.Writer) error {
	if err := os.Mkdir(specsFolder, 0o755); err != nil {
		return err
	}
	err := writeSpecs()
	if err == nil {
		err = p.makefile.addChaosTarget(p.source, p.config)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(specsFolder))
	}
	fmt.Fprintf(console, "Wrote %[1]s/ with an example spec, and added the target %[1]s to %[2]s. \"make %[1]s\" runs the scenarios and your specs.\n", specsFolder, p.makefile.path)
	const forms = "a folder, a git URL or a source archive"
	switch {
	case p.fromClone:
		fmt.Fprintf(console, "It builds retrydrill from %s. For other machines, set RETRYDRILL_SOURCE in %s to %s that they can reach.\n", p.source, p.makefile.path, forms)
	case p.source == "":
		fmt.Fprintf(console, "It builds retrydrill from source, so first set RETRYDRILL_SOURCE in %s to %s.\n", p.makefile.path, forms)
	}
	return nil
}

func writeSpecs() error {
	return fs.WalkDir(specsTemplates, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := specsTemplates.ReadFile(path)
		if err != nil {
			return err
		}
		return createFile(filepath.Join(specsFolder, strings.TrimSuffix(entry.Name(), ".tmpl")), string(text))
	})
}
