package fake

import (
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
)

// takeToken removes from the parameters a credential that came among them, so that it is no part of the content.
func (c *Contract) takeToken(r *provider.Request) {
	name := c.terms.Credential.Field
	if name == "" {
		return
	}
	r.HasToken = r.HasToken || r.Fields.Text(name) != "" || r.Query.Get(name) != "" || r.PathParams[name] != ""
	delete(r.PathParams, name)
	delete(r.Fields, name)
	r.Query.Del(name)
}

// authorises reports whether a request has a credential, if its route needs one.
func (c *Contract) authorises(to *route, r *provider.Request) bool {
	if to.own == nil {
		return c.dialect.Authorised == nil || c.dialect.Authorised(r)
	}
	// Any scheme will do, as GitHub's is "token".
	hasHeader := len(strings.Fields(r.Header.Get("Authorization"))) > 1
	return !c.terms.Credential.Required || to.own.Anonymous || r.HasToken || hasHeader
}
