package learn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// sentWrite is a write of a clean run, with its masked key.
type sentWrite struct {
	history.CleanWrite
	key string
}

func (w sentWrite) route() string { return w.Destination + " " + w.Route }

func (w sentWrite) params() map[string]string { return w.Params }

func (w sentWrite) keyParams() map[string]string { return map[string]string{aim.KeyField: w.key} }

// writes returns a write for each request of the first clean run that made an effect, in the order of arrival.
func (runs cleanRuns) writes() []history.CleanWrite {
	var sent [][]sentWrite
	for _, run := range runs.first {
		sent = append(sent, run.writes())
	}
	byParams, byKey := placesByRoute(sent, sentWrite.params), placesByRoute(sent, sentWrite.keyParams)
	var writes []history.CleanWrite
	for _, w := range sent[0] {
		w.Part, w.KeyPart = partName(w.params(), byParams[w.route()]), partName(w.keyParams(), byKey[w.route()])
		writes = append(writes, w.CleanWrite)
	}
	return writes
}

// placesByRoute returns the places that tell each route's writes apart, among the fields that read gives.
func placesByRoute(runs [][]sentWrite, read func(sentWrite) map[string]string) map[string][]place {
	fields := map[string][][]map[string]string{}
	for i, run := range runs {
		for _, w := range run {
			if fields[w.route()] == nil {
				fields[w.route()] = make([][]map[string]string, len(runs))
			}
			fields[w.route()][i] = append(fields[w.route()][i], read(w))
		}
	}
	places := map[string][]place{}
	for route, byRun := range fields {
		places[route] = namingPlaces(byRun)
	}
	return places
}

func (run *cleanRun) writes() []sentWrite {
	values := content.ValuesOf(*run.h.Operation(1))
	samples := slices.DeleteFunc(slices.Concat(run.effects, run.free, run.presumed()), func(s sample) bool { return s.request.Class != history.Write })
	slices.SortStableFunc(samples, func(a, b sample) int { return a.request.N - b.request.N })
	var writes []sentWrite
	for _, s := range slices.CompactFunc(samples, func(a, b sample) bool { return a.request == b.request }) {
		writes = append(writes, sentWrite{key: s.key, CleanWrite: history.CleanWrite{
			Destination: s.Destination, Route: s.Route, Kind: s.Kind, Update: s.effect.Update, Free: s.effect.Free,
			Params: values.MaskAll(s.request.Params), Reused: s.request.Reused, AfterWebhook: s.afterWebhook,
			Form: s.form(), Entries: s.request.Entries, Recipients: len(run.h.Recipients(s.request)),
		}})
	}
	return writes
}

// inOrder puts each write after those that it waits for, and sets Beside. Writes that go out at once
// are sorted by their content, so that every run numbers them alike.
func inOrder(writes []history.CleanWrite, evidence Evidence) []history.CleanWrite {
	atOnce := findAtOnce(writes, evidence)
	waitsFor, order := make([]int, len(writes)), make([]int, len(writes))
	for later := range writes {
		order[later] = later
		for earlier := range later {
			if !atOnce[[2]int{earlier, later}] {
				waitsFor[later] = max(waitsFor[later], waitsFor[earlier]+1)
			}
		}
	}
	name := func(i int) string {
		return fmt.Sprint(writes[i].Destination, writes[i].Route, writes[i].KeyPart, writes[i].Part)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(waitsFor[a]-waitsFor[b], cmp.Compare(name(a), name(b))) })

	sorted := []history.CleanWrite{} // nil would say that nothing has been learned
	for _, i := range order {
		w := writes[i]
		for n, j := range order {
			if atOnce[[2]int{min(i, j), max(i, j)}] {
				w.Beside = append(w.Beside, n+1)
			}
		}
		sorted = append(sorted, w)
	}
	return sorted
}

// findAtOnce returns the pairs of writes, by their indexes, of which the later was seen to go out before the earlier had its answer.
func findAtOnce(writes []history.CleanWrite, evidence Evidence) map[[2]int]bool {
	atOnce := map[[2]int]bool{}
	for _, run := range slices.Concat(evidence.Clean, evidence.Held) {
		if run.Operation(1).Params != evidence.Clean[0].Operation(1).Params {
			continue
		}
		h := *run
		h.Setting.Writes, h.Requests = writes, slices.Clone(run.Requests)
		aim.NumberAll(&h)
		firstAttempt := map[int]*history.Request{}
		for i, r := range slices.Backward(h.Requests) {
			if r.Write > 0 {
				firstAttempt[r.Write-1] = &h.Requests[i]
			}
		}
		for earlier, first := range firstAttempt {
			for later, second := range firstAttempt {
				if earlier < later && second.Arrived.Before(first.Answered) && second.Arrived.Before(first.Left) {
					atOnce[[2]int{earlier, later}] = true
				}
			}
		}
	}
	return atOnce
}
