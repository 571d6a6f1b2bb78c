package history

// Model is the Destination of the requests to the scripted model.
const Model = "model"

// Turn says where in the model's script a conversation stands.
type Turn struct {
	// N is the turn that is asked for, from 1. It is one more than the script has if the conversation has run past that.
	N int `json:"n"`
	// After is the turn whose calls the conversation has just brought the results of, or 0.
	After     int `json:"after,omitempty"`
	Operation int `json:"operation"`
	// KnowsParams is set if the conversation has the operation's amount or text in what the model was told.
	KnowsParams bool `json:"knows_params,omitempty"`
	// Unpaired names what a real provider would refuse the conversation for: a call without a result, or the reverse.
	Unpaired string `json:"unpaired,omitempty"`
}

// ToolCall is a model's call of a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Arguments are as the model wrote them: a JSON object, unless a fault broke it.
	Arguments string `json:"arguments"`
	// Permutable is set on a call of the scripted model whose arguments can be written in another order.
	Permutable bool `json:"permutable,omitempty"`
}
