package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"cloudkube/clusters/internal/schema"
)

const testShapes = `{"Thing": {"note": {"kind": "string"}, "part": {"kind": "block", "type": "Part"}}, "Part": {"subKey": {"kind": "string"}}}`

func compileThing(shapesJSON, overlay string) (*schema.Spec, error) {
	var shapes Shapes
	if err := json.Unmarshal([]byte(shapesJSON), &shapes); err != nil {
		return nil, err
	}
	return Compile(shapes, "Thing", []byte(overlay))
}

func TestCompileRejectsInvalidSchemas(t *testing.T) {
	for _, c := range [][3]string{
		{testShapes, "gone: {mode: initial}", "no such path"},
		{testShapes, "Part.gone: {secret: true}", "no such member"},
		{testShapes, "note: {mood: initial}", "mood"},
		{testShapes, "note: {format: nonsense}", "unknown format"},
		{testShapes, "part: {one_of: [[subKey], [gone]]}", `no member "gone"`},
		{`{"Thing": {"a": {"kind": "block", "type": "Thing"}}}`, "", "contains itself"},
		{`{"Thing": {"aId": {"kind": "bool"}, "aID": {"kind": "bool"}}}`, "", "both spelt a_id"},
	} {
		_, err := compileThing(c[0], c[1])
		require.ErrorContains(t, err, c[2])
	}
}
