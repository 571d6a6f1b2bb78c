package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/retrydrill/retrydrill/fakes"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer/postgres/pgserver"
	"github.com/retrydrill/retrydrill/internal/process"
)

const (
	shopConfig = "examples/django/safe.yaml"
	shopTrials = 10
)

// shop compares trials of a whole application with the same migration, starts and requests alone.
func (b *bench) shop() error {
	if os.Getenv(pgserver.URLVariable) == "" {
		fmt.Printf("\nThe shop is not measured: set %s (run ci/postgres).\n", pgserver.URLVariable)
		return nil
	}
	floor, err := newBare(shopConfig)
	if err != nil {
		return err
	}
	defer floor.mock.Close()
	mail, err := newMailbox()
	if err != nil {
		return err
	}
	defer mail.server.Close()
	times, err := inTurns(b.harness(shopConfig, "--jobs", "1", "--scenario", "clean", "--repeat", strconv.Itoa(shopTrials)),
		func() error { return bareShop{floor, mail}.run(b.ctx) })
	if err != nil {
		return err
	}
	fmt.Println("\n| Target | Harness, --jobs 1 | Floor | Ratio |\n|---|---|---|---|")
	fmt.Printf("| Django shop, `clean` %d times | %.1f s | %.1f s | %.2f |\n",
		shopTrials, times[0].Seconds(), times[1].Seconds(), times[0].Seconds()/times[1].Seconds())
	return nil
}

// bareShop runs the shop with no harness.
type bareShop struct {
	*bare
	mail *mailbox
}

// run migrates once, and gives each trial a copy of that database.
func (s bareShop) run(ctx context.Context) error {
	server, err := pgserver.Open(ctx, nil)
	if err != nil {
		return err
	}
	defer server.Close()
	direct, err := pgconn.ParseConfig(os.Getenv(pgserver.URLVariable))
	if err != nil {
		return err
	}
	_, address := pgconn.NetworkAddress(direct.Host, direct.Port)
	template, err := server.Create(ctx)
	if err != nil {
		return err
	}
	s.variables = config.Variables{"DATABASE_URL": template.URLAt(address).String()}
	if out, err := s.command(s.config.Target.Migrate).CombinedOutput(); err != nil {
		return errors.Join(fmt.Errorf("migrate: %w\n%s", err, out), template.Drop())
	}
	if err := server.CopyFromNowOn(ctx, template); err != nil {
		return err
	}
	for range shopTrials {
		database, err := server.Create(ctx)
		if err != nil {
			return err
		}
		err = s.trial(s.mock.URL, func() error { return s.sell(database.URLAt(address).String()) })
		if err := errors.Join(err, database.Drop()); err != nil {
			return err
		}
	}
	return nil
}

// sell starts Redis and each role, and has one customer pay and get a receipt.
func (s bareShop) sell(databaseURL string) error {
	var ports [2]string
	for i := range ports {
		port, hold, err := process.ReservePort()
		if err != nil {
			return err
		}
		defer hold.Close()
		ports[i] = strconv.Itoa(port)
	}
	// Without the sandbox, the shop has to be told of its addresses.
	s.variables["DATABASE_URL"], s.variables["REDIS_URL"] = databaseURL, "redis://127.0.0.1:"+ports[1]
	s.variables["GUNICORN_CMD_ARGS"], s.variables["STRIPE_URL"] = "--bind 127.0.0.1:"+ports[0], s.mock.URL
	s.variables["SMTP_SERVER"], s.config.Target.Env["STRIPE_WEBHOOK_SECRET"] = "127.0.0.1:"+s.mail.port, fakes.WebhookSecret
	commands := []*exec.Cmd{s.command("redis-server --bind 127.0.0.1 --save '' --port " + ports[1])}
	for _, role := range s.config.Target.Start {
		commands = append(commands, s.command(role.Value))
	}
	for _, command := range commands {
		if err := command.Start(); err != nil {
			return err
		}
		defer func() {
			_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
			_ = command.Wait()
		}()
	}
	jar, err := cookiejar.New(nil)
	if err != nil {
		return err
	}
	client := &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if err := (customer{client, &url.URL{Scheme: "http", Host: "127.0.0.1:" + ports[0]}, s.fake.Load()}).buy(); err != nil {
		return err
	}
	if mails := s.mail.taken.Swap(0); mails != 1 {
		return fmt.Errorf("a trial without the harness sent %d mails", mails)
	}
	return nil
}

// customer makes the requests that the shop's config has.
type customer struct {
	client *http.Client
	shop   *url.URL
	stripe *fakes.Fake
}

type order struct {
	ID    int
	State string
	// location is where the reply redirects to.
	location string
}

func (c customer) buy() error {
	if err := poll(func() bool { _, err := c.ask("/signup/", nil); return err == nil }); err != nil {
		return fmt.Errorf("the shop does not answer: %w", err)
	}
	if _, err := c.ask("/signup/", url.Values{"username": {"op-1"}, "password1": {"open-sesame"}, "password2": {"open-sesame"}}); err != nil {
		return err
	}
	made, err := c.ask("/orders/", url.Values{"amount": {"4711"}, "email": {"ann@shop.test"}})
	if err != nil {
		return err
	}
	page := fmt.Sprintf("/orders/%d/", made.ID)
	checkout, err := c.ask(page+"pay/", url.Values{})
	if err != nil {
		return err
	}
	if err := c.pay(checkout.location); err != nil {
		return err
	}
	if err := poll(func() bool { shown, _ := c.ask(page, nil); return shown.State == "confirmed" }); err != nil {
		return fmt.Errorf("the order is not confirmed: %w", err)
	}
	return nil
}

// pay completes a Checkout Session, and tells the shop as Stripe would.
func (c customer) pay(session string) error {
	if err := c.stripe.Pay(session); err != nil {
		return err
	}
	for _, webhook := range c.stripe.Webhooks() {
		request, err := http.NewRequest(http.MethodPost, c.shop.String()+"/webhook/", bytes.NewReader(webhook.Body))
		if err != nil {
			return err
		}
		request.Header = webhook.Header
		reply, err := c.client.Do(request)
		if err != nil {
			return err
		}
		reply.Body.Close()
	}
	return nil
}

// ask posts a form, or gets the page if there is none. It reads the order if the reply is one.
func (c customer) ask(path string, form url.Values) (shown order, err error) {
	var reply *http.Response
	if form == nil {
		reply, err = c.client.Get(c.shop.String() + path)
	} else {
		for _, cookie := range c.client.Jar.Cookies(c.shop) {
			if cookie.Name == "csrftoken" {
				form.Set("csrfmiddlewaretoken", cookie.Value)
			}
		}
		reply, err = c.client.PostForm(c.shop.String()+path, form)
	}
	if err != nil {
		return shown, err
	}
	defer reply.Body.Close()
	if reply.StatusCode >= http.StatusBadRequest {
		return shown, fmt.Errorf("%s: %s", path, reply.Status)
	}
	shown.location = reply.Header.Get("Location")
	if reply.Header.Get("Content-Type") == "application/json" {
		err = json.NewDecoder(reply.Body).Decode(&shown)
	}
	return shown, err
}
