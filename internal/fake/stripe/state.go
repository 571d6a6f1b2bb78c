package stripe

import (
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// wrongState refuses a step that an object's status rules out. An intent's refusal has the phrases that clients look for.
func wrongState(o *store.Object, step string) *provider.Refusal {
	status := o.Fields.Text("status")
	name, isIntent := map[string]string{intentObject: "PaymentIntent", setupObject: "SetupIntent"}[o.Kind]
	if !isIntent {
		return provider.Invalidf("This %s could not be %s because it has a status of %s.", o.Kind, step, status)
	}
	done := ""
	switch {
	case status == "succeeded" && step == "captured":
		done = "has already been captured and "
	case status == "succeeded" && step == "confirmed":
		done = "has already succeeded and "
	}
	return unexpectedState(o, "", "This "+name+" could not be "+step+" because it "+done+"has a status of "+status+".")
}

// unexpectedState carries the intent, whose status tells a client that a step is done already.
func unexpectedState(intent *store.Object, param, message string) *provider.Refusal {
	refused := provider.Invalidf("%s", message).Coded(intent.Kind+"_unexpected_state", param)
	refused.Details = fields.Map{intent.Kind: intent.Fields.Clone()}
	return refused
}
