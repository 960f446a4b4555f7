package modules

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/files"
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
