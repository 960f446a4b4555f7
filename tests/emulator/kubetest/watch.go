package kubetest

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
)

const retryPause = time.Second

// watch reports each object of a collection, and then each change, until the context ends.
// After a broken stream it calls forget and starts again.
func (c *Cluster) watch(ctx context.Context, path string, forget func(), report func(item object, deleted bool)) {
	for {
		c.readEvents(ctx, path, report)
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryPause):
			forget()
		}
	}
}

func (c *Cluster) readEvents(ctx context.Context, path string, report func(item object, deleted bool)) {
	const aYear = "31536000"
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, c.URL+path+"?watch=true&timeoutSeconds="+aYear, nil))
	// The client itself would time the stream out.
	response, err := c.client.Transport.RoundTrip(request)
	if err != nil {
		return
	}
	defer response.Body.Close()
	for decoder := json.NewDecoder(response.Body); ; {
		var event struct {
			Type   string
			Object object
		}
		if decoder.Decode(&event) != nil || !doc.Has(event.Object, "metadata.uid") {
			return
		}
		report(event.Object, event.Type == "DELETED")
	}
}
