// Package model is the peer that plays an agent's model from a script, in the APIs of OpenAI and Anthropic.
package model

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/retrydrill/retrydrill/internal/draw"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	httppeer "github.com/retrydrill/retrydrill/internal/peer/http"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Options tie the peer to its trial.
type Options struct {
	Authority *wire.Authority
	Record    *history.Recorder
	APIKey    string
	Seed      uint64
	// Delay is the longest that a toxic withholds an answer.
	Delay time.Duration
	// Clean is set in a run without faults. A conversation that leaves the script ends such a run.
	Clean bool
	// Background is set if the delivery that a worker is busy with says nothing of what it is working on.
	Background bool
}

// Peer is one trial's model.
type Peer struct {
	options Options
	// fronts belong to the goroutine that drives the trial.
	fronts []*wire.Front

	mu     sync.Mutex
	random *rand.Rand
	// tasks has the latest last.
	tasks []*Task
	// issued has every call that the model has made, by its id.
	issued map[string]issued
	store  *store
	// asked counts the requests for each turn that met no fault, since the latest delivery.
	asked map[int]int
}

var _ peer.Peer = (*Peer)(nil)

// New returns a model that knows of no operation yet.
func New(options Options) *Peer {
	p := &Peer{options: options, random: rand.New(rand.NewPCG(options.Seed, 0)), issued: map[string]issued{}, asked: map[int]int{}}
	p.store = newStore(p.newID)
	return p
}

// Brief tells the model of a delivery that is about to be made.
func (p *Peer) Brief(task Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tasks = slices.DeleteFunc(p.tasks, func(known *Task) bool { return known.Subject == task.Subject })
	p.tasks = append(p.tasks, &task)
	clear(p.asked)
}

// Listen implements peer.Peer.
func (p *Peer) Listen(worker string, gates peer.Gates) (map[string]string, error) {
	front, err := wire.NewFront(wire.Site{
		Handler: p.Handler(worker, gates), Authority: p.options.Authority, Tunnel: func(string) bool { return false },
	})
	if err != nil {
		return nil, err
	}
	p.fronts = append(p.fronts, front)
	url, key := front.URL(), p.options.APIKey
	return map[string]string{
		"OPENAI_BASE_URL": url + "/v1", "OPENAI_API_BASE": url + "/v1", "OPENAI_API_KEY": key,
		"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_URL": url, "ANTHROPIC_API_KEY": key,
		// These would send the conversation to a fixed host.
		"OPENAI_AGENTS_DISABLE_TRACING": "true", "LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false",
		"OTEL_SDK_DISABLED": "true", "CREWAI_DISABLE_TELEMETRY": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "True",
	}, nil
}

// Handler takes one worker's requests, which must have come through a wire.Front.
func (p *Peer) Handler(worker string, gates peer.Gates) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x := p.receive(worker, httppeer.Responder{Writer: w, Request: r, Delay: p.options.Delay})
		if !peer.Serve(gates, worker, x) {
			w.Header().Set(shouldRetry, "false")
			http.Error(w, "The trial is over.", http.StatusServiceUnavailable)
		}
	})
}

// Close implements peer.Peer.
func (p *Peer) Close() {
	for _, front := range p.fronts {
		front.Close()
	}
	p.fronts = nil
}

// newID needs the lock.
func (p *Peer) newID(prefix string) string { return prefix + draw.Token(p.random, 24) }
