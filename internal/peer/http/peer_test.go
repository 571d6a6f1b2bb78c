package http_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/gate/gatetest"
	"github.com/retrydrill/retrydrill/internal/history"
	httppeer "github.com/retrydrill/retrydrill/internal/peer/http"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/wire"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// rig is a destination with keys behind real gates, with one worker whose proxy it is.
type rig struct {
	*WithT
	peer   *httppeer.Peer
	gates  *gate.Gates
	record *history.Recorder
	env    map[string]string
	client *http.Client
}

func newRig(t *testing.T) *rig {
	t.Helper()
	return newRigOf(t, "{like: ietf, hosts: [orders.test], routes: [{create: POST /orders, effect: order}]}")
}

func newRigOf(t *testing.T, destination string) *rig {
	t.Helper()
	never := func() time.Duration { return 0 }
	r := &rig{WithT: NewWithT(t), record: history.NewRecorder(history.Setting{}, never)}
	node, err := yamlfile.Parse([]byte(destination))
	r.Expect(err).NotTo(HaveOccurred())
	contracts, err := fake.Load(node, ".")
	r.Expect(err).NotTo(HaveOccurred())
	authority, err := wire.NewAuthority()
	r.Expect(err).NotTo(HaveOccurred())
	r.gates = gate.New(t.Context(), r.record, redact.New(), 30, gate.Statements{})
	r.peer = httppeer.New(contracts, httppeer.Options{
		Fake: fake.Options{Now: time.Now, Elapsed: never}, Authority: authority, Gates: r.gates, Delay: 10 * time.Millisecond,
	})
	t.Cleanup(r.peer.Close)
	r.env, err = r.peer.Listen("a", r.gates)
	r.Expect(err).NotTo(HaveOccurred())
	proxy, err := url.Parse(r.env["HTTP_PROXY"])
	r.Expect(err).NotTo(HaveOccurred())
	r.client = &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true}}
	return r
}

// order returns the status of a response that came whole.
func (r *rig) order(base string) (int, error) {
	request, err := http.NewRequest(http.MethodPost, base+"/orders", strings.NewReader(`{"amount": 5}`))
	r.Expect(err).NotTo(HaveOccurred())
	request.Header = http.Header{"Idempotency-Key": {"one"}, "Content-Type": {"application/json"}}
	response, err := r.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); err != nil {
		return 0, err
	}
	return response.StatusCode, nil
}

func (r *rig) told() []string {
	return history.Ask(r.record, func(h *history.History) (told []string) {
		for _, request := range h.Requests {
			told = append(told, fmt.Sprint(request.Worker, " ", request.Outcome))
		}
		return told
	})
}

func TestAnErrorInsideASuccessLeavesTheSenderInDoubt(t *testing.T) {
	r := newRigOf(t, "{server_error: {status: 200, respond: {ok: false}}}")
	r.gates.Arm(plan.Step{Fault: plan.Error})
	r.Expect(r.order(r.env["DRILL_URL"])).To(Equal(http.StatusOK))
	r.Expect(r.told()).To(HaveExactElements("a committed"))
	r.Expect(history.Ask(r.record, func(h *history.History) bool { return h.Requests[0].InDoubt })).To(BeTrue())
}

func TestARetryAfterEachFault(t *testing.T) {
	for _, c := range []struct {
		fault        plan.Fault
		status       int
		first, retry string
	}{
		{plan.Reset, 0, "a committed", "a replayed"},
		{plan.Close, 0, "a committed", "a replayed"},
		{plan.CutBody, 0, "a committed", "a replayed"},
		{plan.Hang, 0, "a committed", "a replayed"},
		{plan.BadGateway, 502, "a committed", "a replayed"},
		{plan.LoseRequest, 0, "a dropped", "a committed"},
		{plan.Unavailable, 503, "a unavailable", "a committed"},
		{plan.Throttle, 429, "a throttled", "a committed"},
	} {
		t.Run(string(c.fault), func(t *testing.T) {
			r := newRig(t)
			r.gates.Arm(plan.Step{Fault: c.fault})
			gatetest.EndHangs(t, r.gates)
			status, err := r.order(r.env["DRILL_URL"])
			r.Expect(status).To(Equal(c.status), "%v", err)
			r.Expect(r.order(r.env["DRILL_URL"])).To(BeNumerically("<", 300))
			r.Expect(r.told()).To(HaveExactElements(c.first, c.retry))
		})
	}
}

func TestTheProxyServesOnlyTheContractsHosts(t *testing.T) {
	r := newRig(t)
	r.Expect(r.order("http://orders.test")).To(BeNumerically("<", 300))
	r.Expect(r.order("http://elsewhere.test")).To(Equal(http.StatusForbidden))
	r.Expect(r.told()).To(HaveExactElements("a committed"))
}

func TestConnectionsAreRefusedUntilReconnect(t *testing.T) {
	r := newRig(t)
	r.Expect(r.peer.Disconnect(plan.Refused)).To(Succeed())
	r.Expect(r.order(r.env["DRILL_URL"])).Error().To(MatchError(syscall.ECONNREFUSED))
	r.Expect(r.peer.Reconnect()).To(Succeed())
	r.Expect(r.order(r.env["DRILL_URL"])).To(BeNumerically("<", 300))
}
