package ansible

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
)

const (
	maxNesting     = 64
	internalPrefix = "_ansible_"
)

// readArgs reads the file that Ansible names, or standard input for "-".
func readArgs(path string, stdin io.Reader) (jsondoc.Object, error) {
	read := func() ([]byte, error) { return files.ReadText(path) }
	if path == "-" {
		read = func() ([]byte, error) { return files.ReadTextFrom(stdin) }
	}
	data, err := read()
	if err != nil {
		return nil, fmt.Errorf("cannot read the args file: %w", err)
	}
	args, err := ParseArgs(data)
	if err != nil {
		return nil, fmt.Errorf("the args file is %w", err)
	}
	return args, nil
}

// ParseArgs reads a task's options, flat or inside ANSIBLE_MODULE_ARGS.
func ParseArgs(data []byte) (jsondoc.Object, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("not UTF-8 text")
	}
	value, err := jsondoc.Parse(data)
	if err != nil {
		return nil, err
	}
	if depth(value) > maxNesting {
		return nil, fmt.Errorf("nested more than %d levels deep", maxNesting)
	}
	args, ok := unwrap(value).(jsondoc.Object)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	if inner, wrapped := args["ANSIBLE_MODULE_ARGS"].(jsondoc.Object); wrapped {
		return inner, nil
	}
	return args, nil
}

// depth counts the levels of values inside a value.
func depth(value any) (levels int) {
	for _, inner := range slices.AppendSeq(slices.Clip(jsondoc.AsList(value)), maps.Values(jsondoc.AsObject(value))) {
		levels = max(levels, 1+depth(inner))
	}
	return levels
}

// unwrap removes the marker that Ansible's JSON encoder can put around text which is not to be templated.
func unwrap(value any) any {
	switch v := value.(type) {
	case jsondoc.Object:
		if text, marked := v["__ansible_unsafe"]; marked && len(v) == 1 {
			return text
		}
		for key, member := range v {
			v[key] = unwrap(member)
		}
	case []any:
		for i, entry := range v {
			v[i] = unwrap(entry)
		}
	}
	return value
}

// userOptions returns args without the keys that Ansible adds.
func userOptions(args jsondoc.Object) jsondoc.Object {
	return lo.OmitBy(args, func(key string, _ any) bool { return strings.HasPrefix(key, internalPrefix) })
}

// switchedOn reads one of Ansible's own flags. Any value but a clear no counts as on,
// so that an odd spelling of check mode never leads to a write.
func switchedOn(args jsondoc.Object, name string) bool {
	switch strings.ToLower(strings.TrimSpace(jsondoc.Text(args[internalPrefix+name]))) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}
