package target

import (
	"context"
	"maps"
	"net/http"
)

// Post sends a webhook to the worker, with the provider's headers and those of target.webhook.
func (w *Worker) Post(ctx context.Context, signed http.Header, body []byte) Reply {
	webhook, header := w.site.target.config.Target.Webhook, http.Header{}
	maps.Copy(header, signed)
	for name, value := range webhook.Headers {
		header.Set(name, w.variables(nil).Expand(value, headerText.Replace))
	}
	return w.send(ctx, w.port(), message{method: "POST", url: webhook.Path, header: header, body: body})
}
