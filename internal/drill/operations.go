package drill

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// operation is one of those that a run drills. A config without operations has one, which has no name.
type operation struct {
	config *config.Config
	run    *trial.Run
	clean  result.Trial
	// model and notes tell what its clean runs showed.
	model string
	notes []string
}

func namesOf(configs []*config.Config) (names []string) {
	for _, c := range configs {
		if c.Name != "" {
			names = append(names, c.Name)
		}
	}
	return names
}

func (d *Drill) selectOperations(configs []*config.Config) error {
	var selected []string
	for _, name := range d.options.Operations {
		if d.config.Name == "" {
			return fmt.Errorf("--operation %s: %s has no operations", name, d.config.Path)
		}
		name, err := yamlfile.Choose(name, "operation", d.names...)
		if err != nil {
			return fmt.Errorf("--operation: %w", err)
		}
		selected = append(selected, name)
	}
	for _, c := range configs {
		if len(selected) == 0 || slices.Contains(selected, c.Name) {
			d.operations = append(d.operations, &operation{config: c})
		}
	}
	d.config = d.operations[0].config
	return nil
}

// NeedsOneOperation refuses a run of several operations, for a command that works on one.
func (d *Drill) NeedsOneOperation(command string) error {
	if len(d.operations) == 1 {
		return nil
	}
	return fmt.Errorf("%s works on one operation; name it, such as --operation %s", command, d.config.Name)
}

// Run returns what the trials of an operation share, or nil if --operation leaves it out.
// No name stands for the config's first operation. Prepare must have succeeded.
func (d *Drill) Run(name string) (*trial.Run, error) {
	if name == "" && len(d.names) > 0 {
		name = d.names[0]
	}
	if name != "" {
		var err error
		if name, err = yamlfile.Choose(name, "operation", d.names...); err != nil {
			return nil, err
		}
	}
	if i := slices.IndexFunc(d.operations, func(op *operation) bool { return op.config.Name == name }); i >= 0 {
		return d.operations[i].run, nil
	}
	return nil, nil
}

func (d *Drill) describeOperations(run *result.Run) {
	var digests, promises []string
	for _, op := range d.operations {
		if op.config.Name != "" {
			run.Operations = append(run.Operations, op.config.Name)
		}
		digests, promises = append(digests, op.config.Digest), content.AppendNew(promises, string(history.Promise(op.config.Promise).OrDefault()))
		for _, destination := range op.config.Destinations() {
			run.Destinations = content.AppendNew(run.Destinations, destination.Name)
		}
	}
	if len(run.Destinations) == 0 {
		run.Destinations = []string{config.NoDestination}
	}
	if run.Digest, run.Promise = digests[0], strings.Join(promises, " or "); len(digests) > 1 {
		sum := sha256.Sum256([]byte(strings.Join(digests, " ")))
		run.Digest = fmt.Sprintf("%x", sum[:8])
	}
}

// learn makes an operation's clean runs, and checks its plans against what they showed.
func (d *Drill) learn(op *operation) (err error) {
	onlyClean := slices.Equal(d.options.Scenarios, []string{result.Clean})
	op.clean, err = op.run.Clean(d.ctx, trial.Learning{Story: d.catalogue[0].Story, OnlyClean: onlyClean, Jobs: d.options.Jobs})
	if err != nil {
		if d.ctx.Err() == nil {
			op.clean.Rerun = d.rerunFailedClean(op.clean)
			d.Record(op.clean)
		}
		return err
	}
	if err := op.noteLearned(); err != nil {
		return err
	}
	for _, p := range op.config.Plans {
		for step := range p.Walk {
			if err := op.run.Admit(step); err != nil {
				return fmt.Errorf("%s: %w", p.Path, err)
			}
		}
	}
	return nil
}

// tellLearned puts what the clean runs showed in the report. A note names its operation, unless it holds for all.
func (d *Drill) tellLearned() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, op := range d.operations {
		for _, note := range op.notes {
			if slices.ContainsFunc(d.operations, func(other *operation) bool { return !slices.Contains(other.notes, note) }) {
				note = "[" + op.config.Name + "] " + note
			}
			d.report.Notes = content.AppendNew(d.report.Notes, note)
		}
		switch {
		case op.config.Name == "":
			d.report.Model = op.model
		case op.model != "":
			if d.report.Model == "" {
				d.report.Model = "operations:\n"
			}
			d.report.Model += "  " + op.config.Name + ":\n"
			for line := range strings.Lines(op.model) {
				d.report.Model += "    " + line
			}
		}
	}
}
