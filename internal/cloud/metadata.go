package cloud

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"
)

// AskMetadata calls a machine's metadata service, which is local and speaks plain HTTP, so no proxy is used.
func AskMetadata(ctx context.Context, method, target, header, value string) ([]byte, error) {
	const connectTimeout, timeout = 2 * time.Second, 30 * time.Second
	request, err := http.NewRequestWithContext(ctx, method, target, nil)
	if err != nil {
		return nil, &Error{Kind: Invalid, Message: "the metadata service's address is not a host"}
	}
	if value != "" {
		request.Header.Set(header, value)
	}
	transport := &http.Transport{DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext, DisableKeepAlives: true}
	reply, err := NewClient(transport, timeout).Do(request)
	if err != nil {
		return nil, FromNetwork(err, "that the task runs inside that cloud")
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusOK {
		data, err := io.ReadAll(io.LimitReader(reply.Body, MaxReply))
		if err != nil {
			return nil, FromNetwork(err, "the metadata service")
		}
		return data, nil
	}
	failure := &Error{Kind: KindOfStatus(reply.StatusCode), Status: reply.StatusCode, Message: "the metadata service gave no credentials"}
	if failure.Kind == Invalid {
		failure.Kind, failure.Advice = Denied, "Check which account or role this machine runs as"
	}
	return nil, failure
}

// IfAnswered makes a metadata service the last resort: if none has ever answered, the error is missing.
func IfAnswered[T any](fetch func(context.Context) (T, error), missing error) func(context.Context) (T, error) {
	answered := false
	return func(ctx context.Context) (T, error) {
		credential, err := fetch(ctx)
		if kind := KindOf(err); !answered && (kind == Unreachable || kind == Denied) {
			return credential, &Error{Kind: Denied, Message: missing.Error()}
		}
		answered = true
		return credential, err
	}
}
