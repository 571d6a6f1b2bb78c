//go:build sdk

package main

import (
	"context"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
)

func chatLoop(ctx context.Context, stream bool, t *tools) (string, error) {
	client := openai.NewClient()
	params := openai.ChatCompletionNewParams{Model: "any", Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(prompt())}}
	for _, name := range toolNames {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: name}))
	}
	for {
		completion, err := complete(ctx, &client, params, stream)
		if err != nil {
			return "", err
		}
		message := completion.Choices[0].Message
		if len(message.ToolCalls) == 0 {
			return message.Content, nil
		}
		params.Messages = append(params.Messages, message.ToParam())
		for _, call := range message.ToolCalls {
			params.Messages = append(params.Messages, openai.ToolMessage(t.result(ctx, call.Function.Name, []byte(call.Function.Arguments)), call.ID))
		}
	}
}

func complete(ctx context.Context, client *openai.Client, params openai.ChatCompletionNewParams, stream bool) (*openai.ChatCompletion, error) {
	if !stream {
		return client.Chat.Completions.New(ctx, params)
	}
	var whole openai.ChatCompletionAccumulator
	chunks := client.Chat.Completions.NewStreaming(ctx, params)
	for chunks.Next() {
		whole.AddChunk(chunks.Current())
	}
	return &whole.ChatCompletion, chunks.Err()
}

// responsesLoop sends only what is new, and names the last response for the rest.
func responsesLoop(ctx context.Context, stream bool, t *tools) (string, error) {
	client := openai.NewClient()
	params := responses.ResponseNewParams{Model: "any", Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(prompt())}}
	for _, name := range toolNames {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{Name: name}})
	}
	for {
		response, err := respond(ctx, &client, params, stream)
		if err != nil {
			return "", err
		}
		var results responses.ResponseInputParam
		for _, item := range response.Output {
			if item.Type == "function_call" {
				call := item.AsFunctionCall()
				result := &responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(call.CallID)}
				result.Output.OfString = openai.String(t.result(ctx, call.Name, []byte(call.Arguments)))
				results = append(results, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: result})
			}
		}
		if results == nil {
			return response.OutputText(), nil
		}
		params.PreviousResponseID, params.Input = openai.String(response.ID), responses.ResponseNewParamsInputUnion{OfInputItemList: results}
	}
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
		case "response.completed":
			if text != event.Response.OutputText() {
				return nil, errors.New("the deltas do not add up to the text")
			}
			return &event.Response, nil
		}
	}
	return nil, errors.Join(errors.New("the stream ended early"), events.Err())
}
