package ack

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"cloudkube/clusters/internal/ansible"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/kube"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

type waitOption struct {
	APIVersion string `option:"api_version" format:"trimmed"`
	Kind       string `option:"kind" required:"true" format:"trimmed" validate:"required"`
	Name       string `option:"name" required:"true" format:"trimmed" validate:"required"`
	Namespace  string `option:"namespace" format:"trimmed" default:"default"`
	JSONPath   string `option:"json_path"`
	FirstMatch bool   `option:"first_match" default:"false"`
	Operator   string `option:"operator" required:"true" enum:"Empty,NotEmpty,Equals,NotEquals"`
	Value      any    `option:"value"`
	ValueType  string `option:"value_type" enum:"String,Json" default:"String"`
	Stage      string `option:"stage" enum:"Create/Update,Create,Update,Delete" default:"Create/Update"`
	Timeout    int    `option:"timeout" default:"600" validate:"min=1,max=10800"`
}

// condition is one entry of wait_until, ready to be evaluated.
type condition struct {
	waitOption
	api   *access
	query kube.Query
}

func newCondition(api *access, o waitOption, path string, absent bool) (reconcile.Condition, error) {
	if o.Namespace == "DefaultNamespace" || o.Namespace == "" {
		o.Namespace = "default"
	}
	c := &condition{waitOption: o, api: api}
	problems := []error{ansible.CheckName(path+".namespace", "dotted_name", o.Namespace), c.readValue(path + ".value")}
	for part := range strings.SplitSeq(o.APIVersion, "/") {
		if o.APIVersion != "" {
			problems = append(problems, ansible.CheckName(path+".api_version", "dotted_name", part))
		}
	}
	if strings.ContainsAny(o.Name, "/%") || o.Name == "." || o.Name == ".." {
		problems = append(problems, schema.OptionErrorf(path+".name", "is not the name of a Kubernetes object"))
	}
	var err error
	if c.query, err = kube.ParseQuery(o.JSONPath); err != nil {
		problems = append(problems, schema.OptionErrorf(path+".json_path", "%v", err))
	}

	when := map[string]reconcile.Occasion{"Create": reconcile.AfterCreate, "Update": reconcile.AfterUpdate}[o.Stage]
	switch {
	case absent != (o.Stage == "Delete"):
		when = reconcile.Never
	case when == reconcile.Never:
		// Also when nothing changed, so that a rerun after a timeout waits again.
		when = reconcile.EveryRun
	}
	test := strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s", o.Kind, o.Name, o.JSONPath, o.Operator)), " ")
	if c.Value != nil && !strings.EqualFold(o.Kind, "Secret") {
		test += " " + jsondoc.Format(c.Value)
	}
	return reconcile.Condition{Name: path + " (" + test + ")", When: when, Timeout: time.Duration(o.Timeout) * time.Second, Look: c.look}, errors.Join(problems...)
}

func (c *condition) readValue(path string) error {
	source, isText := c.Value.(string)
	switch compares := strings.HasSuffix(c.Operator, "Equals"); {
	case !compares:
		c.Value = nil
	case c.Value == nil:
		return schema.OptionErrorf(path, "is required with the operator %s", c.Operator)
	case c.ValueType == "Json" && isText:
		var err error
		if c.Value, err = jsondoc.Parse([]byte(source)); err != nil {
			return schema.OptionErrorf(path, "is %v; with value_type Json, text needs its own quotes", err)
		}
	case c.ValueType == "String" && strings.Contains(jsondoc.Text(c.Value), ".") && !isText:
		return schema.OptionErrorf(path, "needs text; quote it, or give value_type: Json")
	}
	return nil
}

func (c *condition) look(ctx context.Context) (holds bool, value any, err error) {
	if c.api.missing() {
		return true, nil, nil
	}
	client, err := c.api.connect(ctx)
	if err != nil {
		return false, nil, err
	}
	object, secret, err := client.Lookup(ctx, kube.Reference{APIVersion: c.APIVersion, Kind: c.Kind, Namespace: c.Namespace, Name: c.Name})
	if err != nil {
		return false, nil, err
	}
	matches := c.query.Select(object)
	if value = matches; c.FirstMatch {
		value = nil
		if matches = matches[:min(1, len(matches))]; len(matches) > 0 {
			value = matches[0]
		}
	}
	if secret && len(matches) > 0 {
		value = schema.Masked
	}
	return c.holds(matches), value, nil
}

func (c *condition) holds(matches []any) bool {
	empty := len(matches) == 0 || len(matches) == 1 && jsondoc.IsBlank(matches[0])
	switch c.Operator {
	case "Empty":
		return empty
	case "NotEmpty":
		return !empty
	}
	// Kubernetes omits a zero, so NotEquals 0 would otherwise hold before anything is ready.
	if len(matches) == 0 {
		return false
	}
	equal := len(matches) == 1 && c.equals(matches[0]) || !c.FirstMatch && c.equals(matches)
	return equal == (c.Operator == "Equals")
}

func (c *condition) equals(found any) bool {
	if c.ValueType == "Json" {
		return jsondoc.Equal(c.Value, found)
	}
	asText := func(value any) string {
		if text, isText := value.(string); isText {
			return text
		}
		return jsondoc.Format(value)
	}
	if _, isBool := c.Value.(bool); isBool {
		// YAML turns the True of a condition's status into a boolean, and forgets its case.
		return strings.EqualFold(asText(c.Value), asText(found))
	}
	return asText(c.Value) == asText(found)
}

// readable is strict validation: the server answers, the caller may read, and the kind is not ambiguous.
// The object and its kind need not exist yet, as an add-on may bring them.
func readable(c reconcile.Condition) func(context.Context) error {
	return func(ctx context.Context) error {
		if _, _, err := c.Look(ctx); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		return nil
	}
}
