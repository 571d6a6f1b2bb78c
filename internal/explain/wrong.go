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

func (a account) wrongEffect(f judge.Finding) result.Finding {
	e := f.Effect
	switch {
	case f.Form == judge.ForbiddenKind:
		return explanation{
			"unexpected-kind", "Either the target does something that it should not, or the expectation is too narrow.",
			fmt.Sprintf("If it is intended, allow it with expect: {%s: {min: 0, max: 1}}.", e.Kind),
		}.of(fmt.Sprintf("an effect of the kind %q, which the operation does not call for", e.Kind), a.origin(e)+". The config expects none.", a.RequestOf(e))
	case e.Own():
		return explanation{
			"unauthorised-params", "A repeat overwrites the row, as an upsert does, without comparing its parameters first.",
			"Store the parameters with the operation, and reject a delivery whose parameters differ before writing anything.",
		}.of(fmt.Sprintf("the %s has parameters that nobody authorised", e.Kind), fmt.Sprintf(
			"The %s had the amount or the text of the operation. After a delivery with changed parameters, it has that one's: %s.", e.Kind, shortened(f.Difference.Got)))
	}
	return explanation{
		"unauthorised-params", "The request was built from something other than the parameters that the operation was first given.",
		"Store the parameters with the operation, and build every attempt from the stored ones.",
	}.of(e.ID+" has parameters that nobody authorised",
		fmt.Sprintf("%s. %s. A fresh clean run with this operation's parameters agreed with the first.", a.origin(e), a.describe(e, f.Difference)), a.RequestOf(e))
}

// describe tells a difference: `Its amount is "9046", where the clean run had 4523`.
func (a account) describe(e *history.Effect, d attribute.Difference) string {
	got := shortened(cmp.Or(content.Unfolded(a.H.ParamsOf(e))[d.Field], d.Got))
	switch {
	case d.Way == attribute.Reordered:
		return fmt.Sprintf("Its %s has the clean run's elements in another order", d.Field)
	case d.Way == attribute.Added:
		return fmt.Sprintf("Its %s is %q, where the clean run had none", d.Field, shortened(d.Got))
	case d.Way == attribute.Dropped:
		return fmt.Sprintf("Its %s is missing or empty, where the clean run had %q", d.Field, d.Want)
	case strings.HasPrefix(d.Lacks, "$"):
		return fmt.Sprintf("Its %s is %q, where the clean run had the operation's own %s", d.Field, got, strings.Trim(d.Lacks, "${}"))
	}
	return fmt.Sprintf("Its %s is %q, where the clean run had %s", d.Field, got, cmp.Or(d.Lacks, strconv.Quote(d.Want)))
}

func (a account) wrongReceipt(f judge.Finding) result.Finding {
	why := explanation{
		"receipt-of-another", "The receipt is made up, or comes from a look-up that does not pick out this operation.",
		"Keep the id that the destination gave. Send the operation's own reference with the write, and match on it when looking up.",
	}
	observed := fmt.Sprintf("%s. %s, with the receipt %q.", a.origin(f.Effect), said(f.Claim), f.Claim.Receipt)
	if f.Form == judge.UnpaidReceipt {
		observed += fmt.Sprintf(" Nobody paid %s.", f.Original.ID)
		why = explanation{
			"receipt-unpaid", "A later delivery made something new to pay, and stored its id over that of the one that was paid.",
			"Once an operation is paid, keep its receipt, and answer a repeat from it.",
		}
	}
	return why.of(fmt.Sprintf("the receipt is %s, but the %s is %s", f.Claim.Receipt, f.Kind, f.Effect.ID), observed, a.RequestOf(f.Effect))
}

var revisionDropped = explanation{
	"revision-dropped", "The record or the key goes by the id alone, so the revision was taken for a repeat.",
	"Give each revision its own record and key. If a change should be refused, say target.on_change: reject.",
}

func (a account) mismatchIgnored(f judge.Finding) result.Finding {
	tell := func(original, changed history.Params, delivery int) string {
		return fmt.Sprintf("The operation has the amount %d and the text %q. Delivery %d had the same id, with %d and %q. %s.",
			original.Amount, original.Text, delivery, changed.Amount, changed.Text, said(f.Claim))
	}
	if f.Form == judge.RevisionDropped {
		observed, last := tell(a.Sibling.Params, a.Params, a.Deliveries[0].N), a.LastAttempt(end)
		if last != nil {
			observed += " " + a.tell(last) + "."
		}
		return revisionDropped.of(fmt.Sprintf("a revision did not happen: its %s is missing", f.Kind), observed, last)
	}
	switch observed := tell(a.Params, a.Changed, f.Claim.Delivery); f.Form {
	case judge.ChangeOffered:
		return explanation{
			"change-offered", "A repeated id is not compared with its first parameters, so a customer could pay another amount for the same order.",
			"If the id names an order with a fixed price, answer rejected when the parameters differ.",
		}.of("a delivery with changed parameters got something new to pay", observed+" It showed "+f.Claim.Offer+", which the payer left unpaid.")
	case judge.ChangeDropped:
		return explanation{
			"change-dropped", "The repeat is dropped by its id after it was accepted, so the caller may believe that the new parameters took effect.",
			"Compare the parameters before accepting, if you can. Otherwise record the conflict where the caller or an operator sees it.",
		}.of("a delivery with changed parameters was accepted, and then dropped", observed+" Nothing came of them, and no status refused them.")
	default:
		return explanation{
			"params-not-compared", "A repeated id is not compared with the parameters that it first came with, so the caller believes that the new ones took effect.",
			"Store the parameters with the operation, and answer rejected (or a 4xx, or a non-zero exit) when they differ.",
		}.of("a delivery with changed parameters was confirmed", observed)
	}
}
