package trial

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	httppeer "github.com/retrydrill/retrydrill/internal/peer/http"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/target"
)

// openPeers makes the site with the peers of the config's protocols, and the HTTP peer, whose proxy every worker has.
func (d *driver) openPeers(terms target.Terms) {
	r := d.run
	var web atomic.Pointer[httppeer.Peer]
	site, err := r.target.NewSite(d.ctx, terms, peer.Trial{
		Record: d.record, APIKey: terms.APIKey, Seed: d.random.Uint64, Hide: d.secrets.Hide,
		Delay: d.limits.Delay, Clean: d.clean, Background: r.Known.Background, Gates: d.gates,
	}, sandbox.Trial{
		Fakes: func(host string) bool { return web.Load().Fakes(host) }, Refused: d.refused, Reached: d.gates.Reached,
		LearnsTrust: r.Known.Clean == nil,
	})
	d.failOn(err)
	if err == nil {
		d.site, d.peers = site, slices.Clone(site.Peers)
		site.OnDeath(d.failOn)
		if d.try.cold {
			site.StartCold()
		}
		d.gates.ReadSources(site.Sources)
	}
	web.Store(httppeer.New(r.Config.Contracts, httppeer.Options{
		Fake:      fake.Options{Now: d.clock.now, Elapsed: d.clock.aged.get, Seed: d.random.Uint64(), WebhookSecret: terms.WebhookSecret, Payer: r.payer},
		Authority: r.target.Authority, Gates: d.gates, Delay: d.limits.Delay, Guests: peersAs[peer.Guest](d),
	}))
	d.peers = slices.Insert(d.peers, 0, peer.Peer(web.Load()))
}

func (d *driver) refused(worker, address string) {
	if tell := d.run.options.Unknown; tell != nil {
		tell(address)
	}
	d.gates.Blocked(worker, strings.TrimSuffix(strings.TrimSuffix(address, ":443"), ":80"))
}

// peersAs returns the peers that have an optional interface.
func peersAs[T any](d *driver) []T { return peer.As[T](d.peers) }

// brief tells the peers of a delivery that is about to be made.
func (d *driver) brief(w *worker, delivery history.Delivery, params history.Params, variables config.Variables) {
	for _, p := range peersAs[peer.Briefed](d) {
		p.BriefOn(peer.Delivery{
			Operation: d.operation(delivery.Operation), Changed: delivery.Changed, Params: params, Captured: w.Captured(variables),
			Expand:    func(text string) string { return w.Expand(text, variables) },
			Arguments: func(call *config.Action) []byte { return w.Arguments(call, variables) },
		})
	}
}
