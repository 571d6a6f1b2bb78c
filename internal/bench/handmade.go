package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	toxiproxy "github.com/Shopify/toxiproxy/v2/client"

	"github.com/retrydrill/retrydrill/internal/process"
)

// staged is a trial that can be staged with stock toxics, which stay on for the whole of the first delivery.
type staged struct {
	trial, toxic, stream string
	kill                 bool
}

var stageable = []staged{
	{trial: "clean"},
	{trial: "redelivery/same-worker"},
	{trial: "lost-response/whole-delivery", toxic: "reset_peer", stream: "downstream"},
	{trial: "lost-request/whole-delivery", toxic: "reset_peer", stream: "upstream"},
	{trial: "worker-restart/kill-after-commit", toxic: "timeout", stream: "downstream", kill: true},
}

// againstHandMade times the whole catalogue, and then the part of it that a toxiproxy-server and a mock can stage.
func (b *bench) againstHandMade() error {
	config, err := built(referenceConfig)
	if err != nil {
		return err
	}
	rig, err := newBare(config)
	if err != nil {
		return err
	}
	defer rig.mock.Close()
	var selection []string
	for _, s := range stageable {
		selection = append(selection, "--scenario", s.trial)
	}
	times, err := inTurns(
		b.harness(config), b.harness(config, selection...), b.harness(config, append(selection, "--jobs", "1")...),
		func() error { return b.handMade(rig) })
	if err != nil {
		return err
	}
	fmt.Printf("\n| On the reference integration | Time | Ratio to the hand-made rig |\n|---|---|---|\n")
	fmt.Printf("| The whole catalogue | %.2f s | |\n", times[0].Seconds())
	for i, name := range []string{"The %d trials that the rig can stage", "The same %d, --jobs 1", "The same %d, on the rig"} {
		fmt.Printf("| "+name+" | %.2f s | %.2f |\n", len(stageable), times[i+1].Seconds(), times[i+1].Seconds()/times[3].Seconds())
	}
	return nil
}

// handMade starts one toxiproxy-server for all trials, and drives it through its API.
func (b *bench) handMade(rig *bare) error {
	port, hold, err := process.ReservePort()
	if err != nil {
		return err
	}
	defer hold.Close()
	server := exec.CommandContext(b.ctx, b.path("toxiproxy-server"), "-host", "127.0.0.1", "-port", strconv.Itoa(port))
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	api := toxiproxy.NewClient(fmt.Sprint("127.0.0.1:", port))
	if err := poll(func() bool { _, err := api.Proxies(); return err == nil }); err != nil {
		return err
	}
	for _, s := range stageable {
		proxy, err := api.CreateProxy("stripe", "127.0.0.1:0", rig.mock.Listener.Addr().String())
		if err != nil {
			return err
		}
		if err := errors.Join(rig.trial("http://"+proxy.Listen, func() error { return s.stage(rig, proxy) }), proxy.Delete()); err != nil {
			return fmt.Errorf("%s: %w", s.trial, err)
		}
	}
	return nil
}

func (s staged) stage(rig *bare, proxy *toxiproxy.Proxy) error {
	target := &rig.config.Target
	if s.toxic == "" {
		if rig.do(target.Deliver); s.trial != "clean" {
			rig.do(target.Deliver)
		}
		return nil
	}
	if _, err := proxy.AddToxic("fault", s.toxic, s.stream, 1, nil); err != nil {
		return err
	}
	first := rig.command(target.Deliver.Command)
	if err := first.Start(); err != nil {
		return err
	}
	var err error
	if s.kill {
		err = poll(func() bool { return len(rig.fake.Load().Effects()) > 0 })
		_ = syscall.Kill(-first.Process.Pid, syscall.SIGKILL)
	}
	_ = first.Wait() // it was meant to fail
	if err = errors.Join(err, proxy.RemoveToxic("fault")); err != nil {
		return err
	}
	if !s.kill {
		rig.do(target.Status)
	}
	rig.do(target.Deliver)
	return nil
}

func poll(done func() bool) error {
	for range 500 {
		if done() {
			return nil
		}
		time.Sleep(20 * time.Millisecond)
	}
	return errors.New("gave up polling")
}
