package ack

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

// receipts lets a task converge on the settings that ACK takes and never reports. Once one is sent, a tag holds a digest of its value.
// Users' clusters store these tags, so their format must stay readable.
type receipts struct {
	root *schema.Field
	// desired and tags are as of the last read.
	desired, tags jsondoc.Object
	// sent holds the fields that this task has sent, and is yet to record.
	sent []*schema.Field
}

const receiptFormat = 1

func receiptKey(f *schema.Field) string { return "cloudkube-sent." + receiptName(f) }

func receiptName(f *schema.Field) string {
	if f.Parent.Parent == nil {
		return f.Name
	}
	return f.Parent.Name + "." + f.Name
}

func receiptValue(value any) string {
	return fmt.Sprintf("%d-%.8x", receiptFormat, sha256.Sum256([]byte(jsondoc.Format(value))))
}

func (r *receipts) fields() (fields []*schema.Field) {
	for f := range r.root.All() {
		if f.Unreported && f.Route != nil && f.Kind != schema.Block {
			fields = append(fields, f)
		}
	}
	return fields
}

func (r *receipts) wasSent(f *schema.Field) bool { return slices.Contains(r.sent, f) }

// holds tells that an earlier task has given the setting a value, and none has cleared it since.
func (r *receipts) holds(f *schema.Field) bool {
	receipt := r.tags[receiptKey(f)]
	return receipt != nil && receipt != receiptValue(jsondoc.Object{})
}

// resolve puts into live each desired value that a tag vouches for.
func (r *receipts) resolve(root *schema.Field, desired, live, tags jsondoc.Object) {
	r.root, r.desired, r.tags = root, desired, tags
	for _, f := range r.fields() {
		if value := jsondoc.Get(desired, f.Path()); value != nil && jsondoc.Get(live, f.Path()) == nil && tags[receiptKey(f)] == receiptValue(value) {
			jsondoc.Put(live, f.Path(), value)
		}
	}
}

// settle follows the steps that send such settings with one that records them, and leaves out a step that has only that left to do.
func (r *receipts) settle(steps []reconcile.Step, record func(tags []any) reconcile.StartFunc) (settled []reconcile.Step, err error) {
	var recorded []schema.Change
	for _, step := range steps {
		unreported := lo.Filter(step.Changes, func(c schema.Change, _ int) bool { return c.Field.Unreported })
		fields := lo.Map(unreported, func(c schema.Change, _ int) *schema.Field { return c.Field })
		if len(fields) > 0 {
			step.Start = step.Start.Then(func() { r.sent = append(r.sent, fields...) })
		}
		if len(fields) == 0 || len(fields) < len(step.Changes) || !lo.Every(r.sent, fields) {
			settled, err = append(settled, step), errors.Join(err, r.checkNothingLost(step))
		}
		recorded = append(recorded, unreported...)
	}
	if len(recorded) == 0 {
		return settled, err
	}
	tags := lo.Map(recorded, func(c schema.Change, _ int) any {
		return jsondoc.Object{"key": receiptKey(c.Field), "value": receiptValue(jsondoc.Get(r.desired, c.Field.Path()))}
	})
	keys := slices.Concat(lo.Keys(r.tags), jsondoc.Pluck(jsondoc.Objects(tags), "key"))
	if countOwnTags(lo.Uniq(keys)) > maxTags {
		err = errors.Join(err, schema.OptionErrorf(recorded[0].Path, "needs a tag to record it, and the %d that ACK allows are taken", maxTags))
	}
	return append(settled, reconcile.Step{ID: "record", Name: "record what ACK does not report", Changes: recorded, Start: record(tags)}), err
}

// checkNothingLost refuses to replace a block without a setting that an earlier task has put there.
func (r *receipts) checkNothingLost(step reconcile.Step) (err error) {
	for _, f := range r.fields() {
		replaced := slices.ContainsFunc(step.Changes, func(c schema.Change) bool { return c.Field.Route == f.Route })
		if replaced && r.holds(f) && jsondoc.Get(r.desired, f.Path()) == nil {
			err = errors.Join(err, schema.OptionErrorf(f.OptionPath(),
				"was set by an earlier task and would be lost, because ACK replaces %s whole and does not report this part; give it too", f.Route.OptionPath()))
		}
	}
	return err
}
