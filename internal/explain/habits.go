package explain

import (
	"cmp"
	"fmt"
	"time"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

var privateThings = map[string]string{content.Email: "e-mail address", content.Name: "name", content.Phone: "phone number", judge.Credential: "API key"}

func (a account) personalData(f judge.Finding) result.Finding {
	r := f.Attempts[0]
	return explanation{
		"key-from-personal-data", "The key is put together from the request's data. Keys end up in logs, dashboards and events.",
		"Use a random key stored with the operation, or a hash of (tenant, id).",
	}.of("the "+privateThings[f.Names[0]]+" is readable in the key", fmt.Sprintf("%s had the key %q.", a.name(r), r.SentKey()), r)
}

func (a account) retryStorm(f judge.Finding) result.Finding {
	first, last := f.Attempts[0], f.Attempts[1]
	return explanation{
		"unbounded-retries", "The retry loop has no limit, or several layers each retry. That makes an outage worse.",
		"Retry at one layer, a few times, with exponential backoff and jitter; then leave the operation for later.",
	}.of(fmt.Sprintf("more than %d attempts at one write in one delivery", a.H.Setting.MaxAttempts),
		fmt.Sprintf("Worker %s sent %s %d times in %.0f ms. The first %s.", first.Worker, first.Route, f.Total, last.Arrived.Ms-first.Arrived.Ms, a.fate(first)), first, last)
}

func (a account) keyChanged(f judge.Finding) result.Finding {
	earlier, retry := f.Attempts[0], f.Attempts[1]
	next := "the next"
	if !earlier.Doubtful() && retry.Arrived.Before(earlier.Answered) {
		next = "the next, which came before that answer,"
	}
	return cmp.Or(a.whyResent(earlier, retry), explanation{"key-changed", a.explainKeyChange(earlier, retry), mendKey}).of(
		"the key changed while an outcome was unknown", fmt.Sprintf("%s. It had the key %q; %s had %q.", a.tell(earlier), earlier.Key, next, retry.Key), earlier, retry)
}

func (a account) paramsChanged(f judge.Finding) result.Finding {
	why := explanation{
		"params-changed", "The request is built anew for each attempt, with something in it that changes, such as the time.",
		"Build every attempt from the stored parameters.",
	}
	if f.Form == judge.NoteDiffers {
		why.inferred = "The field depends on something other than the operation, such as the attempt or an earlier operation."
		why.mend += fmt.Sprintf(" If the change is meant, say ignore: {%s: [%s]}.", quoted(f.Kind), quoted(content.Column(f.Difference.Field)))
		return why.of("a field differs from the clean run's", fmt.Sprintf("%s. %s.", a.origin(f.Effect), a.describe(f.Effect, f.Difference)), a.RequestOf(f.Effect))
	}
	earlier, retry, field := f.Attempts[0], f.Attempts[1], f.Names[0]
	return why.of("a retry had other parameters",
		fmt.Sprintf("%s had %s = %q; the next had %q.", a.name(earlier), field, shortened(earlier.Params[field]), shortened(retry.Params[field])), earlier, retry)
}

func (a account) keyNotHonoured(f judge.Finding) result.Finding {
	r := f.Attempts[0]
	why := explanation{
		"key-ignored", "The key protects nothing here, and an Idempotency-Key header makes Go's HTTP client resend by itself.",
		"Leave the key out, and never resend what has an unknown outcome.",
	}
	if place := a.contractAt(r).Key; place != "" {
		why.mend = "Put the key in " + place + "."
	}
	return why.of(r.Destination+" ignores the key that is sent", fmt.Sprintf("%s carried the key %q.", a.name(r), r.IgnoredKey), r)
}

func (account) noBackoff(f judge.Finding) result.Finding {
	return explanation{"no-backoff", "The retry loop has no backoff.", "Wait between attempts, longer each time and with jitter."}.of("retries come without a pause",
		fmt.Sprintf("%d of %d retries of %s came within %d ms.", f.Count, f.Total, f.Attempts[0].Route, judge.AtOnceMs), f.Attempts...)
}

func (a account) noTimeout(f judge.Finding) result.Finding {
	r := f.Attempts[0]
	return explanation{
		"no-timeout", "The client has no timeout, or a very long one. A response that never comes holds up its worker, and whatever lock that has.",
		"Give the request a timeout, and treat a timeout as an unknown outcome.",
	}.of("the client does not give up on a request", fmt.Sprintf("%s got no response, and was still open after %s.",
		a.name(r), f.At.Since(r.Arrived).Truncate(time.Minute)), r)
}

func (a account) retryAfterIgnored(f judge.Finding) result.Finding {
	earlier, retry := f.Attempts[0], f.Attempts[1]
	return explanation{"retry-after-ignored", "The backoff does not read the header.", "Wait at least as long as Retry-After says."}.of(
		"a retry came before Retry-After had passed", fmt.Sprintf("%s, with Retry-After: %s. The next came after %d ms.",
			a.tell(earlier), earlier.Response.Header["Retry-After"], retry.Arrived.Since(earlier.Answered).Milliseconds()), earlier, retry)
}

func (account) brokenConversation(f judge.Finding) result.Finding {
	r := f.Attempts[0]
	return explanation{
		"call-unpaired", "The conversation was saved or trimmed between a call and its result. A stored one gets a 400 each time that it is resumed.",
		"On resuming, give each open call a result first. When trimming, drop a call and its result together.",
	}.of("the agent sent a conversation that a real provider refuses", fmt.Sprintf("Worker %s asked the model for turn %d with %s.", r.Worker, r.Turn.N, r.Turn.Unpaired), r)
}
