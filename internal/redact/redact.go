// Package redact keeps secrets out of what a trial stores, and bounds the length of its texts.
package redact

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Placeholder stands where a secret was.
const Placeholder = "[redacted]"

const (
	// shortestSecret keeps a variable such as DEBUG=1 from hiding every 1.
	shortestSecret = 4
	// shortestCredential leaves out placeholders such as "test", which are likely to be ordinary words.
	shortestCredential = 8
	maxCredentials     = 64
	maxHidden          = 512
	// TextLimit is the length of the longest text that is stored.
	TextLimit = 10 << 10
	// clipMark ends a text that was cut.
	clipMark = " […]"
)

var (
	credentialHeader = regexp.MustCompile(`(?i)authorization|cookie|api-?key|security-token|access-token`)
	loggedHeader     = regexp.MustCompile(`(?i)(authorization['"]?\s*[:=]\s*\[?['"]?)((bearer|basic|token|aws4-hmac-sha256) +)?[^\s'"\\]+`)
)

// Secrets are one trial's secrets. Its methods are safe for concurrent use, and none changes a text twice.
type Secrets struct {
	mu          sync.Mutex
	spellings   []string
	credentials []string
	generated   []string
	hidden      []string
	// search is nil when the lists have changed.
	search *search
}

// New returns Secrets that hide these values.
func New(values ...string) *Secrets {
	s := &Secrets{}
	for _, value := range values {
		if len(value) >= shortestSecret {
			s.spellings = append(s.spellings, spellings(value)...)
		}
	}
	return s
}

// Keep names values that the harness generated. The rules go by them, so they stay whole even where a secret is a
// part of one, as example.com is of an address.
func (s *Secrets) Keep(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if value != "" && !slices.Contains(s.generated, value) {
			s.generated, s.search = append(s.generated, value), nil
		}
	}
}

// Hide adds a credential that the target gave its caller. Each has a placeholder of its own, as the target may
// also make keys of them, and the rules must see whether two keys differ.
func (s *Secrets) Hide(credential string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(credential) >= shortestCredential && len(s.hidden) < maxHidden && !slices.Contains(s.hidden, credential) {
		s.hidden, s.search = append(s.hidden, credential), nil
	}
}

// Credentials hides those in a request's header, and remembers them in case a worker logs them.
func (s *Secrets) Credentials(header map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, value := range header {
		if !credentialHeader.MatchString(name) {
			continue
		}
		header[name] = Placeholder
		token := value[strings.IndexByte(value, ' ')+1:]
		isNew := token != Placeholder && !slices.Contains(s.credentials, token)
		if isNew && len(token) >= shortestCredential && len(s.credentials) < maxCredentials {
			s.credentials = append(s.credentials, token)
			s.spellings, s.search = append(s.spellings, spellings(token)...), nil
		}
	}
}

// Value redacts a parameter or a key, and cuts it to TextLimit. Values that differed still differ afterwards,
// and the generated values that one held are still in it.
func (s *Secrets) Value(text string) string {
	text = s.replace(text)
	if len(text) <= TextLimit {
		return text
	}
	end := fmt.Sprintf("%s sha256:%x", clipMark, sha256.Sum256([]byte(text)))
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range s.generated {
		if strings.Contains(text, value) && len(end) < TextLimit/2 {
			end += " " + value
		}
	}
	return strings.ToValidUTF8(text[:TextLimit-len(end)], "") + end
}

// Text is Value for free text, in which a logged Authorization header is hidden too.
func (s *Secrets) Text(text string) string {
	if strings.Contains(text, "uthorization") || strings.Contains(text, "UTHORIZATION") {
		text = loggedHeader.ReplaceAllStringFunc(text, hideLoggedHeader)
	}
	return s.Value(text)
}

func hideLoggedHeader(logged string) string {
	if strings.Contains(logged, Placeholder) {
		return logged
	}
	return loggedHeader.ReplaceAllString(logged, "${1}"+Placeholder)
}

// replace also copies, so that a short text does not keep a long one alive.
func (s *Secrets) replace(text string) string {
	s.mu.Lock()
	if s.search == nil {
		s.search = s.newSearch()
	}
	search := s.search
	s.mu.Unlock()
	return strings.Clone(validUTF8(search.hide(text)))
}

func (s *Secrets) newSearch() *search {
	var needles []needle
	for _, spelling := range s.spellings {
		needles = append(needles, needle{spelling, Placeholder})
	}
	for i, credential := range s.hidden {
		for _, spelling := range spellings(credential) {
			needles = append(needles, needle{spelling, fmt.Sprintf("%s#%d", Placeholder, i+1)})
		}
	}
	return &search{needles: needles, kept: slices.Clone(s.generated)}
}

// Clip cuts a text that no rule compares.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + clipMark
}
