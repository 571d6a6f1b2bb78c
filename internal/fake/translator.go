package fake

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Translator is a dialect from another module. It stands between a wire format and a contract's own routes.
type Translator struct {
	// Decode returns a method and a path that the contract's routes know, and parameters with dotted names.
	Decode func(*http.Request) (route string, params map[string]string, err error)
	// Encode rewrites an answer in place. Refusal is empty for a success.
	Encode func(route, refusal string, answer *history.Response)
}

// Register gives a contract a name, by which every config can use it. Either function of t may be nil.
func Register(name string, text []byte, t Translator) error {
	if !contract.IsName(name) {
		return errors.New("a name may hold only letters, digits, - and _")
	}
	node, err := yamlfile.Parse(text)
	if err != nil {
		return err
	}
	c, err := loadContract(node, name, ".")
	if err != nil {
		return err
	}
	c.terms.Name, c.source, c.file, c.translator = name, text, "the contract registered as "+name, t

	catalog.Lock()
	defer catalog.Unlock()
	isTaken := func(other *Contract) bool { return strings.EqualFold(other.Name(), name) }
	if strings.EqualFold(name, SMTP) || slices.ContainsFunc(catalog.contracts, isTaken) {
		return fmt.Errorf("there is a destination called %q already; register yours under another name, such as my-%s", name, name)
	}
	catalog.contracts = append(catalog.contracts, c)
	return nil
}

func (t Translator) decode(r *provider.Request, from *http.Request) *provider.Refusal {
	again := from.Clone(from.Context())
	again.Body = io.NopCloser(bytes.NewReader(r.Body))
	route, params, err := t.Decode(again)
	if route != "" {
		r.Method, r.Path, _ = strings.Cut(route, " ")
	}
	if err != nil {
		return provider.Invalidf("%v", err)
	}
	r.Query = nil
	for _, name := range slices.Sorted(maps.Keys(params)) {
		r.Fields.PutDotted(name, params[name])
	}
	return nil
}
