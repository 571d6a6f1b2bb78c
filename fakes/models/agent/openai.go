//go:build sdk

package main

import (
	"context"

	"github.com/openai/openai-go/v3"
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
