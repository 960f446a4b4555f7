package options

import (
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/schema"
)

// Join lists the errors in one message. It keeps only the first error for each option, because later ones follow from it.
func Join(errs ...error) error {
	var lines []string
	all := flatten(errs)
	reported := map[string]bool{}
	for _, err := range all {
		if invalid, ok := errors.AsType[*schema.OptionError](err); ok {
			if reported[invalid.Path] {
				continue
			}
			reported[invalid.Path] = true
		}
		lines = append(lines, err.Error())
	}
	const maxListed = 50
	switch count := len(lines); {
	case count == 0:
		return nil
	case count == 1:
		return &joinedError{lines[0], all}
	case count > maxListed:
		return &joinedError{fmt.Sprintf("%d problems with the options, the first being:\n- %s", count, strings.Join(lines[:maxListed], "\n- ")), all}
	default:
		return &joinedError{fmt.Sprintf("%d problems with the options:\n- %s", count, strings.Join(lines, "\n- ")), all}
	}
}

type joinedError struct {
	message string
	errs    []error
}

func (e *joinedError) Error() string { return e.message }

// Every tells whether err holds only OptionErrors that pass the test. It looks inside the result of Join.
func Every(err error, test func(*schema.OptionError) bool) bool {
	if joined, ok := errors.AsType[*joinedError](err); ok {
		return lo.EveryBy(joined.errs, func(err error) bool { return Every(err, test) })
	}
	invalid, ok := errors.AsType[*schema.OptionError](err)
	return err == nil || ok && test(invalid)
}

// Split returns the errors that Join or errors.Join has put together.
func Split(err error) []error {
	if joined, ok := errors.AsType[*joinedError](err); ok {
		return joined.errs
	}
	return flatten([]error{err})
}

func flatten(errs []error) []error {
	var flat []error
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			flat = append(flat, flatten(joined.Unwrap())...)
		} else if err != nil {
			flat = append(flat, err)
		}
	}
	return flat
}
