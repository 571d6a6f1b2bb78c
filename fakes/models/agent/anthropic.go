//go:build sdk

package main

import (
	"context"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

func messagesLoop(ctx context.Context, stream bool, t *tools) (string, error) {
	client := anthropic.NewClient()
	params := anthropic.MessageNewParams{
		Model: "any", MaxTokens: 1024, Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt()))},
	}
	for _, name := range toolNames {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{Name: name}})
	}
	for {
		message, err := send(ctx, &client, params, stream)
		if err != nil {
			return "", err
		}
		if message.StopReason == anthropic.StopReasonMaxTokens {
			continue
		}
		if message.StopReason != anthropic.StopReasonToolUse {
			return message.Content[0].Text, nil
		}
		var results []anthropic.ContentBlockParamUnion
		for _, use := range message.Content {
			results = append(results, anthropic.NewToolResultBlock(use.ID, t.result(ctx, use.Name, use.Input), false))
		}
		params.Messages = append(params.Messages, message.ToParam(), anthropic.NewUserMessage(results...))
	}
}

func send(ctx context.Context, client *anthropic.Client, params anthropic.MessageNewParams, stream bool) (*anthropic.Message, error) {
	if !stream {
		return client.Messages.New(ctx, params)
	}
	var whole anthropic.Message
	events := client.Messages.NewStreaming(ctx, params)
	for events.Next() {
		if err := whole.Accumulate(events.Current()); err != nil {
			return nil, err
		}
	}
	return &whole, events.Err()
}
