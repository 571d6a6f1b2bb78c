package target

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// transport uses a new connection each time: on a reused one, Go could send a delivery twice by itself.
func (w *Worker) transport() *http.Transport {
	return &http.Transport{DisableKeepAlives: true, DialContext: w.Dial}
}

var headerText = strings.NewReplacer("\r", " ", "\n", " ")

type message struct {
	method, url string
	header      http.Header
	body        []byte
	session     *session
}

func (w *Worker) port() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.own["DRILL_PORT"]
}

// Port returns the port that takes http actions, or 0.
func (w *Worker) Port() int { return portIn(w.port()) }

// send follows no redirect, which could lead off this machine.
func (w *Worker) send(ctx context.Context, port string, m message) Reply {
	request, err := m.request(ctx, port)
	if err != nil {
		return Reply{Ending: Died, How: "no request", Err: err}
	}
	response, err := w.transport().RoundTrip(request)
	if err != nil {
		return noAnswer(err)
	}
	return m.readAnswer(response)
}

func (m message) request(ctx context.Context, port string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, m.method, "http://127.0.0.1:"+port+m.url, bytes.NewReader(m.body))
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", m.method, m.url, err)
	}
	if m.header != nil {
		request.Header, request.Host = m.header, m.header.Get("Host")
	}
	m.session.addCookies(request)
	return request, nil
}

func noAnswer(err error) Reply { return Reply{Ending: Died, How: "no answer", Output: err.Error()} }

func (m message) readAnswer(response *http.Response) Reply {
	defer response.Body.Close()
	m.session.keepCookies(response)
	body, err := io.ReadAll(io.LimitReader(response.Body, outputLimit))
	if err != nil {
		return Reply{Ending: Died, How: "half an answer", Output: err.Error()}
	}
	reply := Reply{Status: response.StatusCode, How: fmt.Sprint("HTTP ", response.StatusCode), Output: string(body)}
	reply.header, reply.path = response.Header, response.Request.URL.Path
	if to := response.Header.Get("Location"); m.session.keepsCookies() && reply.Status/100 == 3 && to != "" {
		reply.How += " to " + to // a login page shows that the session is not accepted
	}
	switch {
	case reply.Status == http.StatusAccepted:
		reply.Ending = Accepted
	case reply.Status == http.StatusNotFound:
		reply.Ending = NotFound
	case reply.Status/100 == 2:
		reply.Ending = Succeeded
	case reply.Status/100 == 4:
		reply.Ending = Refused
	}
	return reply
}
