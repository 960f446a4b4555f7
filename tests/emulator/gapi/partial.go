package gapi

import (
	"strings"

	"cloudkube/clusters/tests/emulator/core"
	"cloudkube/clusters/tests/emulator/doc"
)

// Partial makes an API obey the parameter fields, which picks parts of a reply.
type Partial struct{ core.API }

// Routes implements core.API.
func (p Partial) Routes() []core.Route {
	routes := p.API.Routes()
	for i, route := range routes {
		routes[i].Serve = func(call *core.Call) (any, error) {
			text := call.URL.Query().Get("fields")
			if text == "" {
				return route.Serve(call)
			}
			picked := selection{}
			if rest, ok := picked.read(text); !ok || rest != "" {
				return nil, Invalid("Invalid field selection %s", text)
			}
			body, err := route.Serve(call)
			return picked.apply(body), err
		}
	}
	return routes
}

// selection holds the members to keep. One that has "*" keeps all.
type selection map[string]selection

// read takes in a list such as a,b/c,d(e,f), and returns the text after it.
func (s selection) read(text string) (rest string, ok bool) {
	for more := true; more; text, more = strings.CutPrefix(text, ",") {
		end := strings.IndexAny(text+",", ",()")
		inner := s
		for name := range strings.SplitSeq(text[:end], "/") {
			if name = strings.TrimSpace(name); name == "" {
				return "", false
			}
			if inner[name] == nil {
				inner[name] = selection{}
			}
			inner = inner[name]
		}
		if text, ok = strings.CutPrefix(text[end:], "("); !ok {
			inner["*"] = selection{}
			continue
		}
		if text, ok = inner.read(text); !ok || !strings.HasPrefix(text, ")") {
			return "", false
		}
		text = text[1:]
	}
	return text, true
}

func (s selection) apply(value any) any {
	if s["*"] != nil {
		return value
	}
	switch v := value.(type) {
	case doc.Object:
		kept := doc.Object{}
		for name, inner := range s {
			if member, has := v[name]; has {
				kept[name] = inner.apply(member)
			}
		}
		return kept
	case []doc.Object:
		return applyToEach(s, v)
	case []any:
		return applyToEach(s, v)
	}
	return value
}

func applyToEach[T any](s selection, entries []T) []any {
	kept := make([]any, len(entries))
	for i, entry := range entries {
		kept[i] = s.apply(entry)
	}
	return kept
}
