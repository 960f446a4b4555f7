package modules

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/files"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
	"cloudkube/clusters/internal/secrets"
	"cloudkube/clusters/internal/stack"
)

// planFormat is the newest format of a plan file. Users keep these files, so every later release must read it.
const planFormat = 1

type planFile struct {
	Format int            `json:"format"`
	PlanID string         `json:"plan_id"`
	Stacks []plannedStack `json:"stacks"`
}

// plannedStack has no PlanID if it could not be planned. Changes is for readers only.
type plannedStack struct {
	ID      string   `json:"id"`
	PlanID  string   `json:"plan_id,omitempty"`
	Steps   []string `json:"steps,omitempty"`
	Changes []any    `json:"changes,omitempty"`
}

func (f *fleet) planFile() []byte {
	data, _ := json.MarshalIndent(planFile{planFormat, f.PlanID(), lo.Map(f.Members, func(m *stack.Member, _ int) plannedStack {
		if m.Err != nil {
			return plannedStack{ID: m.ID}
		}
		return plannedStack{m.ID, m.PlanID, m.Outcome.Steps, partChangeList(m.Outcome.Changes)}
	})}, "", " ") // It holds only JSON values.
	return append(data, '\n')
}

func readPlanFile(path string) (plan planFile, err error) {
	if path == "" {
		return plan, errors.New("is required: the file that the playbook plan wrote")
	}
	data, err := files.ReadText(path)
	if err != nil {
		return plan, fmt.Errorf("cannot read %s: %w", path, err)
	}
	switch err := json.Unmarshal(data, &plan); {
	case plan.Format > planFormat:
		return plan, fmt.Errorf("%s has the format %d, which needs a newer release of the collection", path, plan.Format)
	case err != nil || plan.Format < 1 || plan.PlanID == "":
		return plan, fmt.Errorf("%s is not a file that the playbook plan wrote", path)
	}
	return plan, nil
}

// maskSecrets hides what looks like a secret in the outcomes, which go to files and logs that many read. What a schema marks is hidden already.
func (f *fleet) maskSecrets() {
	maskParts := func(changes []stack.PartChange) {
		for i := range changes {
			changes[i].Change = masked(changes[i].Change, 0)
		}
	}
	for _, m := range f.Members {
		maskParts(m.Outcome.Changes)
		maskParts(m.Outcome.Drift)
		for i, target := range m.Outcome.Done.Targets {
			m.Outcome.Done.Targets[i].Changes = lo.Map(target.Changes, masked)
		}
	}
}

// masked still shows which secrets are new.
func masked(c schema.Change, _ int) schema.Change {
	// The name of an API's own field, such as binary_authorization, is no sign of a secret.
	key := c.Path[strings.LastIndex(c.Path, ".")+1:]
	if c.Field != nil && c.Field.Kind != schema.Document && c.Field.Kind != schema.Raw && !secrets.IsScript(key) {
		key = ""
	}
	var old []any
	c.Before = secrets.Mask(key, c.Before, func(secret any) any {
		old = append(old, secret)
		return schema.Masked
	})
	c.After = secrets.Mask(key, c.After, func(secret any) any {
		isNew := len(old) > 0 && !slices.ContainsFunc(old, func(other any) bool { return jsondoc.Equal(other, secret) })
		return schema.Masked + lo.Ternary(isNew, " (new)", "")
	})
	return c
}
