//go:build sdk

package main

import (
	"context"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/conversations"
	"github.com/openai/openai-go/v3/responses"
)

// memory is how a request names the earlier turns, which the provider keeps.
type memory int

const (
	byPreviousResponse memory = iota
	byReferences
	byConversation
)

func responsesLoop(m memory) loop {
	return func(ctx context.Context, stream bool, t *tools) (string, error) {
		client := openai.NewClient()
		params := responses.ResponseNewParams{Model: "any"}
		params.Input.OfInputItemList = responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(prompt(), responses.EasyInputMessageRoleUser)}
		for _, name := range toolNames {
			params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{Name: name}})
		}
		if m == byConversation {
			conversation, err := client.Conversations.New(ctx, conversations.ConversationNewParams{})
			if err != nil {
				return "", err
			}
			params.Conversation.OfString = openai.String(conversation.ID)
		}
		for {
			response, err := respond(ctx, &client, params, stream)
			if err != nil {
				return "", err
			}
			results := runCalls(ctx, response, t)
			if results == nil {
				return response.OutputText(), nil
			}
			m.goOn(&params, response, results)
		}
	}
}

// goOn turns a request into the next one.
func (m memory) goOn(params *responses.ResponseNewParams, last *responses.Response, results responses.ResponseInputParam) {
	var earlier responses.ResponseInputParam
	switch m {
	case byPreviousResponse:
		params.PreviousResponseID = openai.String(last.ID)
	case byReferences:
		earlier = params.Input.OfInputItemList
		for _, item := range last.Output {
			earlier = append(earlier, responses.ResponseInputItemParamOfItemReference(item.ID))
		}
	case byConversation: // the request already names it
	}
	params.Input.OfInputItemList = append(earlier, results...)
}

func runCalls(ctx context.Context, response *responses.Response, t *tools) (results responses.ResponseInputParam) {
	for _, item := range response.Output {
		if item.Type == "function_call" {
			call := item.AsFunctionCall()
			result := &responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(call.CallID)}
			result.Output.OfString = openai.String(t.result(ctx, call.Name, []byte(call.Arguments)))
			results = append(results, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: result})
		}
	}
	return results
}

func respond(ctx context.Context, client *openai.Client, params responses.ResponseNewParams, stream bool) (*responses.Response, error) {
	if !stream {
		return client.Responses.New(ctx, params)
	}
	events, text := client.Responses.NewStreaming(ctx, params), ""
	for events.Next() {
		switch event := events.Current(); event.Type {
		case "response.output_text.delta":
			text += event.Delta
		case "error":
			return nil, errors.New(event.Message)
		case "response.completed", "response.incomplete":
			if text != event.Response.OutputText() {
				return nil, errors.New("the deltas do not add up to the text")
			}
			return &event.Response, nil
		}
	}
	return nil, errors.Join(errors.New("the stream ended early"), events.Err())
}
