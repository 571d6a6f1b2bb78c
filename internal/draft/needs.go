package draft

import (
	"cmp"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/sandbox"
)

// needs is what the application has been seen to connect to.
type needs struct {
	// stores are keys under target, and builtins the names of destinations.
	stores    config.Protocols
	builtins  []string
	contracts []*contract
	// others are the addresses for which retrydrill has nothing.
	others []string
}

// contract is drafted for a host that no built-in destination stands in for.
type contract struct {
	name, host string
	// key is as the config spells it.
	key    string
	routes []route
}

type route struct{ method, path string }

const mostContracts, mostRoutes = 20, 50

// learn takes in a round's refusals and requests, and returns a line for each thing that is new.
func (n *needs) learn(refused []string, h *history.History) (news []string) {
	if h == nil {
		h = &history.History{}
	}
	for _, m := range h.Marks {
		if m.Kind == history.Blocked && !strings.ContainsAny(m.Text, ":/") { // the proxy knows only the host
			refused = append(refused, m.Text+":")
		}
	}
	for _, address := range refused {
		if what := n.add(address); what != "" {
			news = append(news, "It connects to "+strings.TrimSuffix(address, ":")+": "+what+".")
		}
	}
	for _, r := range h.Requests {
		i := slices.IndexFunc(n.contracts, func(c *contract) bool { return c.name == r.Destination })
		if i >= 0 && r.Class == history.Unrouted && n.contracts[i].add(r, h.Operations) {
			c := n.contracts[i]
			news = append(news, "It sends "+r.Method+" "+c.routes[len(c.routes)-1].path+" to "+c.host+".")
		}
	}
	return news
}

// add says what an address is, if that is new.
func (n *needs) add(address string) string {
	host, _, _ := net.SplitHostPort(address)
	for _, p := range config.Declared() {
		_, usual := p.Ports[sandbox.PortOf(address)]
		isRival := func(other config.Protocol) bool { return other.Key == p.Key || (other.Database && p.Database) }
		switch {
		case !usual:
		case !p.Store:
			return addNew(&n.builtins, p.Key, p.Title)
		case !slices.ContainsFunc(n.stores, isRival):
			n.stores = append(n.stores, p)
			return p.Title
		default:
			return ""
		}
	}
	if _, err := netip.ParseAddr(host); err == nil || host == "" || len(n.contracts) == mostContracts {
		return addNew(&n.others, address, "retrydrill has no stand-in for that")
	}
	if name := fake.StandingInFor(host); name != "" {
		return addNew(&n.builtins, name, name)
	}
	if slices.ContainsFunc(n.contracts, func(c *contract) bool { return c.host == host }) {
		return ""
	}
	n.contracts = append(n.contracts, &contract{name: "host-" + strings.Trim(notInName.ReplaceAllString(host, "-"), "-"), host: host})
	return "a host that needs a contract"
}

func addNew(list *[]string, item, what string) string {
	if slices.Contains(*list, item) {
		return ""
	}
	*list = append(*list, item)
	return what
}

var (
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	keyName   = regexp.MustCompile(`(?i)idempoten|request[-_]?id$|dedup|client[-_]?token`)
	// A segment that is not a plain word or a version holds an id, or even a token.
	plainSegment = regexp.MustCompile(`^([a-z][a-zA-Z_.-]{0,23}|[A-Z][a-z]+(\.\w+)?|v\d+(\.\d+)?|\d{4}-\d\d(-\d\d)?|oauth2|)$`)
)

// add reports whether a request has a new route.
func (c *contract) add(r history.Request, ops []history.Operation) bool {
	path, _, _ := strings.Cut(r.URL, "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if !plainSegment.MatchString(segment) || slices.ContainsFunc(ops, func(op history.Operation) bool { return strings.Contains(segment, op.ID) }) {
			segments[i] = "{part" + strconv.Itoa(i) + "}"
		}
	}
	seen := route{r.Method, strings.Join(segments, "/")}
	if slices.Contains(c.routes, seen) || len(c.routes) == mostRoutes {
		return false
	}
	if c.routes = append(c.routes, seen); seen.effect() != "" {
		c.key = cmp.Or(c.key, keyIn("header", r.Header), keyIn("field", r.Params))
	}
	return true
}

func keyIn(place string, values map[string]string) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(name string) bool { return !keyName.MatchString(name) })
	if len(names) == 0 {
		return ""
	}
	best := max(0, slices.IndexFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), "idempoten") }))
	return "{" + place + ": " + quote(names[best]) + "}"
}

var fetchesToken = regexp.MustCompile(`(?i)/(token|access_token|login|auth|authenticate)/?$`)

// effect names what a route makes after the last word of its path. It returns nothing if the route seems to make nothing.
func (r route) effect() string {
	if r.method == http.MethodGet || r.method == http.MethodHead || fetchesToken.MatchString(r.path) {
		return ""
	}
	for _, segment := range slices.Backward(strings.Split(r.path, "/")) {
		if word := strings.Trim(notInName.ReplaceAllString(strings.ToLower(segment), "_"), "_"); word != "" && unicode.IsLetter(rune(segment[0])) {
			if singular := strings.TrimSuffix(word, "s"); len(singular) > 2 && !strings.HasSuffix(singular, "s") {
				return singular
			}
			return word
		}
	}
	return "request"
}
