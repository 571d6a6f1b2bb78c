package history

import "maps"

// CleanSet is what the clean runs showed of one parameter set.
type CleanSet struct {
	Params Params `json:"params"`
	// Expect is left out where it equals the setting's.
	Expect  []Expectation `json:"expect,omitempty"`
	Effects []CleanEffect `json:"effects"`
}

// Endpoint is where an effect is made.
type Endpoint struct {
	Destination string `json:"destination"`
	Route       string `json:"route"`
	Kind        string `json:"kind"`
}

// CleanEffect is what an effect must be like to be one that a clean run made. Fields that it does not name are free.
type CleanEffect struct {
	Endpoint
	// Follows lists the fields that follow the operation, and the currency.
	Follows []Field `json:"follows,omitempty"`
	// Beyond lists the fields that it would have with one more line in a list that follows the operation.
	Beyond []string `json:"beyond,omitempty"`
	// Part tells it from the other effects of its endpoint.
	Part []Word `json:"part,omitempty"`
	// Batch is set when it was one element of its request.
	Batch bool `json:"batch,omitempty"`
	// AfterWebhook is set when it came only after a webhook.
	AfterWebhook bool `json:"after_webhook,omitempty"`
}

// Field is a parameter that must be present, with what else is asked of it.
type Field struct {
	Name string `json:"name"`
	// Number is its value, if that is a number.
	Number string `json:"number,omitempty"`
	// Carries lists the generated values in a text, as variables: "${DRILL_OP}".
	Carries []string `json:"carries,omitempty"`
	// Numbers lists the numbers in a text that follow the operation, such as a total.
	Numbers []string `json:"numbers,omitempty"`
	// Currency is its value, if that is a currency's code.
	Currency string `json:"currency,omitempty"`
	// FewValues is set when two parameter sets gave it one value, so that clean runs may agree on it by chance.
	FewValues bool `json:"few_values,omitempty"`
}

// Word is one word of a field's value, counted from 0. It is empty if the value has fewer.
type Word struct {
	Field string `json:"field"`
	At    int    `json:"at"`
	Text  string `json:"text"`
}

// Confirmation is a clean run that was made after a trial, to see whether a value that the trial lacks is repeated.
type Confirmation struct {
	Operation int `json:"operation"`
	// Changed is set when it was made with the operation's changed parameters.
	Changed bool `json:"changed,omitempty"`
	// Error says why the run shows nothing.
	Error   string            `json:"error,omitempty"`
	Effects []ConfirmedEffect `json:"effects,omitempty"`
}

// ConfirmedEffect is one effect of a Confirmation.
type ConfirmedEffect struct {
	Endpoint
	// Params has the operation's ids and texts replaced by their variables.
	Params map[string]string `json:"params,omitempty"`
}

// ParamsOf returns the parameters of an effect: its own in a batch, and otherwise those of its request.
// A copy of a mail has its one recipient in place of them all.
func (h *History) ParamsOf(e *Effect) map[string]string {
	if e.Params != nil {
		return e.Params
	}
	if e.Recipient != "" {
		params := map[string]string{}
		maps.Copy(params, h.Request(e.Request).Params)
		params[RecipientField] = e.Recipient
		return params
	}
	return h.Request(e.Request).Params
}

// EndpointOf returns where an effect was made.
func (h *History) EndpointOf(e *Effect) Endpoint {
	r := h.Request(e.Request)
	return Endpoint{Destination: r.Destination, Route: r.Route, Kind: e.Kind}
}
