package target

import (
	"maps"

	"github.com/retrydrill/retrydrill/internal/config"
)

// Lead gives one of the worker's roles its own variables to reach the peers by, in place of the worker's.
func (w *Worker) Lead(role string, variables config.Variables) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(variables, func(name, _ string) bool { return w.own[name] == "" }) // what NewWorker has withheld
	w.roles[role] = variables
}

// roleVariables returns what a role's process gets beyond the worker's variables.
func (w *Worker) roleVariables(role, port string) config.Variables {
	w.mu.Lock()
	defer w.mu.Unlock()
	variables := config.Variables{"DRILL_PORT": port}
	maps.Copy(variables, w.roles[role])
	return variables
}
