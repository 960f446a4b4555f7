package reconcile

import (
	"slices"

	"cloudkube/clusters/internal/schema"
)

// journal keeps what a run knows about its own writes, so that its result is truthful however it ends.
type journal struct {
	planned   []schema.Change
	accepted  []Step   // the cloud took these on
	doubtful  []Step   // sent without a clear answer
	missed    []Step   // doubtful, and still needed at the last read
	done      []string // names of the steps that ended well
	operation string
	succeeded bool // all that was planned is done
}

// predict enters a plan as if it had been carried out.
func (j *journal) predict(p plan) {
	j.planned, j.succeeded = p.changes, true
	for _, step := range p.steps {
		j.accept(step)
		j.finish(step)
	}
}

// announce enters a plan's changes. Until the first write, each plan replaces the one before.
// The steps that finish a creation add nothing, as its changes hold every option already.
func (j *journal) announce(p plan, finishingCreation bool) {
	if len(j.accepted)+len(j.doubtful)+len(j.missed) == 0 {
		j.planned = nil
	}
	for _, c := range p.changes {
		if !finishingCreation && !schema.HasPath(j.planned, c.Path) {
			j.planned = append(j.planned, c)
		}
	}
}

func (j *journal) accept(step Step) {
	j.forget(step)
	j.accepted = append(j.accepted, step)
}

func (j *journal) doubt(step Step) {
	j.forget(step)
	j.doubtful = append(j.doubtful, step)
}

func (j *journal) forget(step Step) {
	same := func(s Step) bool { return s.Name == step.Name }
	j.doubtful, j.missed = slices.DeleteFunc(j.doubtful, same), slices.DeleteFunc(j.missed, same)
}

func (j *journal) finish(step Step) {
	j.done = append(j.done, step.Name)
	j.operation = ""
}

// disown withdraws a step that ended well without its effect. The write itself still counts.
func (j *journal) disown(step Step) {
	j.done = slices.DeleteFunc(j.done, func(name string) bool { return name == step.Name })
	j.planned = slices.DeleteFunc(j.planned, func(c schema.Change) bool { return schema.HasPath(step.Changes, c.Path) })
}

// settle judges unanswered steps by a fresh plan: one that it lacks did happen.
func (j *journal) settle(p plan) {
	open := slices.Concat(j.doubtful, j.missed)
	j.doubtful, j.missed = nil, nil
	for _, step := range open {
		if hasStep(p.steps, step.Name) {
			j.missed = append(j.missed, step)
			continue
		}
		j.accept(step)
		j.finish(step)
	}
}

func (j *journal) isDone(step Step) bool { return slices.Contains(j.done, step.Name) }

func (j *journal) mayHaveStarted(step Step) bool {
	return hasStep(j.accepted, step.Name) || hasStep(j.doubtful, step.Name)
}

func (j *journal) summary() Result {
	written := slices.Concat(j.accepted, j.doubtful)
	if len(written) == 0 {
		return Result{Operation: j.operation}
	}
	changes := j.planned
	if !j.succeeded {
		changes = asFarAs(written, changes)
	}
	return Result{Changed: true, Changes: changes, Steps: j.done, Operation: j.operation}
}

// asFarAs cuts the planned changes down to what the steps made of them.
func asFarAs(steps []Step, planned []schema.Change) []schema.Change {
	var made []schema.Change
	for _, c := range planned {
		for _, step := range slices.Backward(steps) {
			if i := slices.Index(schema.Paths(step.Changes), c.Path); i >= 0 {
				c.After = step.Changes[i].After
				made = append(made, c)
				break
			}
		}
	}
	return made
}
