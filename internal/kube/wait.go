package kube

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"
	"github.com/theory/jsonpath"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/options"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// WaitCondition is one entry of the option wait_until.
type WaitCondition struct {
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
	Timeout    int    `option:"timeout" unit:"seconds" default:"600" validate:"min=1,max=10800"`
	query      *jsonpath.Path
	unknown    *unknownKind
	// missing says what the last evaluation did not find: the kind, the object or the path.
	missing string
}

// Validate parses the query and the value. path is that of the entry in the task.
func (c *WaitCondition) Validate(path string) error {
	if c.Namespace == "DefaultNamespace" || c.Namespace == "" {
		c.Namespace = "default"
	}
	errs := []error{options.CheckName(path+".namespace", "dotted_name", c.Namespace), c.readValue(path + ".value")}
	for part := range strings.SplitSeq(c.APIVersion, "/") {
		if c.APIVersion != "" {
			errs = append(errs, options.CheckName(path+".api_version", "dotted_name", part))
		}
	}
	if strings.ContainsAny(c.Name, "/%") || c.Name == "." || c.Name == ".." {
		errs = append(errs, schema.OptionErrorf(path+".name", "is not the name of a Kubernetes object"))
	}
	var err error
	if c.query, err = parseQuery(c.JSONPath); err != nil {
		errs = append(errs, schema.OptionErrorf(path+".json_path", "%v", err))
	}
	return errors.Join(errs...)
}

// Trigger tells in which runs of a task with that state the condition is evaluated.
func (c *WaitCondition) Trigger(state reconcile.State) reconcile.Trigger {
	switch {
	case (state == reconcile.StateAbsent) != (c.Stage == "Delete"):
		return reconcile.Never
	case c.Stage == "Create":
		return reconcile.AfterCreate
	case c.Stage == "Update":
		return reconcile.AfterUpdate
	}
	// Also when nothing changed, so that a rerun after a timeout waits again.
	return reconcile.EveryRun
}

// Bind makes the condition of a valid entry. connect returns nil if the cluster does not exist, which satisfies it.
func (c *WaitCondition) Bind(path string, state reconcile.State, connect func(context.Context) (*Client, error)) reconcile.Condition {
	test := strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s", c.Kind, c.Name, c.JSONPath, c.Operator)), " ")
	if c.Value != nil && !strings.EqualFold(c.Kind, "Secret") {
		test += " " + jsondoc.Format(c.Value)
	}
	return reconcile.Condition{
		Name: path + " (" + test + ")", Trigger: c.Trigger(state), Timeout: time.Duration(c.Timeout) * time.Second,
		Evaluate: func(ctx context.Context) (bool, any, error) {
			client, err := connect(ctx)
			if client == nil {
				return err == nil, nil, err
			}
			return c.evaluate(ctx, client, path)
		},
		Explain: func() string { return c.missing },
	}
}

func (c *WaitCondition) readValue(path string) error {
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

func (c *WaitCondition) evaluate(ctx context.Context, client *Client, path string) (holds bool, value any, err error) {
	resource, err := client.findResource(ctx, c.APIVersion, c.Kind)
	if err != nil {
		return false, nil, err
	}
	matches := []any{}
	if resource == nil {
		unknown, err := c.describeUnknownKind(ctx, client)
		if err != nil {
			return false, nil, err
		}
		// Uninstalling an add-on can remove its kinds, so only a misspelt one is a surprise then.
		if c.missing = unknown.message; c.holds(nil) && (c.Stage != "Delete" || unknown.misspelt) {
			client.warn(fmt.Sprintf("%s holds only because %s", path, unknown.message))
		}
	} else if matches, err = c.find(ctx, client, resource); err != nil {
		return false, nil, err
	}
	if value = matches; c.FirstMatch {
		value, matches = lo.FirstOrEmpty(matches), lo.Take(matches, 1)
	}
	if len(matches) > 0 && resource.groupVersion == "v1" && resource.name == "secrets" {
		value = schema.Masked
	}
	return c.holds(matches), value, nil
}

// find returns what the query selects in the object, and notes which of the two is missing.
func (c *WaitCondition) find(ctx context.Context, client *Client, resource *apiResource) ([]any, error) {
	ref, where := ObjectRef{GroupVersion: resource.groupVersion, Resource: resource.name, Name: c.Name}, "the cluster"
	if resource.namespaced {
		ref.Namespace, where = c.Namespace, "the namespace "+c.Namespace
	}
	object, err := client.Get(ctx, ref)
	if object == nil {
		c.missing = fmt.Sprintf("there is no %s %s in %s", resource.kind, c.Name, where)
		return []any{}, err
	}
	matches := append([]any{}, c.query.Select(object)...)
	if c.missing = ""; len(matches) == 0 {
		c.missing = fmt.Sprintf("the %s %s in %s has nothing at %s", resource.kind, c.Name, where, c.JSONPath)
	}
	return matches, nil
}

func (c *WaitCondition) holds(matches []any) bool {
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

func (c *WaitCondition) equals(found any) bool {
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

// parseQuery reads RFC 9535, and also kubectl's braces, a missing $ and a dot before a bracket.
// The empty query selects the whole object.
func parseQuery(source string) (*jsonpath.Path, error) {
	const maxLength = 4096
	normal := strings.TrimSpace(source)
	if len(normal) > maxLength {
		return nil, fmt.Errorf("is longer than %d characters", maxLength)
	}
	if strings.HasPrefix(normal, "{") && strings.HasSuffix(normal, "}") {
		normal = strings.TrimSpace(normal[1 : len(normal)-1])
	}
	switch {
	case strings.HasPrefix(normal, "$"):
	case normal == "" || normal[0] == '.' || normal[0] == '[':
		normal = "$" + normal
	default:
		normal = "$." + normal
	}
	path, err := jsonpath.Parse(quotedOrDotBracket().ReplaceAllString(normal, "$1$2"))
	if err != nil {
		return nil, fmt.Errorf("is not a JSONPath such as $.status.readyReplicas or $.metadata.labels['a.b/c']: %w", err)
	}
	return path, nil
}

// quotedOrDotBracket matches a dot before a bracket, and also what must stay as it is: a quoted string, or two dots.
var quotedOrDotBracket = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.\.)|\.(\[)`)
})
