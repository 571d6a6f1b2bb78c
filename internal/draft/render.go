package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
)

// page is a config that is being written. Only the final one has comments.
type page struct {
	strings.Builder
	final bool
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// todo marks what could not be seen.
func (p *page) todo(indent, format string, args ...any) {
	if p.final {
		p.line("%s# TODO: %s", indent, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
	}
}

func (d *draft) render(final bool) string {
	p := &page{final: final}
	p.line("version: %d", config.Version)
	d.renderDestinations(p)
	p.line("target:")
	for _, store := range d.stores {
		p.line("  %s: true", store.Key)
	}
	hasDatabase := slices.ContainsFunc(d.stores, func(store config.Protocol) bool { return store.Database })
	switch {
	case d.Migrate != "" && hasDatabase:
		p.line("  migrate: %s", quote(d.Migrate))
	case d.Migrate != "":
		p.line("  setup: %s", quote(d.Migrate))
	case hasDatabase:
		p.todo("  ", "Each trial's database is empty. If the application does not make its own tables, add migrate: COMMAND.")
	}
	if !hasDatabase {
		p.todo("  ", "If the application keeps files, such as an SQLite database, point it at ${DRILL_STATE_DIR} under env.")
	}
	d.renderCommands(p)
	for _, address := range d.others {
		p.todo("  ", "It also connects to %s. If that is a provider, describe it under destination and point the client at ${DRILL_URL}. Otherwise run that server under services.", address)
	}
	d.renderOutcome(p)
	return p.String()
}

func (d *draft) renderDestinations(p *page) {
	// While the application is being watched, a contract without a write has a route that nothing uses.
	written := slices.DeleteFunc(slices.Clone(d.contracts), func(c *contract) bool {
		if p.final && len(c.routes) == 0 {
			p.todo("", "It connected to %s, but sent no HTTP request there when it was run again. If it remembers the operation in a file, "+
				"give it a new id each time, remove that file and run init again. If that server does not speak HTTP, run one under services.", c.host)
			return true
		}
		return false
	})
	if len(d.builtins)+len(written) == 0 {
		p.todo("", "It called no provider. Name the one that it calls (see \"retrydrill list\"), or say none and count its rows under effects.")
		p.line("destination: ietf")
		return
	}
	p.line("destination:")
	for _, name := range d.builtins {
		p.line("  - %s", name)
	}
	for _, c := range written {
		c.render(p)
	}
}

func (c *contract) render(p *page) {
	p.line("  - name: %s", c.name)
	p.line("    hosts: [%s]", quote(c.host))
	if c.key == "" {
		p.todo("    ", "It sent no idempotency key. If the provider takes one, write key: {header: NAME}.")
	} else {
		p.todo("    ", "Check that the provider honours this key, and add how long it keeps one if that is not retention: 24h.")
	}
	p.line("    key: %s", cmp.Or(c.key, "none"))
	p.todo("    ", "If the application reads more than an id from a response, add respond to its route, or name the provider's file under openapi.")
	p.line("    routes:")
	for _, r := range c.routes {
		if effect := r.effect(); effect != "" {
			p.line("      - {create: %s, effect: %s}", quote(r.method+" "+r.path), effect)
		} else {
			p.line("      - {call: %s}", quote(r.method+" "+r.path))
		}
	}
	if !slices.ContainsFunc(c.routes, func(r route) bool { return r.effect() != "" }) {
		p.todo("      ", "It made no write there. A contract needs one, so this route stands in.")
		p.line("      - {create: POST /unseen, effect: unseen}")
	}
}

func (d *draft) renderCommands(p *page) {
	if d.HadSecrets {
		p.todo("  ", "What looked like a secret in a command was replaced by %q, or by x and 0. Check that, and that no secret is left.", dummy)
	}
	if d.form == command {
		p.todo("  ", "Hand the operation to the command, with $DRILL_OP for its id and $DRILL_AMOUNT or $DRILL_TEXT for its content.")
		p.line("  deliver: %s", quote(d.Roles[0].Value))
		return
	}
	if d.Roles[0].Name == "" {
		p.line("  start: %s", quote(d.Roles[0].Value))
	} else {
		p.line("  start:")
		for _, role := range d.Roles {
			p.line("    %s: %s", quote(role.Name), quote(role.Value))
		}
	}
	if d.port != 0 {
		p.line("  port: %d", d.port)
	} else if d.form == server || !p.final {
		p.line("  env: {PORT: \"${DRILL_PORT}\"}")
	}
	if d.form != server || d.Request == nil {
		p.todo("  ", "Put the request or the command that hands over one operation here, such as {http: POST /orders, json: {id: \"${DRILL_OP}\"}}.")
		p.line("  deliver: \"false\"")
		return
	}
	action := d.Request.action()
	if !action.namesOperation {
		p.todo("  ", "Nothing in this request tells a repeat from a new operation. Put ${DRILL_OP} where the caller sends its id or key.")
	}
	if action.hadSecrets {
		p.todo("  ", "The request's credentials were replaced by %q. Log in under prepare, or give the application a test token.", dummy)
	}
	p.line("  deliver:")
	for _, line := range action.lines {
		p.line("    %s", line)
	}
}

// renderOutcome tells of a last round that did not end as a clean run must.
func (d *draft) renderOutcome(p *page) {
	if d.last == nil || !p.final {
		return
	}
	if d.failure != nil {
		first, _, _ := strings.Cut(d.failure.Error(), "\n")
		p.todo("  ", "When it was last run, %s. \"retrydrill run\" shows its log.", WithoutSecrets(first))
	} else if reply := d.last.LastReply(1); reply.At.Happened() && reply.State != history.Confirmed && reply.State != history.Pending {
		p.todo("  ", "The operation ended with %s. \"retrydrill run\" shows why. If that means success, say so under claim.", reply.How)
	}
}
