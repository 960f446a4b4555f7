package cloud

import (
	"bytes"
	"encoding/json"
)

// ParseReply reads a JSON reply and keeps its numbers exact. It returns nil for anything else.
func ParseReply(data []byte) any {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var reply any
	if decoder.Decode(&reply) != nil {
		return nil
	}
	return reply
}

// Objects returns the objects in a JSON list.
func Objects(list any) []map[string]any {
	entries, _ := list.([]any)
	found := make([]map[string]any, 0, len(entries))
	for _, entry := range entries {
		if document, ok := entry.(map[string]any); ok {
			found = append(found, document)
		}
	}
	return found
}
