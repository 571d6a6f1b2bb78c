package model

import (
	"context"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Protocol is the config's key model.
type Protocol struct{}

// Declaration implements peer.Protocol.
func (Protocol) Declaration() config.Protocol {
	return config.Protocol{
		Key: "model", Place: config.TopLevel, Title: "the scripted model", Read: readScript,
		Variables: []string{"OPENAI_BASE_URL", "OPENAI_API_KEY", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"},
	}
}

func readScript(c *config.Config, node *yaml.Node) (err error) {
	if c.Model, err = config.ReadModel(node); err != nil {
		return err
	}
	if c.Model.Hosts == nil {
		c.Model.Hosts = []string{"api.openai.com", "api.anthropic.com"}
	}
	for _, contract := range c.Contracts {
		if contract.Name() == history.Model {
			return yamlfile.Errorf(node, "a destination is named %q, as the model is; give it another name", history.Model)
		}
	}
	return nil
}

// Open implements peer.Protocol.
func (Protocol) Open(_ context.Context, run peer.Run) (peer.Server, error) { return factory{run}, nil }

// factory makes a model for each trial.
type factory struct{ run peer.Run }

func (f factory) NewPeer(_ context.Context, trial peer.Trial) (peer.Peer, error) {
	return scripted{script: f.run.Config.Model, Peer: New(Options{
		Authority: f.run.Authority, Record: trial.Record, APIKey: trial.APIKey, Seed: trial.Seed(),
		Delay: trial.Delay, Clean: trial.Clean, Background: trial.Background,
	})}, nil
}

func (factory) Close() {}

// scripted is a model that takes its tasks from the config's script.
type scripted struct {
	*Peer
	script *config.Model
}

var _ interface {
	peer.Guest
	peer.Briefed
} = scripted{}

func (s scripted) Hosts() []string { return s.script.Hosts }

func (s scripted) BriefOn(d peer.Delivery) {
	task := Task{
		Subject: Subject{Operation: d.Operation.N, Changed: d.Changed}, Params: d.Params,
		Names: append(slices.Clone(d.Captured), d.Operation.ID, d.Operation.Tenant),
	}
	for _, written := range s.script.Turns {
		turn := Turn{Say: d.Expand(written.Say), When: d.Expand(written.When)}
		for _, call := range written.Calls {
			turn.Calls = append(turn.Calls, history.ToolCall{Tool: call.Tool, Arguments: string(d.Arguments(call))})
		}
		task.Turns = append(task.Turns, turn)
	}
	s.Brief(task)
}
