package history

// Nothing sets or reads the fields in this file. Stored reports have them, and merging reports must keep them.

type retiredFromSetting struct {
	RetiredWaivers map[string]string `json:"waivers,omitempty"`
}

type retiredFromLearned struct {
	RetiredInferred bool     `json:"inferred,omitempty"`
	RetiredAssumed  []string `json:"assumed,omitempty"`
}

type retiredFromEffect struct {
	RetiredBeyond []string `json:"beyond,omitempty"`
}

type retiredFromField struct {
	RetiredCurrency  string `json:"currency,omitempty"`
	RetiredFewValues bool   `json:"few_values,omitempty"`
}

type retiredFromContract struct {
	RetiredSendOnly bool `json:"smtp,omitempty"`
}
