package trial

import (
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	httppeer "github.com/retrydrill/retrydrill/internal/peer/http"
	"github.com/retrydrill/retrydrill/internal/peer/model"
)

// openModel adds the scripted model to the peers, if the config has one. It returns what the workers' proxy needs to reach it.
func (d *driver) openModel(apiKey string) []httppeer.Guest {
	if d.config.Model == nil {
		return nil
	}
	p := model.New(model.Options{
		Authority: d.run.target.Authority, Record: d.record, APIKey: apiKey, Seed: d.random.Uint64(),
		Hang: d.limits.Hang, Clean: d.clean, Background: d.run.Known.Background,
	})
	d.peers = append(d.peers, p)
	return []httppeer.Guest{{Hosts: d.config.Model.Hosts, Handler: p.Handler}}
}

// briefModel gives the model its script, with the values of a delivery that is about to be made.
func (d *driver) briefModel(w *worker, delivery history.Delivery, params history.Params, variables config.Variables) {
	for _, p := range peersAs[*model.Peer](d) {
		op := d.operation(delivery.Operation)
		task := model.Task{
			Subject: model.Subject{Operation: op.N, Changed: delivery.Changed}, Params: params,
			Names: append(w.Captured(variables), op.ID, op.Tenant),
		}
		for _, written := range d.config.Model.Turns {
			turn := model.Turn{Say: w.Expand(written.Say, variables), When: w.Expand(written.When, variables)}
			for _, call := range written.Calls {
				turn.Calls = append(turn.Calls, history.ToolCall{Tool: call.Tool, Arguments: string(w.Arguments(call, variables))})
			}
			task.Turns = append(task.Turns, turn)
		}
		p.Brief(task)
	}
}
