package kube

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"cloudkube/clusters/internal/schema"
)

// unknownKind describes a condition's kind that the cluster does not serve.
type unknownKind struct {
	message string
	// misspelt tells that the kind is too close to a served one to be another that an add-on brings.
	misspelt bool
}

// describeUnknownKind looks for the nearest kind only once, because that reads every group.
func (c *WaitCondition) describeUnknownKind(ctx context.Context, client *Client) (*unknownKind, error) {
	if c.unknown != nil {
		return c.unknown, nil
	}
	kinds, err := client.kinds(ctx, c.APIVersion)
	if err != nil {
		return nil, err
	}
	c.unknown = &unknownKind{message: "the cluster has no kind " + c.Kind}
	if c.APIVersion != "" {
		c.unknown.message += " in " + c.APIVersion
	}
	if nearest := schema.Suggest(c.Kind, kinds); nearest != "" {
		c.unknown.message += " (did you mean " + nearest + "?)"
		c.unknown.misspelt = isMisspelling(strings.ToLower(c.Kind), strings.ToLower(nearest))
	}
	return c.unknown, nil
}

// isMisspelling accepts a plural, swapped letters, and one wrong letter in five. So Rule is not taken for Role.
func isMisspelling(given, kind string) bool {
	letters := func(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
	return given == kind+"s" || slices.Equal(letters(given), letters(kind)) || levenshtein.ComputeDistance(given, kind)*5 <= len(kind)
}

// CheckKind returns the check of validation_mode: Strict for the kind. It refuses a misspelt kind where the condition
// would hold because of the mistake. It only warns of any other unknown kind, because an add-on may bring that.
func (c *WaitCondition) CheckKind(path string, connect func(context.Context) (*Client, error)) func(context.Context) error {
	return func(ctx context.Context) error {
		client, err := connect(ctx)
		if client == nil {
			return err
		}
		if resource, err := client.findResource(ctx, c.APIVersion, c.Kind); resource != nil || err != nil {
			return err
		}
		switch unknown, err := c.describeUnknownKind(ctx, client); {
		case err != nil:
			return err
		case unknown.misspelt && c.holds(nil):
			return schema.OptionErrorf(path+".kind", "%s; if an add-on brings this kind, give its api_version", unknown.message)
		case unknown.misspelt:
			client.warn(fmt.Sprintf("%s.kind: %s; it is waited for, in case an add-on brings it", path, unknown.message))
		}
		return nil
	}
}
