package smtp

import (
	"context"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Protocol is destination: smtp.
type Protocol struct{}

// Declaration implements peer.Protocol.
func (Protocol) Declaration() config.Protocol {
	return config.Protocol{
		Key: fake.SMTP, Place: config.AsDestination, Title: "SMTP",
		Summary: "A mail server: each recipient's copy is one mail; no keys and no look-up",
		Variables: []string{
			"DRILL_SMTP_HOST", portVariables[startTLS], portVariables[implicitTLS], portVariables[noTLS],
			sharedPortVariables[startTLS], sharedPortVariables[implicitTLS], sharedPortVariables[noTLS],
		},
		Ports: map[int]string{25: portVariables[startTLS], 587: portVariables[startTLS], 2525: portVariables[startTLS], 465: portVariables[implicitTLS]},
		Shared: map[string]string{
			sharedPortVariables[startTLS]: portVariables[startTLS], sharedPortVariables[implicitTLS]: portVariables[implicitTLS],
			sharedPortVariables[noTLS]: portVariables[noTLS],
		},
		Destination: &config.Destination{
			Contract: history.Contract{Name: fake.SMTP, SendOnly: true, Kinds: []history.KindFacts{fake.MailFacts()}},
			Routes:   []fake.RouteInfo{{Name: fake.MailRoute, Class: history.Write}},
			Advice: `point its mail client at DRILL_SMTP_HOST and DRILL_SMTP_PORT, like env: {EMAIL_PORT: "${DRILL_SMTP_PORT}"}. ` +
				"For TLS from the start use DRILL_SMTP_TLS_PORT, and for none DRILL_SMTP_PLAIN_PORT",
		},
	}
}

// Open implements peer.Protocol.
func (Protocol) Open(_ context.Context, run peer.Run) (peer.Server, error) {
	return factory{run.Authority}, nil
}

// factory makes a mail server for each trial.
type factory struct{ authority *wire.Authority }

func (f factory) NewPeer(_ context.Context, trial peer.Trial) (peer.Peer, error) {
	elapsed := func() time.Duration {
		now := trial.Record.Now()
		return time.Duration(now.Ms*float64(time.Millisecond) + now.Jumped*float64(time.Second))
	}
	p := New(Options{Authority: f.authority, Seed: trial.Seed(), Delay: trial.Delay, Hide: trial.Hide, Elapsed: elapsed})
	if err := p.listenShared(trial.Gates); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (factory) Close() {}
