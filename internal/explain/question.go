package explain

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

func question(q judge.Question) result.Question {
	a := account{q.Of}
	asked := result.Question{
		ID: strings.TrimPrefix(a.H.Setting.Operation+"/"+q.ID(), "/"), Rule: q.Rule, Operation: a.N,
		Harmless: result.Answer{If: "If that is harmless", Lines: a.lines(q, q.Harmless)},
		Harmful:  result.Answer{If: "If it is a bug", Lines: a.lines(q, q.Harmful)},
	}
	if q.Effect != nil {
		asked.Requests = numbers(a.RequestOf(q.Effect))
	}
	switch q.Topic {
	case judge.ChangedField:
		asked.Text, asked.Observed = a.askAboutField(q)
	case judge.MissingNotice:
		asked.Text = fmt.Sprintf("May an operation end without its %s?", q.Kind)
		asked.Observed = fmt.Sprintf("Every clean run sent it. This operation made its other effects, and ended with %s. %s.", a.share(q.Kind, end), said(a.LastClaim()))
		asked.Requests = numbers(a.LastAttemptThat(func(r *history.Request) bool { return r.Kind == q.Kind }))
	case judge.ReplacedEffect:
		asked.Text = fmt.Sprintf("May this %s take the place of the operation's %s?", q.Effect.Kind, q.Kind)
		asked.Observed = fmt.Sprintf("The operation ended with %s. %s, which is like nothing in the clean run. %s.", a.share(q.Kind, end), a.origin(q.Effect), said(a.LastClaim()))
	case judge.SharedEffect:
		asked.Text = fmt.Sprintf("May an operation leave out its %s when another operation has made the same one?", q.Kind)
		asked.Observed = fmt.Sprintf("The other operation made the %s %s, and this one made none. %s.", q.Kind, q.Effect.ID, said(a.LastClaim()))
		if q.Effect.Update {
			asked.Observed += " To test each operation on an object of its own, make that in target.prepare."
		}
	case judge.UnplannedKind:
		asked.Text = fmt.Sprintf("May a fault or a repeat lead to an effect of the kind %q?", q.Kind)
		asked.Observed = fmt.Sprintf("%s with %s. No clean run made one, and it takes nothing back.", a.origin(q.Effect), a.RequestOf(q.Effect).Route)
	case judge.AlikeEffects:
		asked.Text = fmt.Sprintf("Is one operation meant to make %s?", count(a.Expectation(q.Kind).Max, q.Kind))
		asked.Observed = fmt.Sprintf("With no fault, %d of them were alike in all that follows the operation. They may be parts of it, or one thing done twice.", q.Count)
		asked.Harmless.If = "If all are meant"
	case judge.UndoAmount:
		amounts := q.Harmful.Expect.UndoAmounts
		asked.Text = fmt.Sprintf("Does the %s take back the whole %s?", q.Kind, q.Original.Kind)
		asked.Observed = fmt.Sprintf("%s has %s = %q, and %s has %s = %q. If they count in different units, add scale: 100 or the like.",
			q.Effect.ID, amounts.Amount, shortened(a.H.ParamsOf(q.Effect)[amounts.Amount]), q.Original.ID, amounts.Of, shortened(a.H.ParamsOf(q.Original)[amounts.Of]))
		asked.Harmless.If, asked.Harmful.If = "If it always does", "If those are the amounts"
	case judge.MayUndo:
		asked.Text = fmt.Sprintf("Does the %s take back the %s?", q.Kind, q.Original.Kind)
		asked.Observed = fmt.Sprintf("The operation failed after %s had moved money. %s, which names it.", q.Original.ID, a.origin(q.Effect))
		asked.Harmless.If, asked.Harmful.If = "If it does", "If it does not"
	case judge.MayBeMoney:
		asked.Text = fmt.Sprintf("Does the %s move money?", q.Kind)
		asked.Observed = fmt.Sprintf("It has the operation's amount. %s. The operation failed, and left the %s %s standing.", a.tell(q.Attempts[0]), q.Effect.Kind, q.Effect.ID)
		asked.Harmless.If, asked.Harmful.If = "If it does not", "If it does"
	case judge.FailingWebhook:
		asked.Text, asked.Observed = fmt.Sprintf("Does the target need the webhook %s?", q.Names[0]), a.tellEvents(q.Names)
		asked.Harmless.If, asked.Harmful.If = "If it does not", "If it does"
	}
	return asked
}

func (a account) askAboutField(q judge.Question) (text, observed string) {
	d, r := q.Difference, a.RequestOf(q.Effect)
	text, where := fmt.Sprintf("Is %q allowed to change when %s is retried?", q.Names[0], r.Route), fmt.Sprintf("on attempt %d", a.ordinal(r))
	if d.AmongOthers {
		text, where = fmt.Sprintf("May %q in %s depend on an earlier operation?", q.Names[0], r.Route), "after another operation"
	}
	got := value(cmp.Or(content.Unfolded(a.H.ParamsOf(q.Effect))[d.Field], d.Got))
	switch d.Way {
	case attribute.Reordered:
		return text, fmt.Sprintf("Its elements had one order in every clean run, and another %s.", where)
	case attribute.Added:
		return text, fmt.Sprintf("No clean run had %s. It was %s %s.", d.Field, got, where)
	case attribute.Dropped:
		return text, fmt.Sprintf("It was %s in the clean run, and missing or empty %s.", value(d.Want), where)
	default:
		return text, fmt.Sprintf("It was %s in every clean run, and %s %s.", value(d.Want), got, where)
	}
}

func value(text string) string {
	if content.IsNumber(text) {
		return text
	}
	return strconv.Quote(shortened(text))
}

// lines writes an answer as the config, or a contract, spells it.
func (a account) lines(q judge.Question, answer judge.Answer) string {
	where := ""
	if name := a.H.Setting.Operation; name != "" {
		where = comment("under operations." + name)
	}
	switch {
	case answer.Expect != nil:
		return fmt.Sprintf("expect: {%s: %s}", quoted(q.Kind), spell(*answer.Expect)) + where
	case answer.Role != "":
		return fmt.Sprintf("role: %s  # on the route %s of your contract", answer.Role, q.Attempts[0].Route)
	case answer.Ignore != nil:
		return fmt.Sprintf("ignore: {%s: [%s]}", quoted(q.Kind), quoted(q.Names[0])) + where
	}
	return fmt.Sprintf("matters: {%s: [%s]}", quoted(q.Kind), quoted(q.Names[0])) + where
}
