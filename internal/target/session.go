package target

import (
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"sync"

	"github.com/retrydrill/retrydrill/internal/config"
)

// session is what the caller of one operation remembers: its cookies, and what prepare captured. It belongs to the
// trial, so it holds for every worker and across restarts. A nil session remembers nothing.
type session struct {
	// jar is nil without prepare: a config that never asked for cookies gets none.
	jar *cookiejar.Jar
	// hide is told of every credential.
	hide func(string)

	mu       sync.Mutex
	captured config.Variables
	// numbers lists the captures that were numbers in JSON.
	numbers []string
}

// sessions are those of a trial's operations. There are none unless the config has prepare, or deliver captures.
type sessions struct {
	mu  sync.Mutex
	all map[sessionKey]*session
}

type sessionKey struct{ operation, tenant string }

func keyOf(operation config.Variables) sessionKey {
	return sessionKey{operation["DRILL_OP"], operation["DRILL_TENANT"]}
}

// OpenSession makes every later action that has this operation's variables keep cookies, and get what is captured.
// A session that is open already stays as it is.
func (s *Site) OpenSession(operation config.Variables, hide func(credential string)) {
	s.sessions.mu.Lock()
	defer s.sessions.mu.Unlock()
	if s.sessions.all == nil {
		s.sessions.all = map[sessionKey]*session{}
	}
	if s.sessions.all[keyOf(operation)] != nil {
		return
	}
	opened := &session{hide: hide, captured: config.Variables{}}
	if len(s.target.config.Target.Prepare) > 0 {
		opened.jar, _ = cookiejar.New(nil) // never fails
	}
	s.sessions.all[keyOf(operation)] = opened
}

// Captured returns the values that prepare has captured for the operation with these variables.
func (w *Worker) Captured(operation config.Variables) []string {
	return slices.Collect(maps.Values(w.site.sessions.of(operation).variables()))
}

func (ss *sessions) of(operation config.Variables) *session {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return ss.all[keyOf(operation)]
}

func (s *session) remember(values config.Variables) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.captured, values)
}

func (s *session) noteType(variable string, v value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.numbers = slices.DeleteFunc(s.numbers, func(name string) bool { return name == variable })
	if v.isNumber {
		s.numbers = append(s.numbers, variable)
	}
}

func (s *session) variables() config.Variables {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.captured)
}

func (s *session) numberVariables() []string {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.numbers)
}

// siteURL is where the jar takes a path to be: all workers are one site, behind a load balancer that ends TLS.
func siteURL(path string) *url.URL { return &url.URL{Scheme: "https", Host: "127.0.0.1", Path: path} }

func (s *session) keepsCookies() bool { return s != nil && s.jar != nil }

func (s *session) addCookies(request *http.Request) {
	if !s.keepsCookies() {
		return
	}
	for _, cookie := range s.jar.Cookies(siteURL(request.URL.Path)) {
		if _, err := request.Cookie(cookie.Name); err != nil { // one that the action's headers give wins
			request.AddCookie(cookie)
		}
	}
}

func (s *session) keepCookies(response *http.Response) {
	if !s.keepsCookies() {
		return
	}
	cookies := response.Cookies()
	for _, cookie := range cookies {
		cookie.Domain = "" // the site's real name
		s.hide(cookie.Value)
	}
	s.jar.SetCookies(siteURL(response.Request.URL.Path), cookies)
}

// cookie returns a cookie that a reply set, or else the one that its request was sent with.
func (s *session) cookie(name string, reply Reply) string {
	set := (&http.Response{Header: reply.header}).Cookies()
	slices.Reverse(set)
	if s.keepsCookies() {
		set = append(set, s.jar.Cookies(siteURL(reply.path))...)
	}
	for _, cookie := range set {
		if cookie.Name == name {
			return cookie.Value
		}
	}
	return ""
}
