package reports

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/need"
)

// A tab shows one report in headless Chromium. Its test fails on any console message or request.
type tab struct {
	*WithT
	t   *testing.T
	ctx context.Context
	url string
}

func open(t *testing.T, dir string) *tab {
	t.Helper()
	need.Time(t)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need.Command(t, "chromium")), chromedp.NoSandbox,
		chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	ctx, stopClock := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b := &tab{NewWithT(t), t, ctx, (&url.URL{Scheme: "file", Path: filepath.Join(dir, "index.html")}).String()}

	var mu sync.Mutex
	var complaints []string
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		mu.Lock()
		defer mu.Unlock()
		b.Expect(complaints).To(BeEmpty())
	})
	b.Expect(chromedp.Listen(ctx, func(event any) {
		if text := b.complaint(event); text != "" {
			mu.Lock()
			defer mu.Unlock()
			complaints = append(complaints, text)
		}
	})).To(Succeed())
	return b
}

func (b *tab) complaint(event any) string {
	switch e := event.(type) {
	case *runtime.EventConsoleAPICalled:
		return "console: " + e.Args[0].Description
	case *runtime.EventExceptionThrown:
		return "exception: " + e.ExceptionDetails.Exception.Description
	case *log.EventEntryAdded:
		return "log: " + e.Entry.Text
	case *network.EventRequestWillBeSent:
		if e.Request.URL != b.url && !strings.HasPrefix(e.Request.URL, "data:,") {
			return "request: " + e.Request.URL
		}
	}
	return ""
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.Expect(chromedp.Do(b.ctx, steps...)).To(Succeed())
}

// visit loads the page afresh.
func (b *tab) visit(fragment string) {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+fragment))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// press types as a keyboard does. chromedp.KeyEvent would type a character even if the page had taken its key.
func (b *tab) press(keys string) {
	b.t.Helper()
	for _, r := range keys {
		key := kb.Keys[r]
		event := input.DispatchKeyEventParams{Type: "keyDown", Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows}
		b.Expect(chromedp.Call(b.ctx, input.DispatchKeyEvent, event)).Error().NotTo(HaveOccurred())
	}
}

func (b *tab) screen(width int64, scheme string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, 900))
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	b.Expect(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})).Error().NotTo(HaveOccurred())
}

func evaluated[T any](b *tab, expression string) AsyncAssertion {
	return b.Eventually(func() (T, error) {
		return chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	}).WithTimeout(time.Minute)
}

// texts waits on the visible text of the elements that match, each with its white space collapsed.
func (b *tab) texts(selector string) AsyncAssertion {
	return evaluated[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.innerText.replace(/\s+/g, " ").trim())`, selector))
}

func (b *tab) holds(condition string) {
	b.t.Helper()
	evaluated[bool](b, condition).Should(BeTrue(), condition)
}

// unfold opens everything that can be opened, and what that brings to light.
func (b *tab) unfold() {
	b.t.Helper()
	b.holds(`(async () => {
		for (let closed; (closed = document.querySelector("details:not([open])")); await closed.drawn()) closed.open = true;
		return document.querySelector(".trial .body") !== null;
	})()`)
}
