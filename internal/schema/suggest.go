package schema

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/samber/lo"
)

func (f *Field) writableOptions() []string {
	return lo.FilterMap(f.Fields, func(child *Field, _ int) (string, bool) { return child.Option, child.Writable() })
}

func (f *Field) suggest(typo string) string {
	for other := range f.All() {
		if slices.Contains(other.KnownAs, SnakeCase(typo)) {
			return "; here it is called " + other.OptionPath()
		}
	}
	var suggestions []string
	if near := Suggest(SnakeCase(typo), f.writableOptions()); near != "" {
		suggestions = append(suggestions, near)
	}
	// The option may also belong one level down, or be a part of several names.
	for _, child := range f.Fields {
		switch member := child.Member(typo); {
		case !child.Writable() || slices.Contains(suggestions, child.Option):
		case member != nil && member.Writable():
			suggestions = append(suggestions, child.Option+"."+member.Option)
		case strings.HasSuffix(child.Option, "_"+typo) || strings.HasSuffix(typo, "_"+child.Option):
			suggestions = append(suggestions, child.Option)
		}
	}
	if len(suggestions) > 0 {
		const maxSuggestions = 4
		return "; did you mean " + strings.Join(suggestions[:min(len(suggestions), maxSuggestions)], " or ") + "?"
	}
	return f.memberHint()
}

func (f *Field) memberHint() string {
	const maxListed = 8
	if names := f.writableOptions(); len(names) > 0 && len(names) <= maxListed {
		return "; the keys here are " + strings.Join(names, ", ")
	}
	return ""
}

// Suggest returns the candidate that a typo most likely meant, or "".
func Suggest(typo string, candidates []string) string {
	typo = strings.ToLower(typo)
	if len(typo) > 100 {
		return ""
	}
	best, limit := "", max(2, len(typo)/3)+1
	for _, candidate := range candidates {
		if distance := levenshtein.ComputeDistance(typo, strings.ToLower(candidate)); distance < limit {
			best, limit = candidate, distance
		}
	}
	if best != "" || len(typo) < 4 {
		return best
	}
	for _, candidate := range candidates {
		if strings.Contains(strings.ToLower(candidate), typo) && (best == "" || len(candidate) < len(best)) {
			best = candidate
		}
	}
	return best
}
