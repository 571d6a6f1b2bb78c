package openapi

import (
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// server has no host if its URL is relative or on this machine.
type server struct{ host, base string }

// readServers returns the inherited servers if none is written.
func readServers(written openapi3.Servers, inherited []server) ([]server, error) {
	var servers []server
	for _, s := range written {
		if s == nil {
			continue
		}
		for _, address := range addressesOf(s) {
			if strings.ContainsAny(address, "{}") {
				return nil, fmt.Errorf("the server %q has a variable without a default; give it one under `variables`", s.URL)
			}
			parsed, err := url.Parse(withSlashes(address))
			if err != nil {
				return nil, fmt.Errorf("the server %q is not a URL; write it like https://api.example.com/v1", s.URL)
			}
			base := strings.TrimSuffix(path.Clean("/"+parsed.EscapedPath()), "/")
			servers = append(servers, server{host: remoteHost(parsed), base: base})
		}
	}
	if len(servers) == 0 {
		return inherited, nil
	}
	return servers, nil
}

// addressesOf gives the URL with the default of every variable, and then with each listed value of one variable at a time.
func addressesOf(s *openapi3.Server) []string {
	var defaults, choices []string
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		if variable := s.Variables[name]; variable != nil {
			defaults = append(defaults, "{"+name+"}", variable.Default)
			for _, value := range variable.Enum {
				choices = append(choices, strings.ReplaceAll(s.URL, "{"+name+"}", value))
			}
		}
	}
	addresses, replacer := append([]string{s.URL}, choices...), strings.NewReplacer(defaults...)
	for i := range addresses {
		addresses[i] = replacer.Replace(addresses[i])
	}
	return addresses
}

var (
	bareHost = regexp.MustCompile(`^([\w-]+(\.[\w-]+)*\.[A-Za-z]+|localhost)(:\d+)?(/|$)`)
	hostName = regexp.MustCompile(`^[a-z0-9_.-]+$`)
)

// withSlashes lets a URL that lacks its scheme be read as a host, and not as a path.
func withSlashes(address string) string {
	if bareHost.MatchString(address) {
		return "//" + address
	}
	return address
}

// remoteHost is empty for this machine, where the target's own services listen.
func remoteHost(u *url.URL) string {
	host := strings.ToLower(u.Hostname())
	address, _ := netip.ParseAddr(host) // a name gives the zero address
	if !hostName.MatchString(host) || host == "localhost" || address.IsLoopback() || address.IsUnspecified() {
		return ""
	}
	return host
}
