package options

import (
	"errors"
	"fmt"
	"strings"

	"cloudkube/clusters/internal/schema"
)

// Join lists the errors in one message. It keeps only the first error for each option, because later ones follow from it.
func Join(errs ...error) error {
	var lines []string
	reported := map[string]bool{}
	for _, err := range flatten(errs) {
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
		return errors.New(lines[0])
	case count > maxListed:
		return fmt.Errorf("%d problems with the options, the first being:\n- %s", count, strings.Join(lines[:maxListed], "\n- "))
	default:
		return fmt.Errorf("%d problems with the options:\n- %s", count, strings.Join(lines, "\n- "))
	}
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
