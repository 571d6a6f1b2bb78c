package model

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
)

// api is one provider's shape for requests and answers.
type api interface {
	read(header http.Header, body gjson.Result) question
	// prefixes returns how the ids of answers and of calls begin.
	prefixes() (answer, call string)
	whole(answer) string
	// stream returns the server-sent events of an answer.
	stream(answer) []string
	// interrupted returns the first of those events, in which no call or text is complete, and then an error event.
	interrupted(answer) []string
	// overloadStatus returns the HTTP status with which the provider says that it is overloaded.
	overloadStatus() int
	failure(status int, text string) string
}

// Routes names what the model serves.
const Routes = "POST /v1/chat/completions, /v1/responses and /v1/messages, and the routes under /v1/conversations"

const overloaded = "The model is overloaded."

// apiOf goes by the end of the path, since gateways and clouds put their own words before it. It returns nil for any other route.
func apiOf(r *http.Request) api {
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
	case strings.HasSuffix(path, "/chat/completions"):
		return chat{}
	case strings.HasSuffix(path, "/responses"):
		return responses{}
	case strings.HasSuffix(path, "/v1/messages"), path == "/messages": // some clients expect /v1 in the base URL
		return messages{}
	}
	return nil
}

// question is a request for a turn, in no API's shape.
type question struct {
	model    string
	messages []message
	tools    []string
	// eager lists the tools whose arguments Anthropic is to stream without a check.
	eager []string
	// input is what the Responses API takes for messages. They are added to the messages once their references are resolved.
	input []item
	// conversation is the id of a stored conversation that comes before the input, and to which the turn is added.
	conversation string
	// noTools and chosen are set if the request's tool_choice turns the tools off, or names one.
	noTools bool
	chosen  string
	// previous is the id of an answer whose conversation comes before the messages. Stores says that this one may be named so.
	previous string
	stores   bool
	// keepsTools is set if the tools are those of that conversation too.
	keepsTools bool
	stream     bool
	// oneCall is set if the agent takes no parallel calls.
	oneCall bool
}

// allows reports whether the model may call a tool, or say a text if the name is empty.
func (q *question) allows(tool string) bool { return tool == "" || slices.Contains(q.offered(), tool) }

func (q *question) offered() []string {
	return slices.DeleteFunc(slices.Clone(q.tools), func(tool string) bool { return q.noTools || (q.chosen != "" && q.chosen != tool) })
}

func textsOf(list gjson.Result) (texts []string) {
	for _, text := range list.Array() {
		texts = append(texts, text.String())
	}
	return texts
}

type message struct {
	from  speaker
	text  string
	calls []history.ToolCall
	// answers is the id of the call that a tool's result is for.
	answers string
}

type speaker string

const (
	user      speaker = "user" // also the system's and the developer's instructions
	assistant speaker = "assistant"
	tool      speaker = "tool"
)

func speakerOf(role gjson.Result) speaker {
	if from := speaker(role.String()); from == assistant || from == tool {
		return from
	}
	return user
}

// textOf reads content, which every API takes as a text or as a list of parts.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	return strings.Join(textsOf(content.Get("#.text")), "\n")
}

func encoded[T any](value T) string {
	text, _ := json.Marshal(value) // the APIs' types always encode
	return string(text)
}

// event returns a server-sent event.
func event[T any](name string, data T) string {
	if name == "" {
		return "data: " + encoded(data) + "\n\n"
	}
	return "event: " + name + "\ndata: " + encoded(data) + "\n\n"
}
