package schema

import (
	"errors"
	"fmt"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

// OptionError tells what is wrong with one of a task's options.
type OptionError struct {
	Path    string
	Message string
	// Variable names the environment variable that the value came from, if any.
	Variable string
	// Omitted tells that nothing was given for the option, as opposed to something unusable.
	Omitted bool
}

// OptionErrorf makes an OptionError about the option at path.
func OptionErrorf(path, format string, args ...any) error {
	return &OptionError{Path: path, Message: fmt.Sprintf(format, args...)}
}

// OmittedError makes an OptionError about an option that is needed and was not given.
func OmittedError(path, message string) error {
	return &OptionError{Path: path, Message: message, Omitted: true}
}

// Below puts a prefix before the path of each OptionError in err.
func Below(prefix string, err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && prefix != "" {
		return errors.Join(lo.Map(joined.Unwrap(), func(each error, _ int) error { return Below(prefix, each) })...)
	}
	if option, ok := err.(*OptionError); ok { //nolint:errorlint // The text around a wrapped one would be lost.
		return &OptionError{Path: prefix + option.Path, Message: option.Message, Variable: option.Variable, Omitted: option.Omitted}
	}
	return err
}

func (e *OptionError) Error() string {
	if e.Variable != "" {
		return fmt.Sprintf("%s (from %s): %s", e.Path, e.Variable, e.Message)
	}
	return e.Path + ": " + e.Message
}

// quote shows a user's value in a message, cut short if it is long.
func quote(value string) string {
	return fmt.Sprintf("%.80q", value)
}

// describe quotes a scalar, but gives only the type of a collection, which may hold a secret.
func describe(given any) string {
	switch v := given.(type) {
	case jsondoc.Object, []any:
		return typeName(given)
	case string:
		return quote(v)
	}
	return jsondoc.Text(given)
}

func typeName(value any) string {
	switch value.(type) {
	case jsondoc.Object:
		return "a mapping"
	case []any:
		return "a list"
	case bool:
		return "a boolean"
	case string:
		return "text"
	}
	return "a number"
}
