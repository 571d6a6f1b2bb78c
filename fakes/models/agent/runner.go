//go:build sdk

package main

import (
	"context"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/toolrunner"
)

// runnerLoop leaves the loop to the SDK's tool runner.
func runnerLoop(ctx context.Context, stream bool, t *tools) (string, error) {
	var offered []anthropic.BetaTool
	for _, name := range toolNames {
		handle := func(ctx context.Context, given arguments) (anthropic.BetaToolResultBlockParamContentUnion, error) {
			return anthropic.BetaToolResultBlockParamContentUnion{OfText: &anthropic.BetaTextBlockParam{Text: "done"}}, t.run(ctx, name, given)
		}
		tool, err := toolrunner.NewBetaToolFromJSONSchema(name, "Makes the "+name, handle)
		if err != nil {
			return "", err
		}
		offered = append(offered, tool)
	}
	client := anthropic.NewClient()
	params := anthropic.BetaToolRunnerParams{BetaMessageNewParams: anthropic.BetaMessageNewParams{
		Model: "any", MaxTokens: 1024, Messages: []anthropic.BetaMessageParam{anthropic.NewBetaUserMessage(anthropic.NewBetaTextBlock(prompt()))},
	}}
	if !stream {
		last, err := client.Beta.Messages.NewToolRunner(offered, params).RunToCompletion(ctx)
		if err != nil {
			return "", err
		}
		return last.Content[0].Text, nil
	}
	runner := client.Beta.Messages.NewToolRunnerStreaming(offered, params)
	for events, err := range runner.AllStreaming(ctx) {
		if err != nil {
			return "", err
		}
		for _, err := range events {
			if err != nil {
				return "", err
			}
		}
	}
	return runner.LastMessage().Content[0].Text, nil
}
