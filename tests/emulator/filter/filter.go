// Package filter evaluates the filter parameter of Google's list calls.
package filter

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/schema"
)

type test func(doc.Object) bool

var comparison = regexp.MustCompile(`^([\w.-]+)(?:\s*(!=|<=|>=|=|<|>|:)|\s+(eq|ne)\s)\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\s()"']+)`)

// A lone pattern needs no quotes, whatever it holds.
var lonePattern = regexp.MustCompile(`^([\w.-]+)\s+(eq|ne)\s+([^"'\s].*)$`)

type parser struct {
	rest     string
	types    *schema.Schema
	typeName string
	// The operators seen, by dialect.
	plain, patterns bool
}

// Apply returns the items that match an AIP-160 expression or, if allowPatterns
// is set, one in Compute's older dialect of eq and ne.
func Apply(expression string, types *schema.Schema, typeName string, allowPatterns bool, items []doc.Object) ([]doc.Object, error) {
	p := &parser{rest: strings.TrimSpace(expression), types: types, typeName: typeName}
	if p.rest == "" {
		return items, nil
	}
	matches, err := p.whole()
	switch {
	case err != nil:
		return nil, err
	case p.rest != "":
		return nil, fmt.Errorf("unexpected %q", p.rest)
	case p.patterns && !allowPatterns:
		return nil, errors.New("eq and ne are not operators")
	case p.patterns && p.plain:
		return nil, errors.New("eq and ne cannot be mixed with other operators")
	}
	return slices.DeleteFunc(slices.Clone(items), func(item doc.Object) bool { return !matches(item) }), nil
}

func (p *parser) whole() (test, error) {
	if groups := lonePattern.FindStringSubmatch(p.rest); groups != nil {
		p.rest = ""
		return p.compare(groups[1], groups[2], groups[3])
	}
	return p.all()
}

func (p *parser) take(word string) bool {
	rest, found := strings.CutPrefix(p.rest, word)
	p.rest = strings.TrimSpace(rest)
	return found
}

// all reads terms joined by AND or by nothing. OR binds tighter.
func (p *parser) all() (test, error) {
	left, err := p.either()
	if err != nil || p.rest == "" || p.rest[0] == ')' {
		return left, err
	}
	p.take("AND")
	right, err := p.all()
	return func(o doc.Object) bool { return left(o) && right(o) }, err
}

func (p *parser) either() (test, error) {
	left, err := p.term()
	if err != nil || !p.take("OR") {
		return left, err
	}
	p.plain = true
	right, err := p.either()
	return func(o doc.Object) bool { return left(o) || right(o) }, err
}

func (p *parser) term() (test, error) {
	if p.take("NOT") {
		inner, err := p.term()
		return func(o doc.Object) bool { return !inner(o) }, err
	}
	if p.take("(") {
		inner, err := p.all()
		if err == nil && !p.take(")") {
			err = errors.New("a parenthesis is not closed")
		}
		return inner, err
	}
	groups := comparison.FindStringSubmatch(p.rest)
	if groups == nil {
		return nil, fmt.Errorf("no comparison at %q", p.rest)
	}
	p.take(groups[0])
	value := groups[4]
	if value[0] == '"' || value[0] == '\'' {
		value = value[1 : len(value)-1]
	}
	return p.compare(groups[1], groups[2]+groups[3], value)
}

func (p *parser) compare(field, operator, want string) (test, error) {
	path, _, known := p.types.Resolve(p.typeName, field)
	if !known {
		return nil, fmt.Errorf("unknown field %q", field)
	}
	pattern := want
	if operator == "eq" || operator == "ne" {
		p.patterns = true
	} else {
		p.plain, pattern = true, strings.ReplaceAll(regexp.QuoteMeta(want), `\*`, ".*")
	}
	whole, err := regexp.Compile("^(?:" + pattern + ")$")
	return func(o doc.Object) bool {
		value := doc.Get(o, path)
		switch operator {
		case ":":
			return has(value, whole)
		case "=", "eq":
			return whole.MatchString(text(value))
		case "!=", "ne":
			return !whole.MatchString(text(value))
		default:
			sign := string("<=>"[order(text(value), want)+1])
			return value != nil && strings.Contains(operator, sign)
		}
	}, err
}

func has(value any, want *regexp.Regexp) bool {
	switch value := value.(type) {
	case nil:
		return false
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return has(item, want) })
	case doc.Object:
		for key := range value {
			if want.MatchString(key) {
				return true
			}
		}
		return false
	default:
		return want.MatchString(text(value))
	}
}

func text(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func order(a, b string) int {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX == nil && errY == nil {
		return cmp.Compare(x, y)
	}
	return strings.Compare(a, b)
}
