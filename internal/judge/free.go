package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// A free effect costs nothing, as a Checkout Session does. It counts only where its kind is expected: because the
// config lists it, because the clean runs made one of that kind that is not free, or because nothing else is required.

// isListed reports whether a kind has an expectation.
func isListed(expect []history.Expectation, kind string) bool {
	return slices.ContainsFunc(expect, func(e history.Expectation) bool { return e.Kind == kind })
}

// counts reports whether the rules hold an effect against the operation's expectations.
func (a *account) counts(e *history.Effect) bool { return !e.Free || isListed(a.expect, e.Kind) }

// mayRepeatFreely reports whether an attempt is at a write that the operation may make any number of times.
func (a *account) mayRepeatFreely(r *history.Request) bool {
	if r.Write == 0 {
		return false
	}
	w := a.h.Setting.Writes[r.Write-1]
	return w.Free && a.expectation(w.Kind).Max <= 0
}

// setAside moves the free effects that do not count out of a run's effects.
func (run *cleanRun) setAside(stated []history.Expectation) {
	all := run.effects
	run.effects = nil
	for _, s := range all {
		costs := slices.ContainsFunc(all, func(other sample) bool { return other.Kind == s.Kind && !other.effect.Free })
		if costs || isListed(stated, s.Kind) {
			run.effects = append(run.effects, s)
		} else {
			run.free = append(run.free, s)
		}
	}
}

// leadsToFree reports whether a free write names an effect of a kind, as a session names its customer.
func (run *cleanRun) leadsToFree(kind string) bool {
	return slices.ContainsFunc(run.effects, func(s sample) bool {
		return s.Kind == kind && slices.ContainsFunc(run.free, func(free sample) bool {
			return !s.effect.Update && !free.effect.Update && s.request.N < free.request.N && names(paramText(free.request.Params), s.effect)
		})
	})
}

// orLastFree requires a run's last free effect, any number of times, if nothing else is required.
func (run *cleanRun) orLastFree(expect []history.Expectation) []history.Expectation {
	if slices.ContainsFunc(expect, func(e history.Expectation) bool { return e.Min > 0 }) {
		return expect
	}
	for _, s := range slices.Backward(run.free) {
		if !s.request.ByPayer() {
			return append(expect, history.Expectation{Kind: s.Kind, Min: 1, Max: -1})
		}
	}
	return expect
}

// offersAnew reports whether a reply shows the payer something that its own delivery made.
func (a *account) offersAnew(c history.Claim) bool {
	return c.Offer != "" && slices.ContainsFunc(a.free, func(e *history.Effect) bool {
		return !e.Update && a.h.Request(e.Request).Delivery == c.Delivery
	})
}

// paidKinds are the kinds of effect that the payer can make.
var paidKinds = []string{"payment", "subscription"}

const invoiceItemKind = "invoice_item"

// owedKinds lists the kinds that other writes wait for, and that get-or-create still cannot explain away: an invoice's
// items, and the charge that a transfer pays out.
func (run *cleanRun) owedKinds() (kinds []string) {
	if slices.ContainsFunc(run.effects, func(s sample) bool { return s.Kind == invoiceItemKind && s.effect.Update }) {
		kinds = append(kinds, invoiceItemKind)
	}
	if run.count("transfer") > 0 {
		kinds = append(kinds, "payment", "capture")
	}
	return kinds
}

// onlyPrepares reports whether a kind is needed for success, and yet is no part of it: items on an invoice that never
// goes out do not belie "failed".
func (a *account) onlyPrepares(kind string) bool {
	return kind == invoiceItemKind && a.h.Setting.Inferred &&
		slices.ContainsFunc(a.expect, func(e history.Expectation) bool { return e.Min > 0 && e.Kind != kind })
}

// leftToPayer reports whether a kind can only come from the payer: the target makes something free, and charges nothing itself.
func (a *account) leftToPayer(kind string) bool {
	return slices.Contains(paidKinds, kind) && len(a.free) > 0 &&
		!slices.ContainsFunc(a.h.Setting.Writes, func(w history.CleanWrite) bool { return slices.Contains(paidKinds, w.Kind) })
}

// neverConfirmed reports whether every one of some effects is an intent or a subscription that nothing confirmed or paid.
func (a *account) neverConfirmed(effects []*history.Effect) bool {
	return !slices.ContainsFunc(effects, func(e *history.Effect) bool {
		return !e.Unconfirmed || slices.ContainsFunc(a.effects, func(step *history.Effect) bool {
			return (step.Confirms && step.Parent == e.ID) || slices.Contains(step.Aliases, e.ID)
		})
	})
}
