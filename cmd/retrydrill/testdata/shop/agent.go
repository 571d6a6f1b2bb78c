package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
)

// agent orders what its model asks for. A deaf one never gives the model a result.
func agent(deaf bool) (reply string) {
	messages := fmt.Sprintf(`{"role": "user", "content": "Place %s."}`, os.Getenv("DRILL_OP"))
	for {
		body := `{"tools": [{"function": {"name": "order"}}], "messages": [` + messages + `]}`
		response, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", strings.NewReader(body))
		if err != nil || response.StatusCode != http.StatusOK {
			log.Fatal("the model failed: ", err)
		}
		var completion struct {
			Choices [1]struct{ Message json.RawMessage }
		}
		var answer struct {
			Calls []struct {
				ID       string
				Function struct{ Arguments string }
			} `json:"tool_calls"`
		}
		err = json.NewDecoder(response.Body).Decode(&completion)
		response.Body.Close()
		if err != nil || json.Unmarshal(completion.Choices[0].Message, &answer) != nil {
			log.Fatal("the model's answer cannot be read")
		}
		if answer.Calls == nil {
			return reply
		}
		var op operation
		if err := json.Unmarshal([]byte(answer.Calls[0].Function.Arguments), &op); err != nil {
			log.Fatal(err)
		}
		if reply = order(op); !deaf {
			messages += fmt.Sprintf(`, %s, {"role": "tool", "tool_call_id": %q}`, completion.Choices[0].Message, answer.Calls[0].ID)
		}
	}
}
